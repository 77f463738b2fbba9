/* 10^k is 5^k shifted, so these let 128-bit integers convert most reals exactly. */
#ifndef BASE_POWERS_H
#define BASE_POWERS_H

#include <stdint.h>

enum { MAX_POWER_OF_FIVE = 27 };

static const uint64_t powers_of_five[MAX_POWER_OF_FIVE + 1] = {1U,
                                                               5U,
                                                               25U,
                                                               125U,
                                                               625U,
                                                               3125U,
                                                               15625U,
                                                               78125U,
                                                               390625U,
                                                               1953125U,
                                                               9765625U,
                                                               48828125U,
                                                               244140625U,
                                                               1220703125U,
                                                               6103515625U,
                                                               30517578125U,
                                                               152587890625U,
                                                               762939453125U,
                                                               3814697265625U,
                                                               19073486328125U,
                                                               95367431640625U,
                                                               476837158203125U,
                                                               2384185791015625U,
                                                               11920928955078125U,
                                                               59604644775390625U,
                                                               298023223876953125U,
                                                               1490116119384765625U,
                                                               7450580596923828125U};

#endif

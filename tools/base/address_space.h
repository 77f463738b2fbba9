/* Living within ulimit -v, which counts memory that is reserved and never touched. */
#ifndef BASE_ADDRESS_SPACE_H
#define BASE_ADDRESS_SPACE_H

#include <stdint.h>

/* In bytes, or UINT64_MAX if there is none. */
uint64_t address_limit(void);

/* Under such a limit, makes the threads that start later reserve little. */
void spare_address_space(void);

#endif

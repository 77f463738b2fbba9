/* Ids are text, but data frames and spreadsheets take them for reals, and respell them. */
#ifndef IMPORT_IDS_H
#define IMPORT_IDS_H

#include "base/number.h"

/* The digits of a whole number written as 3.0, "3,0" or 1e+05, in `room`; or else `id` itself. */
const char *id_as_whole(const char *id, char room[NUMBER_ROOM]);

/* Whether it looks like 1.40737E+14, which is what a spreadsheet leaves of a long id. */
bool id_was_rounded(const char *id);

#endif

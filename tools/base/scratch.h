/* Temporary files under TMPDIR. They have no name, so nothing is ever left behind. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include "base/error.h"

#include <stdio.h>

/* Open for reading and writing, and the caller's to close. NULL on failure. */
MUST_CHECK FILE *scratch_open(void);

/* Records why the latest call on such a file failed, and returns false. */
bool scratch_failed(void);

#endif

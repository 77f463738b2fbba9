/* Any bytes, as they are: this tries the frames, and finding the way on after damage. */
#include "read_everything.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_everything(data, size);
    return 0;
}

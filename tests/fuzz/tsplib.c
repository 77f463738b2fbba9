#include "domains/tsp/tsplib.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever is accepted must read back from its plain form. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cities cities = {0}, again = {0};
    struct buffer text = {0};
    if (read_tsplib(source_from_memory("file", data, size), &cities)) {
        write_tsplib(&cities, &text);
        if (!read_tsplib(source_from_memory("asset", text.bytes, text.size), &again) ||
            city_distance(&again, 0, 1) != city_distance(&cities, 0, 1))
            abort();
    }
    free_cities(&cities);
    free_cities(&again);
    buffer_free(&text);
    clear_failure();
    return 0;
}

#include "import/import.h"

#include "cli/output.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Every format that ts-import reads, told apart by content. A refusal must give its cause. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tool tool = {.name = "fuzz", .product = PRODUCT_TRACES, .output_path = "/dev/null"};
    struct source *source = source_from_memory("log", data, size);
    if (source && import_source(&tool, &(struct import_settings){0}, source) == has_failed())
        abort();
    source_close(source);
    output_close(&tool);
    clear_failure();
    return 0;
}

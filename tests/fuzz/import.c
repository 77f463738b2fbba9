#include "import/import.h"

#include "cli/output.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal must give its cause. */
static void import(const uint8_t *data, size_t size, enum row_order order)
{
    struct tool tool = {.name = "fuzz", .product = PRODUCT_TRACES, .output_path = "/dev/null"};
    struct source *source = source_from_memory("log", data, size);
    struct import_settings settings = {.order = order};
    if (source && import_source(&tool, &settings, source) == has_failed())
        abort();
    source_close(source);
    output_close(&tool);
    clear_failure();
}

/* Every format that ts-import reads, told apart by content, in both orders. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    import(data, size, ORDER_PRE);
    import(data, size, ORDER_POST);
    return 0;
}

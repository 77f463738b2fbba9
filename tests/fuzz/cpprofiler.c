#include "import/log_format.h"

#include "cli/output.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal must give its cause. */
static void import(const uint8_t *data, size_t size, const char *objective)
{
    struct tool tool = {.name = "fuzz", .product = PRODUCT_TRACES, .output_path = "/dev/null"};
    struct source *source = source_from_memory("log", data, size);
    struct import_settings settings = {.format = 1, .maximize = objective};
    while (!import_format_is(&settings, &cpprofiler_format))
        settings.format++;
    if (source && import_source(&tool, &settings, source) == has_failed())
        abort();
    source_close(source);
    output_close(&tool);
    clear_failure();
}

/* CP-Profiler's messages, with and without an objective to be found in them. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    import(data, size, NULL);
    import(data, size, "len");
    return 0;
}

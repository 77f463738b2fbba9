#include "cli/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct input *input = input_from(
        source_from_memory("table", bytes, size),
        (struct input_request){.accept = ACCEPT_TABLES, .text_reader = &text_table_reader});
    tsb_item item;
    while (input && input_next(input, &item) && item.type != TSB_ITEM_END)
        continue;
    input_close(input);
    clear_failure();
    return 0;
}

#include "domains/tiles/list.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever is accepted must read back from its plain form. */
static bool check_board(void *context, const struct board *board, const char *number)
{
    (void)context, (void)number;
    char text[BOARD_TEXT_ROOM];
    struct board again;
    if (!parse_board(board_text(board, text), board->size, &again) ||
        memcmp(again.tiles, board->tiles, MAX_CELLS) != 0)
        abort();
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct size sizes[] = {{0, 0}, {2, 2}, {2, 5}, {4, 4}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        struct source *source = source_from_memory("list", data, size);
        if (source && !read_boards(source, sizes[i], check_board, NULL) && !has_failed())
            abort();
        source_close(source);
        clear_failure();
    }
    return 0;
}

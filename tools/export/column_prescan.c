#include "export/column_prescan.h"

#include "base/interrupt.h"

#include <string.h>
#include <sys/stat.h>

/* A pipe's events are counted too, since a search may take long to fill so many bytes. */
enum { MOST_BYTES = 8 << 20, MOST_PIPED_EVENTS = 1 << 20 };

struct preview {
    struct source *source;
    size_t offset;
};

static ptrdiff_t read_ahead(void *context, void *buffer, size_t wanted)
{
    struct preview *preview = context;
    size_t room = MOST_BYTES - preview->offset, size;
    const char *bytes;
    if (!source_peek(preview->source, preview->offset + (wanted < room ? wanted : room), &bytes,
                     &size))
        return -1;
    size -= preview->offset;
    memcpy(buffer, bytes + preview->offset, size);
    preview->offset += size;
    return (ptrdiff_t)size;
}

/* Damage only ends the preview. It is reported when the reading proper gets there. */
static bool prescan_source(struct event_printer *printer, struct source *source)
{
    struct preview preview = {source, 0};
    tsb_reader *reader = tsb_reader_from(read_ahead, &preview);
    if (!reader)
        return fail("out of memory");
    tsb_reader_select(reader, source_is_pipe(source) ? TSB_DEPTH : 0);
    tsb_item item;
    tsb_status status = TSB_OK;
    for (size_t events = 0; events < MOST_PIPED_EVENTS;) {
        status = tsb_read(reader, &item);
        if (status != TSB_OK || item.type == TSB_ITEM_END || item.kind != TSB_TRACES ||
            (item.type == TSB_ITEM_RUN && !events_reserve_columns(printer, item.run)))
            break;
        events += item.type == TSB_ITEM_EVENTS ? item.batch->count : 0;
    }
    tsb_reader_free(reader);
    return status == TSB_ERR_MEMORY ? fail("out of memory") : !has_failed();
}

bool prescan_columns(struct event_printer *printer, const struct tool *tool, struct input *input)
{
    await_upstream_on_interrupt(source_is_pipe(input_source(input)));
    bool ok = prescan_source(printer, input_source(input));
    for (size_t i = 1; ok && i < tool->operand_count; i++) {
        struct stat status;
        if (strcmp(tool->operands[i], "-") == 0 || stat(tool->operands[i], &status) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        struct source *source = source_open(tool->operands[i]);
        ok = source && prescan_source(printer, source);
        source_close(source);
    }
    return ok;
}

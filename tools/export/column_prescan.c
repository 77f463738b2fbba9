#include "export/column_prescan.h"

#include "base/interrupt.h"

#include <errno.h>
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

/* Damage only ends the prescan. It is reported when the reading proper gets there. */
static bool prescan(struct event_printer *printer, tsb_reader *reader, unsigned selection)
{
    if (!reader)
        return fail("out of memory");
    tsb_reader_select(reader, selection);
    tsb_item item;
    tsb_status status;
    uint64_t events = 0, bytes_not_read = 0;
    while ((status = tsb_read(reader, &item)) == TSB_OK && item.type != TSB_ITEM_END &&
           item.kind == TSB_TRACES) {
        const tsb_outline *outline;
        if (item.type == TSB_ITEM_RUN &&
            ((item.run->extras_change && (status = tsb_outline_run(reader, &outline)) != TSB_OK) ||
             !events_reserve_columns(printer, item.run)))
            break;
        events += item.batch ? item.batch->count : 0;
        bytes_not_read += item.block && !item.block->bytes ? item.block->size : 0;
        if (events >= MOST_PIPED_EVENTS || item.offset > MOST_BYTES + bytes_not_read)
            break;
    }
    tsb_reader_free(reader);
    return status == TSB_ERR_MEMORY ? fail("out of memory") : !has_failed();
}

static bool prescan_source(struct event_printer *printer, struct source *source)
{
    FILE *file = source_is_tsb(source) ? source_file(source) : NULL;
    if (!file)
        return prescan(printer, tsb_reader_from(read_ahead, &(struct preview){source, 0}),
                       source_is_pipe(source) ? TSB_DEPTH : 0);
    off_t start = ftello(file);
    return prescan(printer, tsb_reader_new(file), TSB_SEEK | TSB_BLOCKS) &&
           (fseeko(file, start, SEEK_SET) == 0 ||
            fail("%s: %s", source_name(source), strerror(errno)));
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

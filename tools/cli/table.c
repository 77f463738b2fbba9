#include "cli/table.h"

#include "base/memory.h"
#include "base/number.h"
#include "cli/output.h"
#include "table/tsv.h"

#include <string.h>

static void append_header(struct buffer *header, const tsb_table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        char *room = buffer_room(header, tsv_text_room(strlen(name)));
        if (room)
            header->size += (size_t)(tsv_put_text(room, name) - room);
        buffer_append_char(header, i + 1 < table->column_count ? '\t' : '\n');
    }
}

static bool begin_text(struct tool *tool, struct table_layout *layout, const tsb_table *table)
{
    if (table->column_count > TSB_MAX_TABLE_COLUMNS)
        return fail("a table may have at most %u columns", TSB_MAX_TABLE_COLUMNS);
    layout->column_count = table->column_count;
    for (size_t i = 0; i < table->column_count; i++)
        layout->types[i] = table->columns[i].type;

    struct buffer *header = &layout->header;
    size_t first = header->size;
    append_header(header, table);
    if (header->failed)
        return false;
    if (first == 0)
        return (layout->plain = allocate(table->column_count, sizeof *layout->plain)) &&
               output_bytes(tool, header->bytes, header->size);
    bool agrees =
        header->size == 2 * first && memcmp(header->bytes, header->bytes + first, first) == 0;
    header->size = first;
    return agrees || fail("tables with different columns cannot share one TSV header; "
                          "give them one at a time, or use --binary");
}

bool table_begin(struct tool *tool, const tsb_table *table, const char *upstream)
{
    struct table_layout *layout = output_table_layout(tool);
    if (!layout)
        return false;
    if (!output_is_binary(tool))
        return begin_text(tool, layout, table);
    tsb_writer *writer = output_writer(tool);
    return writer && output_provenance(tool, upstream) &&
           output_check(tool, tsb_begin_table(writer, table));
}

static char *put_text(char *out, const char *text, struct plain_text *plain)
{
    char *end = tsv_put_text(out, text);
    size_t length = (size_t)(end - out);
    /* Every escape is longer than what it stands for. */
    if (length < sizeof plain->text && length == strlen(text)) {
        memcpy(plain->text, text, length + 1);
        plain->length = (uint8_t)length;
    }
    return end;
}

static bool put_row(struct tool *tool, const struct table_layout *layout, const tsb_value *row)
{
    enum { CELL_MISSING = TSB_TEXT + 1, CELL_REPEATED };
    uint8_t kinds[TSB_MAX_TABLE_COLUMNS];
    size_t width = layout->column_count, room = width * (NUMBER_ROOM + sizeof *layout->plain);
    for (size_t i = 0; i < width; i++) {
        kinds[i] = row[i].missing ? CELL_MISSING : (uint8_t)layout->types[i];
        if (kinds[i] != TSB_TEXT)
            continue;
        if (!row[i].text || !*row[i].text)
            kinds[i] = CELL_MISSING;
        else if (strcmp(row[i].text, layout->plain[i].text) == 0)
            kinds[i] = CELL_REPEATED;
        else
            room += tsv_text_room(strlen(row[i].text));
    }
    char *out = output_room(tool, room);
    if (!out)
        return false;
    for (size_t i = 0; i < width; i++) {
        struct plain_text *plain = &layout->plain[i];
        out = kinds[i] == TSB_INTEGER     ? put_integer(out, row[i].integer)
              : kinds[i] == TSB_REAL      ? put_real(out, row[i].real)
              : kinds[i] == CELL_REPEATED ? mempcpy(out, plain->text, plain->length)
              : kinds[i] == TSB_TEXT      ? put_text(out, row[i].text, plain)
                                          : stpcpy(out, "NA");
        *out++ = i + 1 < width ? '\t' : '\n';
    }
    output_advance(tool, out);
    return output_keep_fresh(tool);
}

bool table_row(struct tool *tool, const tsb_value *row)
{
    const struct table_layout *layout = output_table_layout(tool);
    if (!layout)
        return false;
    if (layout->header.size > 0)
        return put_row(tool, layout, row);
    tsb_writer *writer = output_writer(tool);
    return writer && output_check(tool, tsb_write_row(writer, row));
}

static bool begin_for_sink(void *tool, const tsb_table *table, const char *upstream)
{
    return table_begin(tool, table, upstream);
}

static bool row_for_sink(void *tool, const tsb_value *row)
{
    return table_row(tool, row);
}

struct table_sink table_sink_of(struct tool *tool)
{
    return (struct table_sink){begin_for_sink, row_for_sink, tool};
}

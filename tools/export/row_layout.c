#include "export/row_layout.h"

#include "base/memory.h"
#include "cli/input.h"
#include "export/text_cell.h"
#include "scan/roles.h"

#include <stdlib.h>

static struct snippet end_snippet(struct layout *layout, size_t start)
{
    return (struct snippet){start, layout->text.size - start};
}

static struct snippet text_snippet(struct layout *layout, const char *text)
{
    size_t start = layout->text.size;
    append_text_cell(&layout->text, text, layout->json);
    return end_snippet(layout, start);
}

static struct snippet lead_snippet(struct layout *layout, const char *name)
{
    size_t start = layout->text.size;
    buffer_append_char(&layout->text, layout->json ? ',' : '\t');
    if (layout->json) {
        append_text_cell(&layout->text, name, true);
        buffer_append_char(&layout->text, ':');
    }
    return end_snippet(layout, start);
}

static bool name_is_taken(const struct layout *layout, const char *name)
{
    size_t column = dictionary_find(&layout->tail_names, name);
    return !*name || role_of(name, layout->posthoc) != ROLE_EXTRA ||
           (column != NOT_IN_DICTIONARY && layout->tail[column].source != FROM_NOWHERE);
}

static bool place_column(struct layout *layout, const tsb_run *run, const char *name, size_t source)
{
    size_t column = dictionary_find(&layout->tail_names, name);
    if (column == NOT_IN_DICTIONARY && layout->has_header)
        return fail("run '%s' has a column '%s' that came too late for the header; name its "
                    "file to ts-view, or use --to jsonl",
                    run->label, name);
    if (column == NOT_IN_DICTIONARY && layout->tail_names.count == COUNT_OF(layout->tail))
        return fail("the runs have over %u columns of your own between them; use --to jsonl",
                    TSB_MAX_EXTRAS);
    if (!dictionary_add(&layout->tail_names, name, &column))
        return false;
    layout->tail[column].source = source;
    return true;
}

/* An extra must not pass for one of the standard columns, or for another extra. */
static bool place_extra(struct layout *layout, const tsb_run *run, size_t extra)
{
    struct buffer name = {0};
    buffer_append_text(&name, run->extras.items[extra]);
    while (!name.failed && name_is_taken(layout, buffer_text(&name)))
        buffer_append_char(&name, '_');
    bool ok = !name.failed && place_column(layout, run, buffer_text(&name), extra);
    buffer_free(&name);
    return ok;
}

bool layout_place_columns(struct layout *layout, const tsb_run *run)
{
    if (layout->json)
        dictionary_free(&layout->tail_names);
    for (size_t i = 0; i < layout->tail_names.count; i++)
        layout->tail[i].source = FROM_NOWHERE;
    bool ok = !(run->columns & TSB_TIME) || place_column(layout, run, "time", FROM_TIME);
    for (size_t i = 0; ok && i < run->extras.count; i++)
        ok = place_extra(layout, run, i);
    return ok;
}

bool layout_begin_run(struct layout *layout, const tsb_run *run)
{
    if (!layout_place_columns(layout, run))
        return false;
    layout->has_depths = run_has_depths(run);
    layout->text_extras = 0;
    for (size_t i = 0; i < run->extras.count; i++)
        layout->text_extras |= (uint64_t)(tsb_extra_type(run, i) == TSB_TEXT) << i;
    layout->text.size = layout->action_count = 0;
    layout->run = text_snippet(layout, run->label);
    for (unsigned outcome = 0; outcome < TSB_OUTCOME_COUNT; outcome++)
        layout->outcomes[outcome] = text_snippet(layout, tsb_outcome_name(outcome));
    for (size_t i = 0; i < layout->tail_names.count; i++)
        layout->tail[i].lead = lead_snippet(layout, dictionary_text(&layout->tail_names, i));
    layout->room = layout->text.size + SNIPPET_BLOCK;
    return layout_add_actions(layout, run->actions);
}

bool layout_add_actions(struct layout *layout, tsb_names actions)
{
    if (!RESERVE(layout->actions, layout->action_capacity, actions.count))
        return false;
    for (size_t i = layout->action_count; i < actions.count; i++) {
        layout->actions[i] = text_snippet(layout, actions.items[i]);
        size_t room = layout->actions[0].start + layout->actions[i].length + SNIPPET_BLOCK;
        if (room > layout->room)
            layout->room = room;
    }
    layout->action_count = actions.count;
    return buffer_room(&layout->text, SNIPPET_BLOCK) != NULL;
}

size_t layout_list_columns(const struct layout *layout, const tsb_run *run, tsb_column *columns)
{
    static const tsb_column standard[STANDARD_COLUMNS] = {
        {"run", TSB_TEXT},      {"iteration", TSB_INTEGER},
        {"visit", TSB_INTEGER}, {"parent", TSB_INTEGER},
        {"depth", TSB_INTEGER}, {"outcome", TSB_TEXT},
        {"g", TSB_REAL},        {"h", TSB_REAL},
        {"f", TSB_REAL},        {"action", TSB_TEXT},
        {"state", TSB_TEXT}};
    memcpy(columns, standard, sizeof standard);
    for (size_t i = 0; i < layout->tail_names.count; i++) {
        size_t source = layout->tail[i].source;
        columns[STANDARD_COLUMNS + i] =
            (tsb_column){dictionary_text(&layout->tail_names, i),
                         run && source < FROM_TIME ? tsb_extra_type(run, source) : TSB_REAL};
    }
    return STANDARD_COLUMNS + layout->tail_names.count;
}

void layout_append_header(const struct layout *layout, struct buffer *line)
{
    tsb_column columns[STANDARD_COLUMNS + COUNT_OF(layout->tail)];
    for (size_t i = 0, count = layout_list_columns(layout, NULL, columns); i < count; i++) {
        append_text_cell(line, columns[i].name, false);
        buffer_append_char(line, i + 1 < count ? '\t' : '\n');
    }
}

void layout_free(struct layout *layout)
{
    dictionary_free(&layout->tail_names);
    buffer_free(&layout->text);
    free(layout->actions);
}

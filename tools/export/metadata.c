#include "export/metadata.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"

#include <string.h>

static const tsb_column columns[] = {
    {"subject", TSB_TEXT}, {"field", TSB_TEXT}, {"value", TSB_TEXT}};
static const tsb_table table = {"metadata", columns, .column_count = COUNT_OF(columns)};

/* In the order of their bits. */
static const char *const event_columns[] = {"depth", "outcome", "visit", "parent", "g",
                                            "h",     "action",  "state", "time"};

/* A failure sticks, so that a description reads as a plain list. */
struct description {
    struct table_printer *tables;
    const char *subject;
    struct buffer scratch;
    bool ok;
};

static void say(struct description *about, const char *field, const char *value)
{
    tsb_value row[] = {text_value(about->subject), text_value(field), text_value(value)};
    if (!row[2].missing)
        about->ok = about->ok && !about->scratch.failed && tables_row(about->tables, row);
}

static void say_count(struct description *about, const char *field, uint64_t count)
{
    char text[NUMBER_ROOM + 1];
    *put_unsigned(text, count) = '\0';
    say(about, field, text);
}

static void say_fields(struct description *about, const char *group, tsb_fields fields)
{
    for (size_t i = 0; i < fields.count; i++) {
        about->scratch.size = 0;
        buffer_printf(&about->scratch, "%s.%s", group, fields.items[i].name);
        say(about, buffer_text(&about->scratch), fields.items[i].value);
    }
}

static void say_commands(struct description *about, const char *commands)
{
    while (commands && *commands) {
        size_t length = strcspn(commands, "\n");
        about->scratch.size = 0;
        buffer_append(&about->scratch, commands, length);
        say(about, "command", buffer_text(&about->scratch));
        commands += length + (commands[length] != '\0');
    }
}

static void list_word(struct buffer *list, const char *word)
{
    buffer_printf(list, "%s%s", list->size ? " " : "", word);
}

static void describe_problem(struct description *about, const tsb_problem *problem)
{
    say(about, "problem", problem->name);
    say(about, "domain", problem->domain);
    say_fields(about, "problem", problem->fields);
    if (problem->asset.size)
        say_count(about, "asset_bytes", problem->asset.size);
}

static void describe_run(struct description *about, const tsb_run *run)
{
    describe_problem(about, &run->problem);
    say(about, "algorithm", run->algorithm);
    say(about, "heuristic", run->heuristic);
    say_fields(about, "setting", run->settings);
    say_count(about, "seed", run->seed);
    say(about, "search", tsb_search_name(run->search));
    say(about, "filtered", run->filtered ? "yes" : "no");
}

static void describe_columns(struct description *about, const tsb_run *run)
{
    static const char *const types[] = {"integer", "real", "text"};
    about->scratch.size = 0;
    for (size_t i = 0; i < COUNT_OF(event_columns); i++)
        if (run->columns >> i & 1)
            list_word(&about->scratch, event_columns[i]);
    for (size_t i = 0; i < run->extras.count; i++)
        list_word(&about->scratch, run->extras.items[i]);
    say(about, "columns", run->totals_only ? "none" : buffer_text(&about->scratch));
    for (size_t i = 0; i < run->extras.count; i++)
        say_fields(
            about, "type",
            (tsb_fields){&(tsb_field){run->extras.items[i], types[tsb_extra_type(run, i)]}, 1});
}

static void describe_result(struct description *about, const tsb_result *result)
{
    say(about, "outcome", tsb_ending_name(result->ending));
    say(about, "reason", result->reason);
    say_count(about, "visits", result->visits);
}

static void describe_table(struct description *about, const tsb_table *described)
{
    about->scratch.size = 0;
    for (size_t i = 0; i < described->column_count; i++)
        list_word(&about->scratch, described->columns[i].name);
    say(about, "columns", buffer_text(&about->scratch));
    say_fields(about, "table", described->fields);
}

static void introduce(struct description *about, const char *subject, const tsb_item *item)
{
    about->subject = subject;
    say(about, "kind", tsb_kind_name(item->kind));
    say_commands(about, item->commands);
}

bool metadata_begin(struct table_printer *tables)
{
    return tables_begin(tables, &table);
}

bool metadata_add(struct table_printer *tables, const tsb_item *item)
{
    struct description about = {.tables = tables, .ok = true};
    if (item->type == TSB_ITEM_PROBLEM) {
        introduce(&about, item->problem->name, item);
        describe_problem(&about, item->problem);
    } else if (item->type == TSB_ITEM_RUN) {
        introduce(&about, item->run->label, item);
        describe_run(&about, item->run);
        if (!item->run->extras_change)
            describe_columns(&about, item->run);
    } else if (item->type == TSB_ITEM_RESULT) {
        about.subject = item->run->label;
        if (item->run->extras_change)
            describe_columns(&about, item->run);
        describe_result(&about, item->result);
    } else if (item->type == TSB_ITEM_TABLE) {
        introduce(&about, item->table->name, item);
        describe_table(&about, item->table);
    }
    bool ok = about.ok && !about.scratch.failed;
    buffer_free(&about.scratch);
    return ok;
}

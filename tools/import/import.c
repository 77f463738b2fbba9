#include "import/import.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/output.h"
#include "import/log_fields.h"
#include "import/log_format.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE_BYTES = 4096 };

#define FORMAT(name) "|" #name
const char import_format_names[] = "auto"
#include "import/formats.def"
    ;
#undef FORMAT

#define FORMAT(name) &name##_format,
static const struct log_format *const formats[] = {
#include "import/formats.def"
};
#undef FORMAT

bool import_format_is(const struct import_settings *settings, const struct log_format *format)
{
    return settings->format && formats[settings->format - 1] == format;
}

/* Gives the source to the format that was asked for, or that its first lines show. */
static bool read_log(struct source *source, const struct import_settings *settings,
                     struct run_builder *builder)
{
    const char *bytes;
    size_t size;
    char start[SAMPLE_BYTES + 1] = "";
    if (!source_peek(source, SAMPLE_BYTES, &bytes, &size))
        return false;
    memcpy(start, bytes, size);
    const struct log_format *format = settings->format ? formats[settings->format - 1] : NULL;
    for (size_t i = 0; !format && i < COUNT_OF(formats); i++)
        if (formats[i]->recognises_bytes && formats[i]->recognises_bytes(start, size))
            format = formats[i];
    /* A binary log may share a trace's first byte. */
    if (source_is_tsb(source) &&
        !(format && format->recognises_bytes && format->recognises_bytes(start, size)))
        return source_fail(source, "this is a .tsb stream, not a log, so it needs no importing");
    const char *sample = start + strspn(start, " \t\r\n");
    for (size_t i = 0; !format && i < COUNT_OF(formats); i++)
        if (formats[i]->recognises && formats[i]->recognises(sample))
            format = formats[i];
    if (format && settings->order == ORDER_POST && !format->has_rows)
        return source_fail(source, "--order post is for rows of TSV, CSV or JSON Lines");
    if (format && (settings->minimize || settings->maximize) && !format->names_objective)
        return source_fail(source, "--minimize and --maximize are for CP-Profiler's messages");
    return format && format->read(source, sample, settings, builder);
}

static void drop_ending(char *name, const char *ending)
{
    if (ends_with(name, ending) && strlen(name) > strlen(ending))
        name[strlen(name) - strlen(ending)] = '\0';
}

/* "logs/big run.trace.json.gz" gives "big_run". */
static char *name_after(const struct source *source)
{
    const char *path = source_name(source), *slash = strrchr(path, '/');
    bool unnamed = strcmp(path, "standard input") == 0 || starts_with(path, "/dev/");
    char *name = copy_text(unnamed ? "imported" : slash ? slash + 1 : path);
    if (!name)
        return NULL;
    drop_ending(name, ".gz");
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    drop_ending(name, ".trace");
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '_';
    return name;
}

static bool finish(struct run_builder *builder, const struct source *source)
{
    if (interrupted()) {
        if (!builder_in_run(builder) && !builder_begin_run(builder, NULL))
            return false;
        builder->run.result.ending = TSB_INTERRUPTED;
    }
    if (builder->runs == 0)
        return fail("%s: there are no search events in it", source_name(source));
    return builder_end_run(builder);
}

bool import_source(struct tool *tool, const struct import_settings *settings, struct source *source)
{
    char *name = name_after(source);
    if (!name)
        return false;
    struct run_builder builder = {.tool = tool,
                                  .method = settings->label,
                                  .is_depth_first = settings->order == ORDER_POST,
                                  .model = {.label = settings->label ? settings->label : name,
                                            .algorithm = settings->algorithm,
                                            .heuristic = settings->heuristic,
                                            .problem = {.domain = "imported", .name = name},
                                            .search = settings->search}};
    bool ok = read_log(source, settings, &builder) && finish(&builder, source);
    if (ok && builder.may_be_from_view)
        notice("rows as ts-view prints them do not say a run's method or how it ended, so all "
               "count as one method, and any with a goal as solved; ts-filter keeps both");
    builder_free(&builder);
    free(name);
    return ok;
}

bool import_all(struct tool *tool, const struct import_settings *settings)
{
    if (input_is_absent(tool))
        return fail("no input; name a log, or pipe one in");
    if (settings->minimize && settings->maximize)
        return fail("give --minimize or --maximize, but not both");
    struct table_format roles = fields_format(settings);
    if (!table_check_map(&roles))
        return false;
    defer_interrupts();
    size_t count = tool->operand_count ? tool->operand_count : 1;
    bool ok = output_provenance(tool, NULL);
    for (size_t i = 0; ok && i < count && (i == 0 || !interrupted()); i++) {
        struct source *source = source_open(tool->operand_count ? tool->operands[i] : "-");
        ok = source && import_source(tool, settings, source);
        source_close(source);
    }
    return ok;
}

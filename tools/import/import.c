#include "import/import.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/output.h"
#include "import/log_format.h"

#include <stdlib.h>
#include <string.h>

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

static bool finish(struct builder *builder, const struct source *source)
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
    log_reader *read_log = choose_reader(source, settings->format);
    char *name = read_log ? name_after(source) : NULL;
    if (!name)
        return false;
    struct builder builder = {.tool = tool,
                              .model = {.label = settings->label ? settings->label : name,
                                        .algorithm = settings->algorithm,
                                        .heuristic = settings->heuristic,
                                        .problem = {.domain = "imported", .name = name},
                                        .search = settings->search}};
    bool ok = read_log(source, settings, &builder) && finish(&builder, source);
    builder_free(&builder);
    free(name);
    return ok;
}

bool import_all(struct tool *tool, const struct import_settings *settings)
{
    if (input_is_absent(tool))
        return fail("no input; name a log, or pipe one in");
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

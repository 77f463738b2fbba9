#include "analysis/counts/model.h"
#include "cli/analysis_driver.h"
#include "cli/input.h"
#include "cli/table.h"

struct settings {
    struct analysis_options common;
    struct models models;
    bool has_depth;
};

static bool option_model(const struct option_spec *spec, const char *text)
{
    return models_add(spec->target, text);
}

static bool count(struct tool *tool, const struct settings *settings)
{
    bool has_model = settings->models.count > 0;
    if (has_model != settings->has_depth)
        return fail("--model and --depth go together, as in --model 3 --depth 10; to count only "
                    "some depths of a trace, use ts-filter --depth");
    if (has_model && (settings->common.by_iteration || settings->common.every))
        return fail("a --model has no iterations or snapshots; make it a table of its own");
    if (has_model && !tool->operand_count && !input_is_piped())
        return write_models(table_sink_of(tool), &settings->models);
    return analyse(tool, &depthcount_kind, NULL, settings->common) &&
           write_models(table_sink_of(tool), &settings->models);
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    const struct option_spec options[] = {
        BY_ITERATION_OPTION(settings.common),
        EVERY_OPTION(settings.common),
        POOL_OPTION(settings.common),
        THREADS_OPTION(settings.common),
        {"model", "B[,B...]", "add the curve of a tree with this branching at each level",
         option_model, .target = &settings.models},
        {"depth", "D", "the depth of the model", option_count, .target = &settings.models.depth,
         .most = TSB_MAX_DEPTH, .given = &settings.has_depth},
        {0},
    };
    struct tool tool = {
        .name = "ts-depthcount",
        .operands_help = "[TRACE...]",
        .summary = "Count the visits at each depth.",
        .example = "ts-solve --idastar | ts-depthcount --by-iteration",
        .options = options,
        .product = PRODUCT_TABLE,
    };
    return tool_finish(&tool, tool_start(&tool, argc, argv) && count(&tool, &settings));
}

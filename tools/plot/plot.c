#include "plot/plot.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/output.h"
#include "plot/atlas.h"
#include "plot/kinds.h"
#include "plot/render.h"
#include "plot/timeline.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 800, MOST_SIDE = 8000 };
enum { USUAL_TEXT_WIDTH = 80, MOST_TEXT_SIDE = 1000, WIDEST_TERMINAL = 160 };

/* Input is read once, so where the best figure depends on what is still to come, both
 * candidates are fed: two sheets for a table, or a tree and a timeline for a trace. */
struct plotting {
    struct tool *tool;
    const struct plot_settings *settings;
    struct input *input;
    const struct figure_kind *kinds[2];
    struct sheet sheets[2];
    enum trace_figure figure;
    struct timelines timelines;
    struct atlas atlas;
    struct forest *forest;
};

bool option_figure_kind(const struct option_spec *spec, const char *text)
{
    ((struct plot_settings *)spec->target)->kind = text;
    return figure_kind_named(text) || fail("there is no kind \"%s\"; --help lists them", text);
}

bool option_figure_size(const struct option_spec *spec, const char *text)
{
    struct plot_settings *settings = spec->target;
    size_t length = strcspn(text, "xX");
    char width[NUMBER_ROOM];
    snprintf(width, sizeof width, "%.*s", (int)length, text);
    bool valid = parse_unsigned(width, &settings->width) && settings->width &&
                 (!text[length] ||
                  (parse_unsigned(text + length + 1, &settings->height) && settings->height));
    return (valid && settings->width <= MOST_SIDE && settings->height <= MOST_SIDE) ||
           fail("expected a width or a size such as 800x500, up to %d a side, not \"%s\"",
                MOST_SIDE, text);
}

static bool choose_format(const struct tool *tool, struct plot_settings *settings)
{
    static const char *const ENDINGS[] = {".txt", ".png", ".svg", ".pdf", ".gif"};
    if (settings->format_given || !tool->output_path)
        return true;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_with(tool->output_path, ENDINGS[i])) {
            settings->format = (enum format)i;
            return true;
        }
    return settings->script ||
           fail("%s: the name does not say what to draw; end it in .png, .svg, .pdf, .gif or .txt, "
                "or give --format",
                tool->output_path);
}

static uint64_t usual_width(const struct plot_settings *settings)
{
    if (settings->format != FORMAT_TEXT)
        return USUAL_WIDTH;
    struct winsize window = {0};
    if (!settings->on_terminal || ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || !window.ws_col)
        return USUAL_TEXT_WIDTH;
    return window.ws_col < WIDEST_TERMINAL ? window.ws_col : WIDEST_TERMINAL;
}

static bool choose_medium(const struct tool *tool, struct plot_settings *settings)
{
    if (!choose_format(tool, settings))
        return false;
    settings->on_terminal = output_is_terminal(tool) && !settings->script;
    if (!settings->size_given)
        settings->width = usual_width(settings);
    if (settings->format != FORMAT_TEXT)
        return !settings->on_terminal || settings->format == FORMAT_SVG ||
               fail("an image cannot be shown on a terminal; name a file with -o");
    return (settings->width <= MOST_TEXT_SIDE && settings->height <= MOST_TEXT_SIDE) ||
           fail("--size: text is measured in characters, at most %d a side", MOST_TEXT_SIDE);
}

static bool refuse_table(const char *wanted, const tsb_table *table)
{
    const struct figure_kind *kind = wanted ? figure_kind_named(wanted) : NULL;
    if (table_has(table, "parent") && table_has(table, "depth"))
        return fail("this is a trace as text; pass it through ts-import first");
    if (kind && kind->trace_figure)
        return fail(
            "--kind %s is drawn from a trace, but this is a table; give it the trace itself",
            wanted);
    if (kind)
        return fail("this table lacks the columns for --kind %s; that draws what %s writes", wanted,
                    kind->maker);
    return fail("no figure is known for a table with these columns; ts-plot draws traces and the "
                "tables of ts-depthcount, ts-branch, ts-dhgrid, ts-fft, ts-intervals, ts-stat and "
                "ts-evaltree");
}

static bool add_to_sheets(struct plotting *plotting, const tsb_item *item)
{
    const char *wanted = plotting->settings->kind;
    if (!plotting->kinds[0]) {
        const struct figure_kind *first = figure_kind_for(item->table, wanted, NULL);
        if (!first)
            return refuse_table(wanted, item->table);
        plotting->kinds[0] = first;
        plotting->kinds[1] = first->suits ? figure_kind_for(item->table, wanted, first) : NULL;
    }
    if (item->type == TSB_ITEM_TABLE &&
        figure_kind_for(item->table, wanted, NULL) != plotting->kinds[0])
        return fail("these tables have different columns; draw each kind by itself");
    for (size_t i = 0; i < 2 && plotting->kinds[i]; i++) {
        plotting->sheets[i].reading = &plotting->kinds[i]->reading;
        plotting->sheets[i].settings = plotting->settings;
        if (!sheet_add(&plotting->sheets[i], item))
            return false;
    }
    return true;
}

static bool choose_trace_figure(struct plotting *plotting, const tsb_run *run)
{
    const char *wanted = plotting->settings->kind;
    const struct figure_kind *kind = figure_kind_named(wanted ? wanted : "time");
    if (!kind->trace_figure)
        return fail("--kind %s is drawn from a table, but this is a trace; put %s in between",
                    wanted, kind->maker);
    plotting->figure = kind->trace_figure;
    plotting->atlas.by_f = plotting->figure == FIGURE_CONTOURS;
    if (plotting->figure == FIGURE_TREE || (!wanted && is_evaluation(run)))
        return (plotting->forest = forest_new(plotting->settings->most_nodes));
    return true;
}

/* The tree of an evaluation is the default only for as long as it stays small. */
static bool add_to_time(struct plotting *plotting, const tsb_item *item)
{
    if (plotting->forest && item->type == TSB_ITEM_EVENTS &&
        forest_size(plotting->forest) + item->batch->count > plotting->settings->most_nodes) {
        forest_free(plotting->forest);
        plotting->forest = NULL;
    }
    if (item->type == TSB_ITEM_RUN)
        input_select(plotting->input, plotting->forest
                                          ? FOREST_SELECTION
                                          : timelines_selection(&plotting->timelines, item->run));
    return (!plotting->forest || forest_add(plotting->forest, item)) &&
           timelines_add(&plotting->timelines, item);
}

static bool add_item(struct plotting *plotting, const tsb_item *item)
{
    if (item->type == TSB_ITEM_STREAM)
        return true;
    bool is_table = item->type == TSB_ITEM_TABLE || item->type == TSB_ITEM_ROW;
    if (is_table ? plotting->figure != NOT_OF_TRACES : plotting->kinds[0] != NULL)
        return fail("traces and tables cannot share a figure; draw each by itself");
    if (is_table)
        return add_to_sheets(plotting, item);
    if (!plotting->figure && !choose_trace_figure(plotting, item->run))
        return false;
    return plotting->figure == FIGURE_TIME   ? add_to_time(plotting, item)
           : plotting->figure == FIGURE_TREE ? forest_add(plotting->forest, item)
                                             : atlas_add(&plotting->atlas, item);
}

static bool read_input(struct plotting *plotting)
{
    tsb_item item;
    while (input_next(plotting->input, &item)) {
        if (item.type == TSB_ITEM_END)
            return true;
        if (!add_item(plotting, &item))
            return fail_in("%s", input_name(plotting->input));
    }
    return false;
}

static bool draw_forest(const struct plotting *plotting)
{
    const struct plot_settings *settings = plotting->settings;
    struct tree_look look = {settings->detail, settings->title, settings->grey};
    struct buffer text = {0};
    bool done = settings->format == FORMAT_TEXT && !settings->script
                    ? forest_write_outline(plotting->forest, &text) &&
                          output_bytes(plotting->tool, text.bytes, text.size)
                    : forest_write_styled_dot(plotting->forest, look, &text) &&
                          render(plotting->tool, settings, LANGUAGE_DOT, &text);
    buffer_free(&text);
    return done;
}

static bool draw_table(struct plotting *plotting, struct page *page)
{
    sheet_finish(&plotting->sheets[0]);
    sheet_finish(&plotting->sheets[1]);
    size_t chosen = plotting->kinds[1] && !plotting->kinds[0]->suits(&plotting->sheets[0]);
    if (!plotting->sheets[chosen].count)
        return fail("the table has no rows with numbers to draw");
    return plotting->kinds[chosen]->draw(&plotting->sheets[chosen], page);
}

static bool draw(struct plotting *plotting)
{
    if (plotting->forest && forest_size(plotting->forest))
        return draw_forest(plotting);
    struct page page = {.settings = plotting->settings};
    bool done = plotting->kinds[0]          ? draw_table(plotting, &page)
                : plotting->atlas.count     ? atlas_draw(&plotting->atlas, &page)
                : plotting->timelines.count ? timelines_draw(&plotting->timelines, &page)
                                            : fail("the input has no visits to draw; ts-stat tells "
                                                   "how each run ended");
    done = done && render(plotting->tool, plotting->settings, LANGUAGE_GNUPLOT, &page.script);
    page_free(&page);
    return done;
}

bool plot(struct tool *tool, struct plot_settings *settings)
{
    if (!choose_medium(tool, settings))
        return false;
    enum trace_figure figure = settings->kind ? figure_kind_named(settings->kind)->trace_figure : 0;
    struct input_request request = {.accept = ACCEPT_TRACES | ACCEPT_TABLES,
                                    .select = figure == FIGURE_MAP || figure == FIGURE_CONTOURS
                                                  ? ATLAS_SELECTION
                                                  : FOREST_SELECTION,
                                    .needs_visits = true};
    struct plotting plotting = {tool, settings, input_open(tool, request),
                                .timelines.settings = settings, .atlas.settings = settings};
    bool done = plotting.input && read_input(&plotting) && draw(&plotting);
    if (plotting.input)
        input_close(plotting.input);
    sheet_free(&plotting.sheets[0]);
    sheet_free(&plotting.sheets[1]);
    timelines_free(&plotting.timelines);
    atlas_free(&plotting.atlas);
    forest_free(plotting.forest);
    return done;
}

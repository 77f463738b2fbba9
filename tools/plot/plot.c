#include "plot/plot.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/output.h"
#include "figure/frames.h"
#include "plot/figure.h"
#include "plot/render.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 800, MOST_SIDE = 8000 };
enum { USUAL_TEXT_WIDTH = 80, MOST_TEXT_SIDE = 1000, WIDEST_TERMINAL = 160 };

static const struct figure *const FIGURES[] = {
#define FIGURE(name) &name##_figure,
#include "plot/figures.def"
#undef FIGURE
};

struct candidate {
    const struct figure *figure;
    void *state;            /* of a trace's figure */
    struct dataset dataset; /* of a table's */
};

/* Input is read once. So where the best figure depends on what is still to come, the first
 * choice and its fallbacks are all fed. */
struct plotting {
    struct tool *tool;
    const struct plot_settings *settings;
    struct input *input;
    struct candidate candidates[COUNT_OF(FIGURES)];
    size_t count;
    bool has_tables;
    const struct row_reader *reader; /* of the candidates that have one */
    void *rows;                      /* its data */
    bool fell_back;                  /* from a tree that --max-nodes ruled out */
    struct run_status status;        /* of all the runs */
    uint64_t filtered_runs;
};

static const struct figure *figure_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(FIGURES); i++)
        if (strcmp(FIGURES[i]->name, name) == 0)
            return FIGURES[i];
    return NULL;
}

/* The command whose table it draws, or NULL. */
static const char *maker_of(const struct figure *figure)
{
    return figure->table.draw ? figure->table.maker : figure->rows.maker;
}

void describe_figures(struct buffer *text)
{
    buffer_append_text(text, "Kinds for a trace:\n");
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if (FIGURES[i]->trace.draw)
            buffer_printf(text, "  %-11s %s\n", FIGURES[i]->name, FIGURES[i]->help);
    buffer_append_text(text, "Kinds for a table, chosen by its columns:\n");
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if (maker_of(FIGURES[i]))
            buffer_printf(text, "  %-11s %s: %s\n", FIGURES[i]->name, maker_of(FIGURES[i]),
                          FIGURES[i]->help);
    buffer_append_text(text, "Kinds for any table or trace, with --x, --y and --group:\n");
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if (FIGURES[i]->rows.draw && !maker_of(FIGURES[i]))
            buffer_printf(text, "  %-11s %s\n", FIGURES[i]->name, FIGURES[i]->help);
    buffer_append_text(
        text, "The ending of -o FILE picks the format. Without -o, the figure is drawn as text.");
}

bool option_figure_kind(const struct option_spec *spec, const char *text)
{
    ((struct plot_settings *)spec->target)->kind = text;
    return figure_named(text) || fail("there is no kind \"%s\"; --help lists them", text);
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
    if (settings->zoom_given && settings->format != FORMAT_PNG)
        return fail("--zoom applies only to a PNG; --size changes the other formats");
    if (settings->font.given && settings->format == FORMAT_TEXT && !settings->script)
        return fail("--font does not apply to a figure drawn as text; name an image with -o");
    if ((settings->frames || settings->delay > 0) && settings->format != FORMAT_GIF)
        return fail("--frames and --delay apply only to a GIF; end the name of -o in .gif");
    if (settings->frames > MOST_FRAMES)
        return fail("an animation has at most %d frames; lower --frames", MOST_FRAMES);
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
    const struct figure *kind = figure_named(wanted);
    if (table_has(table, "parent") && table_has(table, "depth"))
        return fail("this is a trace as text; pass it through ts-import first");
    if (kind && kind->trace.draw)
        return fail(
            "--kind %s is drawn from a trace, but this is a table; give it the trace itself",
            wanted);
    if (kind && kind->options & TAKES_INSTANCE)
        return fail("--kind %s draws what %s writes; for another table with a row for each run, "
                    "name its effort with --y",
                    wanted, maker_of(kind));
    if (kind)
        return fail("this table lacks the columns for --kind %s; that draws what %s writes", wanted,
                    maker_of(kind));
    return fail("no figure is known for a table with these columns; name those to draw with --x "
                "and --y");
}

/* Whether the figure can take the table or the run that `item` begins. */
static bool fits(const struct figure *figure, const struct plot_settings *settings,
                 const tsb_item *item)
{
    if (settings->kind && strcmp(figure->name, settings->kind) != 0)
        return false;
    if (figure->rows.draw)
        return figure->rows.reader->fits(settings, item);
    if (item->type == TSB_ITEM_TABLE)
        return figure->table.draw && reading_fits(&figure->table.reading, item->table);
    return figure->trace.draw &&
           (settings->kind || !figure->trace.suits || figure->trace.suits(item->run));
}

static bool takes_query(const struct figure *figure, const struct query_texts *query)
{
    for (enum query_part part = 0; part < QUERY_PARTS; part++)
        if (query->of[part] && !(figure->options & (unsigned)TAKES_WHERE << part))
            return false;
    return true;
}

/* The first that fits and takes the user's expressions. Failing that, it is the first that fits,
 * which check_options will refuse, or NULL. */
static const struct figure *first_figure(const struct plot_settings *settings, const tsb_item *item)
{
    const struct figure *first = NULL;
    bool wants_animation =
        !settings->kind && settings->format == FORMAT_GIF && item->type == TSB_ITEM_RUN;
    for (size_t i = 0; wants_animation && i < COUNT_OF(FIGURES); i++)
        if (FIGURES[i]->trace.animates && FIGURES[i]->trace.animates(item->run) &&
            takes_query(FIGURES[i], &settings->query))
            return FIGURES[i];
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        if (!fits(FIGURES[i], settings, item))
            continue;
        if (takes_query(FIGURES[i], &settings->query))
            return FIGURES[i];
        first = first ? first : FIGURES[i];
    }
    return first;
}

static bool add_candidate(struct plotting *plotting, const struct figure *figure,
                          const tsb_item *item)
{
    const struct plot_settings *settings = plotting->settings;
    struct candidate *candidate = &plotting->candidates[plotting->count++];
    *candidate = (struct candidate){
        figure, .dataset = {.reading = &figure->table.reading, .settings = settings}};
    if (figure->trace.draw)
        return (candidate->state = figure->trace.start(settings));
    if (!figure->rows.draw || plotting->rows)
        return true;
    plotting->reader = figure->rows.reader;
    return (plotting->rows = plotting->reader->start(settings, item));
}

/* Whether `next` should be fed too, in case the latest candidate does not suit. */
static bool is_fallback(const struct plotting *plotting, const struct figure *next,
                        const tsb_item *item)
{
    const struct figure *latest = plotting->candidates[plotting->count - 1].figure;
    if (latest->trace.draw ? !latest->trace.is_outgrown || !next->trace.draw
                           : !latest->table.suits && !latest->rows.suits)
        return false;
    /* A log with no depths can still have a figure of h, but nothing to fall back on. */
    if (next->trace.draw && item->type == TSB_ITEM_RUN && !run_has_depths(item->run) &&
        (next->trace.selection & TSB_DEPTH))
        return false;
    return fits(next, plotting->settings, item) && takes_query(next, &plotting->settings->query) &&
           (!next->rows.draw || !plotting->rows || next->rows.reader == plotting->reader);
}

static bool choose_candidates(struct plotting *plotting, const tsb_item *item)
{
    const char *wanted = plotting->settings->kind;
    const struct figure *first = first_figure(plotting->settings, item);
    plotting->has_tables = item->type == TSB_ITEM_TABLE;
    if (!first && plotting->has_tables)
        return refuse_table(wanted, item->table);
    if (!first)
        return fail("--kind %s is drawn from a table, but this is a trace; put %s in between",
                    wanted, maker_of(figure_named(wanted)));
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if ((plotting->count ? is_fallback(plotting, FIGURES[i], item) : FIGURES[i] == first) &&
            !add_candidate(plotting, FIGURES[i], item))
            return false;
    return true;
}

static void drop_first_candidate(struct plotting *plotting)
{
    struct candidate *first = plotting->candidates;
    if (first->state)
        first->figure->trace.release(first->state);
    dataset_free(&first->dataset);
    memmove(first, first + 1, --plotting->count * sizeof *first);
}

static bool add_to_tables(struct plotting *plotting, const tsb_item *item)
{
    if (item->type == TSB_ITEM_TABLE &&
        first_figure(plotting->settings, item) != plotting->candidates->figure)
        return fail("these tables have different columns; draw each kind by itself");
    for (struct candidate *at = plotting->candidates; at < plotting->candidates + plotting->count;
         at++)
        if (at->figure->table.draw && !dataset_add(&at->dataset, item))
            return false;
    return true;
}

static bool count_run(struct plotting *plotting, struct run_status status)
{
    plotting->filtered_runs += status.filtered ? status_runs(&status) : 0;
    return status_add(&plotting->status, &status);
}

static bool add_to_traces(struct plotting *plotting, const tsb_item *item)
{
    const struct candidate *first = plotting->candidates;
    while (plotting->count > 1 && first->figure->trace.is_outgrown(first->state, item)) {
        drop_first_candidate(plotting);
        plotting->fell_back = true;
    }
    unsigned selection = 0;
    for (const struct candidate *at = first; at < first + plotting->count; at++) {
        const struct trace_figure *figure = &at->figure->trace;
        if (item->type == TSB_ITEM_RUN)
            selection |= figure->select_for_run ? figure->select_for_run(at->state, item->run)
                                                : figure->selection;
        if (!figure->add(at->state, item))
            return false;
    }
    if (item->type == TSB_ITEM_RUN)
        input_select(plotting->input, selection);
    return !(selection & TSB_DEPTH) || input_require_depths(plotting->input, item->run);
}

static bool add_item(struct plotting *plotting, const tsb_item *item)
{
    bool is_table = item->type == TSB_ITEM_TABLE || item->type == TSB_ITEM_ROW;
    bool is_stream = item->type == TSB_ITEM_STREAM;
    if (!plotting->count && is_stream)
        return true;
    if (!plotting->count && !choose_candidates(plotting, item))
        return false;
    if (!is_stream && is_table != plotting->has_tables)
        return fail("traces and tables cannot share a figure; draw each by itself");
    return (plotting->has_tables ? add_to_tables(plotting, item)
                                 : is_stream || plotting->rows || add_to_traces(plotting, item)) &&
           (!plotting->rows || plotting->reader->add(plotting->rows, plotting->input, item)) &&
           (item->type != TSB_ITEM_RESULT ||
            count_run(plotting, status_of_run(item->run, item->result)));
}

static bool read_input(struct plotting *plotting)
{
    tsb_item item;
    while (input_next(plotting->input, &item)) {
        if (item.type == TSB_ITEM_END)
            return plotting->count || fail_for_no_visits();
        if (!add_item(plotting, &item))
            return fail_in("%s", input_name(plotting->input));
    }
    return false;
}

static bool finish_dataset(struct plotting *plotting, struct candidate *candidate)
{
    struct dataset *dataset = &candidate->dataset;
    if (!dataset_finish(dataset))
        return false;
    plotting->status = (struct run_status){0};
    plotting->filtered_runs = 0;
    for (size_t i = 0; i < dataset->labels.taken.count; i++)
        if (!count_run(plotting, dataset->runs[i].status))
            return false;
    return !candidate->figure->table.prepare || candidate->figure->table.prepare(dataset);
}

/* Leaves the figure that suits what was read as the first candidate. */
static bool settle_choice(struct plotting *plotting)
{
    struct candidate *first = plotting->candidates;
    if (plotting->rows && !plotting->reader->finish(plotting->rows))
        return false;
    for (;; drop_first_candidate(plotting)) {
        const struct figure *figure = first->figure;
        if (figure->table.draw && !finish_dataset(plotting, first))
            return false;
        if (plotting->count == 1 || (figure->rows.draw ? figure->rows.suits(plotting->rows)
                                                       : figure->table.suits(&first->dataset)))
            break;
    }
    return first->figure->rows.draw || first->dataset.count ||
           fail("the table has no rows with numbers to draw%s",
                plotting->filtered_runs ? "; a filtered run cannot give them, so use the whole one"
                                        : "");
}

static bool check_options(const struct plotting *plotting)
{
    const struct plot_settings *settings = plotting->settings;
    const struct figure *figure = plotting->candidates->figure;
    const struct {
        const char *name;
        unsigned flag;
        bool given;
    } options[] = {
        {"panels", TAKES_PANELS, settings->panels},
        {"layout", TAKES_LAYOUT, settings->layout},
        {"x-scale", TAKES_X_SCALE, settings->x_scale},
        {"y-scale", TAKES_Y_SCALE, settings->y_scale},
        {"x-label", TAKES_X_AXIS, settings->x_axis.label},
        {"y-label", TAKES_Y_AXIS, settings->y_axis.label},
        {"x-range", TAKES_X_AXIS, settings->x_axis.has_low || settings->x_axis.has_high},
        {"y-range", TAKES_Y_AXIS, settings->y_axis.has_low || settings->y_axis.has_high},
        {"where", TAKES_WHERE, settings->query.of[QUERY_WHERE]},
        {"x", TAKES_X, settings->query.of[QUERY_X]},
        {"y", TAKES_Y, settings->query.of[QUERY_Y]},
        {"group", TAKES_GROUP, settings->query.of[QUERY_GROUP]},
        {"instance", TAKES_INSTANCE, settings->query.of[QUERY_INSTANCE]},
        {"legend", TAKES_LEGEND, settings->legend_given},
        {"model", TAKES_MODEL, settings->model > 0},
        {"no-model", TAKES_MODEL, settings->no_model},
        {"no-ghosts", TAKES_NO_GHOSTS, settings->no_ghosts},
        {"detail", TAKES_DETAIL, settings->detail},
        {"frames", TAKES_FRAMES, settings->frames},
        {"delay", TAKES_FRAMES, settings->delay > 0},
        {"max-nodes", TAKES_MAX_NODES, settings->most_nodes_given && !plotting->fell_back},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].given && !(figure->options & options[i].flag))
            return fail("--%s does not apply to this figure, whose kind is %s; leave it out, or "
                        "choose another --kind",
                        options[i].name, figure->name);
    return true;
}

static void count_incomplete_runs(const struct plotting *plotting)
{
    struct run_status status = plotting->status;
    struct buffer text = {0};
    status.filtered = false;
    append_status(&text, &status);
    if (text.size)
        notice("%s%s", status_runs(&status) > 1 ? "" : "1 run ", buffer_text(&text));
    if (plotting->filtered_runs)
        notice("%" PRIu64 " of %" PRIu64 " run%s filtered", plotting->filtered_runs,
               status_runs(&status), plural(status_runs(&status)));
    buffer_free(&text);
}

static bool draw(struct plotting *plotting)
{
    struct candidate *chosen = plotting->candidates;
    if ((!chosen->state && !settle_choice(plotting)) || !check_options(plotting))
        return false;
    struct page page = {.settings = plotting->settings};
    if (chosen->dataset.unplaced_rows)
        page_warn(&page, "%zu row%s with a missing or infinite number cannot be drawn",
                  chosen->dataset.unplaced_rows, plural(chosen->dataset.unplaced_rows));
    if (chosen->dataset.empty_runs)
        page_warn(&page, "no numbers to draw in %zu of %zu runs", chosen->dataset.empty_runs,
                  chosen->dataset.labels.taken.count);
    const struct figure *figure = chosen->figure;
    bool done = (figure->trace.draw  ? figure->trace.draw(chosen->state, &page)
                 : figure->rows.draw ? figure->rows.draw(plotting->rows, &page)
                                     : figure->table.draw(&chosen->dataset, &page)) &&
                render(plotting->tool, &page);
    if (done && page.notices.size)
        notice("%s", buffer_text(&page.notices));
    if (done)
        count_incomplete_runs(plotting);
    page_free(&page);
    return done;
}

bool plot(struct tool *tool, struct plot_settings *settings)
{
    if (!choose_medium(tool, settings))
        return false;
    const struct figure *wanted = figure_named(settings->kind);
    unsigned usual = FOREST_SELECTION | (settings->format == FORMAT_GIF ? TSB_ASSETS : 0);
    struct input_request request = {.accept = ACCEPT_TRACES | ACCEPT_TABLES,
                                    .select = wanted ? wanted->trace.selection : usual,
                                    .text_reader = &text_table_reader,
                                    .needs_visits = true};
    struct plotting plotting = {tool, settings, .input = input_open(tool, request)};
    bool done = plotting.input && read_input(&plotting) && draw(&plotting);
    if (plotting.input)
        input_close(plotting.input);
    while (plotting.count)
        drop_first_candidate(&plotting);
    if (plotting.rows)
        plotting.reader->release(plotting.rows);
    return done;
}

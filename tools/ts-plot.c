#include "plot/look_options.h"
#include "plot/plot.h"

int main(int argc, char **argv)
{
    struct plot_settings settings = {
        .font = {.name = "sans-serif", .size = USUAL_FONT_SIZE}, .zoom = 2, .most_nodes = 1000};
    const struct option_spec options[] = {
        {"kind", "KIND", "the figure to draw (default: by the input)", option_figure_kind,
         &settings, .letter = 'k'},
        {"x", "EXPR", "what to draw from left to right", option_text,
         .target = &settings.query.of[QUERY_X]},
        {"y", "EXPR", "what to draw from bottom to top, or a run's effort", option_text,
         .target = &settings.query.of[QUERY_Y]},
        {"group", "EXPR,...", "a series for each value of these", option_text,
         .target = &settings.query.of[QUERY_GROUP]},
        {"where", "EXPR", "draw only the rows for which this is true", option_text,
         .target = &settings.query.of[QUERY_WHERE]},
        {"instance", "EXPR,...", "what names a run's instance (default: problem)", option_text,
         .target = &settings.query.of[QUERY_INSTANCE]},
        {"format", FORMAT_WORDS, "the format (default: by the ending of -o)", option_choice,
         &settings.format, .given = &settings.format_given},
        {"script", NULL, "print the gnuplot or DOT source instead", option_flag,
         .target = &settings.script},
        {"title", "TEXT", "a title above the figure", option_text, .target = &settings.title},
        {"size", "W[xH]", "in pixels, or characters for text (default 800 wide)",
         option_figure_size, &settings, .given = &settings.size_given},
        {"zoom", "Z", "a PNG has Z dots across each pixel (default 2)", option_real, &settings.zoom,
         .least = 0.5, .most = 4, .given = &settings.zoom_given},
        {"grey", NULL, "no colour; heat maps run from black to white", option_flag,
         .target = &settings.grey},
        {"layout", LAYOUT_WORDS, "curves share a panel, or have one a run", option_choice,
         .target = &settings.layout},
        {"panels", "N", "draw at most N panels or bars", option_count, &settings.panels, .least = 1,
         .most = MOST_PANELS},
        {"frames", "N", "a GIF shows the search in N frames (default: up to 40)", option_count,
         &settings.frames, .least = 1},
        {"delay", "S", "a GIF shows each frame for S seconds", option_real, &settings.delay,
         .least = 0.01, .most = 600},
        {"x-scale", SCALE_WORDS, "the scale from left to right", option_choice,
         .target = &settings.x_scale},
        {"y-scale", SCALE_WORDS, "the scale from bottom to top", option_choice,
         .target = &settings.y_scale},
        {"x-label", "TEXT", "the title of the axis from left to right", option_text,
         .target = &settings.x_axis.label},
        {"y-label", "TEXT", "the title of the axis from bottom to top", option_text,
         .target = &settings.y_axis.label},
        {"x-range", "LO:HI", "the ends of that axis; either may be left out", option_axis_range,
         .target = &settings.x_axis},
        {"y-range", "LO:HI", "the same, from bottom to top", option_axis_range,
         .target = &settings.y_axis},
        {"legend", LEGEND_WORDS, "where the legend goes", option_choice, &settings.legend,
         .given = &settings.legend_given},
        {"no-notes", NULL, "print the notes under a figure as a notice, for a caption", option_flag,
         .target = &settings.no_notes},
        {"font", "NAME[,SIZE]", "the font, and its size in points (default sans-serif,9)",
         option_font, &settings.font, .given = &settings.font.given},
        {"model", "B", "nodes: the theoretical curve grows by B (default: fitted)", option_real,
         &settings.model, .least = 0.01, .most = 1e9},
        {"no-model", NULL, "nodes: fit no theoretical curve", option_flag,
         .target = &settings.no_model},
        {"no-ghosts", NULL, "bars, intervals: leave ghosts out", option_flag,
         .target = &settings.no_ghosts},
        {"detail", DETAIL_WORDS, "tree: how much a node shows", option_choice,
         .target = &settings.detail},
        {"max-nodes", "N", "tree: refuse more than N nodes (default 1000)", option_count,
         &settings.most_nodes, .least = 1, .most = 20000, .given = &settings.most_nodes_given},
        {0}};
    struct buffer details = {0};
    describe_figures(&details);
    struct tool tool = {.name = "ts-plot",
                        .operands_help = "[FILE...]",
                        .summary = "Draw the figure that suits a trace or a table.",
                        .details = buffer_text(&details),
                        .example = "ts-solve --idastar | ts-dhgrid | ts-plot -o grid.png",
                        .options = options,
                        .product = PRODUCT_BYTES,
                        .draws = true};
    bool done = tool_start(&tool, argc, argv) && plot(&tool, &settings);
    buffer_free(&details);
    return tool_finish(&tool, done);
}

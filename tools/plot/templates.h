/* The .gp files of this folder, built into the program. */
#ifndef PLOT_TEMPLATES_H
#define PLOT_TEMPLATES_H

extern const char style_gp[], grey_gp[], text_gp[];
extern const char curves_gp[], stages_gp[], crowd_gp[], spectrum_gp[], totals_gp[];
extern const char heat_gp[], shades_gp[], bars_gp[], time_gp[], map_gp[];

#endif

/* Parsers for the options that set how a figure looks. */
#ifndef PLOT_LOOK_OPTIONS_H
#define PLOT_LOOK_OPTIONS_H

#include "cli/options.h"

option_parser option_axis_range; /* struct axis_settings: LO:HI, LO: or :HI */
option_parser option_font;       /* struct font: NAME, SIZE or NAME,SIZE */

#endif

# The look of every figure. Positions are in pixels from the upper left.
set encoding utf8
X(x) = x / real(WIDTH)
Y(y) = 1 - y / real(HEIGHT)
# Text is held as data, so that none of it is ever read as a command.
typed(row) = row[2:]

TITLE = sprintf('%s,%g', FACE, 1.25 * FONT)
TICK = 0.6
set border 3 back linecolor '#444444' linewidth 1
set style line 99 linecolor '#e6e6e6' linewidth 1 dashtype solid
set style line 98 linecolor '#999999' linewidth 0.6 dashtype solid
set grid back linestyle 99
set clip two
unset key
unset colorbox

# Runs: Okabe and Ito's colours, which colour-blind readers can tell apart, then with dashes.
array COLOURS[7] = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000']
array MARKS[14] = [7, 5, 9, 13, 11, 15, 2, 6, 4, 8, 12, 10, 14, 1]
set for [i=1:14] linetype i linecolor rgb COLOURS[(i - 1) % 7 + 1] linewidth 1.6 \
    dashtype 1 + (i > 7) pointtype MARKS[i] pointsize 0.75 * POINT

UNSOLVED = 20; MODEL = 21; PATH = 22; GUIDE = 23; RANGE = 24; QUARTILES = 25; MIDDLE = 26
START = 27; GOAL = 28; WALL = 29
set linetype UNSOLVED linecolor '#d55e00' linewidth 1.4 pointtype 2 pointsize 0.8 * POINT
set linetype MODEL linecolor '#555555' linewidth 1.3 dashtype 2 pointtype 0
set linetype PATH linecolor '#d55e00' linewidth 2.2 pointtype 7 pointsize 0.6 * POINT
set linetype GUIDE linecolor '#777777' linewidth 1 dashtype 3 pointtype 0
set linetype RANGE linecolor '#a9d3ee' linewidth 1 pointtype 0
set linetype QUARTILES linecolor '#56a4d9' linewidth 1 pointtype 0
set linetype MIDDLE linecolor '#004a77' linewidth 1.2 pointtype 7 pointsize 0.5 * POINT
set linetype START linecolor '#d55e00' pointtype 7 pointsize 1.3 * POINT
set linetype GOAL linecolor '#d55e00' pointtype 13 pointsize 1.6 * POINT
WALL_COLOUR = 0xa0a0a0; OPEN_COLOUR = 0xf5f5f5
set linetype WALL linecolor rgb WALL_COLOUR pointtype 0

# Amounts: viridis, from light for few to dark for many.
set palette defined (0 '#fde725', 1 '#addc30', 2 '#5ec962', 3 '#28ae80', 4 '#21918c', \
    5 '#2c728e', 6 '#3b528b', 7 '#472d7b', 8 '#440154')
# `eval STROKE_PALETTE` leaves out the lightest colours, in which a line or a point is hard to see.
STROKE_PALETTE = "set palette defined (0 '#b5d334', 1 '#4ac16d', 2 '#1fa187', 3 '#277f8e', \
    4 '#365c8d', 5 '#46327e', 6 '#440154')"
PAPER_GREY = 0

# For print in one ink.
set for [i=1:14] linetype i linecolor rgb (i % 2 ? '#000000' : '#777777') dashtype 1 + (i - 1) / 2 % 5
set for [i in "20 22 26 27 28"] linetype int(i) linecolor '#000000'
set linetype RANGE linecolor '#cccccc'
set linetype QUARTILES linecolor '#999999'
set linetype WALL linecolor '#303030'
WALL_COLOUR = 0x303030
set palette defined (0 '#dddddd', 1 '#555555')
STROKE_PALETTE = "set palette defined (0 '#bbbbbb', 1 '#000000')"
PAPER_GREY = 1

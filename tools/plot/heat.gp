# A heat map. $cells has each cell's left, right, bottom, top and count.
unset grid
if (PAPER_GREY) {
    set palette defined (0 '#383838', 1 '#ffffff')
    set object rectangle from graph 0, 0 to graph 1, 1 behind fillcolor '#000000' fillstyle solid
}
stroke = |$path| > 150 ? 0.35 : stroke
plot $cells using 1:3:1:2:3:4:5 with boxxyerror fillstyle solid border linewidth 0.4 palette, \
     for [i=1:(|$diagonals| > 0)] $diagonals with lines linetype GUIDE, \
     for [i=1:(|$path| > 0)] $path with lines linecolor '#ffffff' \
         linewidth 4 * stroke + PAPER_GREY, \
     for [i=1:(|$path| > 0)] $path with linespoints linetype PATH linewidth 2.2 * stroke \
         pointsize 0.6 * stroke * POINT

# A map. $pixels has -2 for a wall, -1 for ground never visited, or one of `shades` shades.
unset grid
set border 0
set palette maxcolors shades
place(i) = (i + 0.5) / repeat - 0.5
stroke = |$path| > 5000 ? 0.6 : pixel < 3 || pixel > 14 ? 2 : 1.3
plot $ends using 1:2:(NaN) with points palette, \
     $pixels matrix using (place($1)):(place($2)): \
         ($3 == -2 ? WALL_COLOUR : $3 == -1 ? OPEN_COLOUR : \
         palette(least + ($3 + 0.5) / shades * (greatest - least))) with rgbimage, \
     for [i=1:(|$path| > 0)] $path with lines linecolor '#ffffff' linewidth stroke + 1, \
     for [i=1:(|$path| > 0)] $path with lines linetype PATH linewidth stroke, \
     for [i=0:1] $ends every ::i::i with points linetype START + i linecolor '#ffffff' \
         pointsize (1.7 + 0.5 * i) * POINT, \
     for [i=0:1] $ends every ::i::i with points linetype START + i

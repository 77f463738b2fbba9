# Solid bars, already projected. $faces has each face's corners, its depth from 0 to 1, and
# 0 for a front, 1 for a side or 2 for a top.
unset grid
set border 0
set cbrange [0:1]
light(level, face) = face == 0 ? 0.88 * level : face == 1 ? 0.62 * level : 0.7 * level + 76
channel(rgb, shift, face) = int(light((rgb >> shift) & 255, face)) << shift
lit(rgb, face) = channel(rgb, 16, face) | channel(rgb, 8, face) | channel(rgb, 0, face)
plot $frame with lines linecolor '#d4d4d4' linewidth 0.8, \
     $faces using 1:2:(lit(palette(0.1 + 0.7 * $3), $4)) with filledcurves closed fillstyle solid \
         noborder linecolor rgb variable

# Depth against time. $depths has the visit, and the least, greatest and mean depth around it.
if (IS_TEXT) {
    plot for [i=0:(is_long ? 40 : -1)] $depths using 1:($2 + ($3 - $2) * i / 40) with points linetype RANGE, \
         for [i=0:(|$iterations| ? 40 : -1)] $iterations using 1:($2 + ($3 - $2) * i / 40) \
             with points linetype GUIDE, \
         for [i=is_long:0] $depths using 1:4 with lines linetype 1, \
         $depths using 1:4 with points linetype MIDDLE, \
         for [i=1:|$solution|] $solution with points linetype GOAL
} else {
    plot for [i=1:is_long] $depths using 1:2:3 with filledcurves linetype RANGE fillstyle solid, \
         for [i=1:2 * is_long] $depths using 1:i + 1 with lines linetype RANGE, \
         for [i=1:(|$iterations| > 0)] $iterations using 1:2:(0):($3 - $2) with vectors nohead \
             linetype GUIDE, \
         $depths using 1:4 with lines linetype MIDDLE linewidth 0.9, \
         for [i=1:has_marks] $depths using 1:4 with points linetype MIDDLE, \
         for [i=1:|$solution|] $solution with points linetype GOAL pointsize 1.1 * POINT
}

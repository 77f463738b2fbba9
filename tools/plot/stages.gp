# A curve for each iteration or snapshot, the earliest on top. $curves has x, y and the stage.
if (!IS_TEXT && !PAPER_GREY) {
    set palette defined (0 '#b5d334', 1 '#4ac16d', 2 '#1fa187', 3 '#277f8e', 4 '#365c8d', \
        5 '#46327e', 6 '#440154')
}
if (IS_TEXT) {
    plot for [i=1:|$pens|] $curves index |$pens| - i using 1:2 with lines linetype |$pens| + 1 - i
} else {
    plot for [i=1:(|$model| > 0)] $model with lines linetype MODEL, \
         for [i=1:|$pens|] $curves index |$pens| - i using 1:2:3 with linespoints linewidth 1.6 \
             dashtype solid pointtype 7 pointsize 0.3 * POINT palette
}

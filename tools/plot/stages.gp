# A curve for each iteration or snapshot. $curves has x, y and the stage.
plot for [i=1:(|$model| > 0)] $model with lines linetype MODEL, \
     $curves using 1:2:3 with linespoints linewidth 1.6 pointtype 7 pointsize 0.3 * POINT palette

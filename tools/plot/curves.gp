# Curves. $curves has a block of x and y for each; $pens has its line type, and 1 for marks.
pen(i) = int(word($pens[i], 1))
marks(i) = int(word($pens[i], 2))
plot for [i=1:(|$model| && !IS_TEXT)] $model with lines linetype MODEL, \
     for [i=1:(|$model| && IS_TEXT)] $model with points linetype MODEL, \
     for [i=1:|$pens|] $curves index i - 1 using 1:2 with lines linetype pen(i), \
     for [i=1:|$pens|] $curves index i - 1 using 1:(marks(i) ? $2 : NaN) with points linetype pen(i)

# Many runs. $crowd has x, then the least, the three quartiles and the greatest.
if (IS_TEXT) {
    plot $crowd using 1:2 with points linetype RANGE, '' using 1:6 with points linetype RANGE, \
         '' using 1:3 with points linetype QUARTILES, '' using 1:5 with points linetype QUARTILES, \
         '' using 1:4 with points linetype MIDDLE
} else {
    plot $crowd using 1:2:6 with filledcurves linetype RANGE fillstyle solid, \
         '' using 1:3:5 with filledcurves linetype QUARTILES fillstyle solid, \
         '' using 1:4 with lines linetype MIDDLE, \
         for [i=1:(|$model| > 0)] $model with lines linetype MODEL
}

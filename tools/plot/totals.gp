# Bars. $bars has the length, the middle, half the thickness and the line type.
unset grid
if (IS_TEXT) {
    plot for [pen in "25 26"] for [i=1:WIDTH / 4] $bars \
         using ($1 * i / (WIDTH / 4)):($4 == int(pen) ? $2 : NaN) with points linetype int(pen)
} else {
    plot $bars using 1:2:(0):1:($2 - $3):($2 + $3):4 with boxxyerror fillstyle solid noborder \
         linecolor variable
}

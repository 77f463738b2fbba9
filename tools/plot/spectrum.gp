# Spectra. $curves has a block of frequency and strength for each; $pens has its line type.
pen(i) = int(word($pens[i], 1))
marks(i) = int(word($pens[i], 2))
plot for [i=1:|$pens|] $curves index i - 1 using 1:2 with lines linetype pen(i) linewidth 0.9, \
     for [i=1:|$pens|] $curves index i - 1 using 1:(marks(i) ? $2 : NaN) with points linetype pen(i)

# A heat map or a map in text. $shades has x, y, and 0 for a wall or a shade from 1 to 4.
array SHADES[5] = ['#', '░', '▒', '▓', '█']
set border 0
pen(i) = i <= |$ends| ? int(word($ends[i], 3)) : START
plot NaN, $shades using 1:2:(SHADES[int($3) + 1]) with labels, \
     for [i=1:(|$path| > 0)] $path using ($1 + nudge_x):($2 + nudge_y) with points linetype PATH, \
     for [i=1:|$ends|] $ends every ::i - 1::i - 1 using ($1 + nudge_x):($2 + nudge_y) \
         with points linetype pen(i)

# For a terminal: a character is 8 by 16 pixels, and the middle of one stands for it.
X(x) = (floor(x / 8.0) + 0.01) / (WIDTH / 8 - 1)
Y(y) = 1 - (floor(y / 16.0) - 0.01) / (HEIGHT / 16 - 1)
TITLE = ''
TICK = 0
unset grid
set border 3 linetype -1
glyph(pen) = word('o x + s v z c O X T S V Z C - - - - - x . o : ░ ▒ █ S G #', pen)
set for [i=1:WALL] linetype i linecolor (i - 1) % 6 + 1 pointtype glyph(i)
set for [i in "21 23 29"] linetype int(i) linecolor -1
set for [i in "22 27 28"] linetype int(i) linecolor 1
set for [i=RANGE:MIDDLE] linetype i linecolor 3

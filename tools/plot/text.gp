# For a terminal: a character is 8 by 16 pixels, and the middle of one stands for it.
X(x) = (floor(x / 8.0) + 0.01) / (WIDTH / 8 - 1)
Y(y) = 1 - (floor(y / 16.0) - 0.01) / (HEIGHT / 16 - 1)
TITLE = ''
TICK = 0
unset grid
set border 3 linetype -1
array LETTERS[14] = ['o', 'x', '+', 's', 'v', 'z', 'c', 'O', 'X', 'T', 'S', 'V', 'Z', 'C']
set for [i=1:14] linetype i linecolor i pointtype LETTERS[i]
set linetype MODEL linecolor -1 pointtype '.'
set linetype PATH linecolor 1 pointtype 'o'
set linetype GUIDE linecolor -1 pointtype ':'
set linetype RANGE linecolor 3 pointtype '░'
set linetype QUARTILES linecolor 3 pointtype '▒'
set linetype MIDDLE linecolor 3 pointtype '█'
set linetype START linecolor 1 pointtype 'S'
set linetype GOAL linecolor 1 pointtype 'G'
set linetype WALL linecolor -1 pointtype '#'

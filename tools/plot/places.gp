# What maps and graphs add to the style.
FRONTIER = 41; VISITED = 42; BRANCH = 43; CONTOUR = 44; CURRENT = 45; EDGE = 46; TOUR = 47
FRONTIER_COLOUR = PAPER_GREY ? 0xffffff : 0xf7a1d0
VISITED_COLOUR = PAPER_GREY ? 0xcccccc : 0xbfe0f5
if (IS_TEXT) {
    glyph(pen) = pen == PATH ? 'o' : pen == START ? 'S' : pen == GOAL ? 'G' : pen == WALL ? '#' : \
        word('+ * : - @ . :', pen - FRONTIER + 1)
    set for [i=FRONTIER:TOUR] linetype i linecolor -1 pointtype glyph(i)
} else {
    SMALL = sprintf('%s,%g', FACE, 0.85 * FONT)
    INK = PAPER_GREY ? '#333333' : '#0072b2'
    set linetype FRONTIER linecolor rgb (PAPER_GREY ? 0x000000 : FRONTIER_COLOUR) \
        pointtype (PAPER_GREY ? 6 : 7) pointsize 1.3 * POINT
    set linetype VISITED linecolor rgb VISITED_COLOUR pointtype 7 pointsize 1.3 * POINT
    set linetype BRANCH linecolor rgb INK linewidth 1.4 dashtype solid
    set linetype CONTOUR linecolor rgb (PAPER_GREY ? '#555555' : '#00875f') linewidth 0.7 dashtype solid
    set linetype CURRENT linecolor '#000000' linewidth 1.6 dashtype solid pointtype 6 pointsize 1.6 * POINT
    set linetype EDGE linecolor '#aaaaaa' linewidth 1 dashtype solid pointtype 7
    set linetype TOUR linecolor rgb INK linewidth 1.3 dashtype solid
    unset grid
}
set border 0
any(rows) = rows > 0

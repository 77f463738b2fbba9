# One panel of a graph. A line is x, y, dx, dy and a shade; a node is x, y and a shade. Each index of
# $bands holds all the curves of one contour as one polygon. A block may be empty, so each is drawn
# in a loop of one turn or none.
if (IS_TEXT) {
    plot NaN, \
    for [i=1:60 * any(|$edges|)] $edges using ($1 + $3 * i / 60):($2 + $4 * i / 60) with points linetype EDGE, \
    for [i=1:60 * any(|$branches|)] $branches using ($1 + $3 * i / 60):($2 + $4 * i / 60) with points linetype EDGE, \
    for [i=1:60 * any(|$path|)] $path using ($1 + $3 * i / 60):($2 + $4 * i / 60) with points linetype PATH, \
    for [i=1:any(|$idle|)] $idle with points linetype EDGE pointtype 'x', \
    for [i=1:any(|$cities|)] $cities with points linetype VISITED, \
    for [i=1:any(|$visited|)] $visited with points linetype VISITED, \
    for [i=1:any(|$frontier|)] $frontier with points linetype FRONTIER, \
    for [i=1:|$start|] $start with points linetype START, \
    for [i=1:|$goal|] $goal with points linetype GOAL
} else {
    dots = !circles
    dot = radius / 3.6 * POINT
    set style fill solid border linecolor '#555555'
    plot '+' using (NaN):(NaN):(NaN) with points palette, \
    for [i=0:bands - 1] $bands index i with filledcurves closed fillcolor rgb (PAPER_GREY ? '#000000' : '#009e73') \
        fillstyle transparent solid (is_coloured ? 0.03 : 0.06) noborder, \
    for [i=1:any(|$contours|)] $contours with lines linetype CONTOUR, \
    for [i=1:any(|$leaders|)] $leaders with vectors nohead linetype EDGE linecolor '#000000' linewidth 0.6, \
    for [i=1:any(|$edges|)] $edges with vectors nohead linetype EDGE linewidth stroke, \
    for [i=1:circles * any(|$branches|)] $branches with vectors nohead linetype BRANCH, \
    for [i=1:dots * any(|$branches|)] $branches using 1:2:3:4:5 with vectors nohead linetype BRANCH \
        linecolor palette linewidth (radius > 1 ? 1.4 : stroke), \
    for [i=1:dots * any(|$idle|)] $idle with points linetype EDGE pointsize 0.7 * dot, \
    for [i=1:dots * any(|$visited|)] $visited using 1:2:3 with points pointtype 7 pointsize dot linecolor palette, \
    for [i=1:dots * any(|$frontier|)] $frontier with points linetype FRONTIER pointsize dot + 0.15 * POINT, \
    for [i=1:dots * any(|$path|) * !|$cities|] $path with vectors nohead linetype EDGE linecolor '#ffffff' linewidth 4, \
    for [i=1:any(|$path|)] $path with vectors nohead linetype PATH linewidth (|$cities| > 300 ? 1.2 : 2.6) * (1 + any(|$tour|) / 2.0), \
    for [i=1:any(|$tour|)] $tour with vectors nohead linetype TOUR, \
    for [i=1:any(|$heads|)] $heads using 1:2:3:4:5 with vectors head filled size first 7, 22 fixed \
        linetype EDGE linecolor rgb variable linewidth 0.5, \
    for [i=1:any(|$cities|)] $cities with points pointtype 7 linecolor '#333333' pointsize 0.7 * dot, \
    for [i=1:dots * |$start|] $start with points linetype START linecolor '#ffffff' pointsize 1.7 * POINT, \
    for [i=1:dots * |$goal|] $goal with points linetype GOAL linecolor '#ffffff' pointsize 2.2 * POINT, \
    for [i=1:dots * |$start|] $start with points linetype START, \
    for [i=1:dots * |$goal|] $goal with points linetype GOAL, \
    for [i=1:dots * |$current|] $current with points linetype CURRENT, \
    for [i=1:circles * |$start|] $start using 1:2:(radius + 3) with circles linetype START fillstyle solid noborder, \
    for [i=1:circles * |$goal|] $diamond with filledcurves closed linetype GOAL fillstyle solid noborder, \
    for [i=1:circles * any(|$idle|)] $idle using 1:2:(radius) with circles linetype EDGE linecolor '#ffffff' linewidth 0.7, \
    for [i=1:circles * any(|$visited|)] $visited using 1:2:(radius):(is_coloured ? palette($3) : VISITED_COLOUR) \
        with circles linetype EDGE linecolor rgb variable linewidth 0.7, \
    for [i=1:circles * any(|$frontier|)] $frontier using 1:2:(radius) with circles linetype EDGE \
        linecolor rgb FRONTIER_COLOUR linewidth 0.7, \
    for [i=1:circles * any(|$frontier|) * PAPER_GREY] $frontier using 1:2:(radius * 0.7) with circles linetype EDGE \
        fillstyle empty border linecolor '#000000', \
    for [i=1:circles * |$current|] $current using 1:2:(radius) with circles linetype CURRENT linewidth 2.2 \
        fillstyle empty border linecolor '#000000'
}

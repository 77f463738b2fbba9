# Stands for your own program: a breadth-first search of a room with a wall in it, which prints a
# row for each visit.
function is_open(x, y) {
    return x >= 0 && x < 30 && y >= 0 && y < 18 && !(x == 14 && y >= 3 && y < 15)
}

function reach(x, y, from, cost) {
    if (!is_open(x, y) || (x, y) in seen) return
    seen[x, y] = 1
    queue[queued++] = x " " y " " from " " cost
}

BEGIN {
    print "id,parent,x,y,g,outcome"
    reach(8, 10, -1, 0)
    for (id = 0; id < queued && !found; id++) {
        split(queue[id], node)
        x = node[1]
        y = node[2]
        g = node[4]
        found = x == 21 && y == 7
        printf "%d,%s,%d,%d,%d,%s\n", id, id ? node[3] : "", x, y, g, found ? "goal" : "expanded"
        reach(x + 1, y, id, g + 1)
        reach(x, y + 1, id, g + 1)
        reach(x - 1, y, id, g + 1)
        reach(x, y - 1, id, g + 1)
    }
}

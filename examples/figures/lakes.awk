# A map in the Moving AI format: open ground with some round lakes.
BEGIN {
    width = 200
    height = 150
    count = split("100,72,22 70,40,13 128,112,16 140,28,10 30,120,9 172,88,11", lakes)
    printf "type octile\nheight %d\nwidth %d\nmap\n", height, width
    for (y = 0; y < height; y++) {
        for (x = 0; x < width; x++) {
            square = "."
            for (i = 1; i <= count; i++) {
                split(lakes[i], lake, ",")
                if ((x - lake[1]) ^ 2 + (y - lake[2]) ^ 2 < lake[3] ^ 2) square = "W"
            }
            printf "%s", square
        }
        print ""
    }
}

# A map in the Moving AI format: open ground with some round lakes.
BEGIN {
    width = 200
    height = 150
    count = split("108,72,24 92,46,17 124,100,19 150,24,10 30,122,9 176,88,11 48,36,11", lakes)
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

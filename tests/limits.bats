# The limits that the manual states, and ordinary work, within 256 MiB of address space.
load common

setup() {
    common_setup
    skip_if_sanitized
    ulimit -v 262144
}

# repeated COUNT TEXT
repeated() {
    copies "$1" "$2" | tr -d '\n'
}

@test "the headline runs on Korf's first instance, however many cores there are" {
    ts-gen tiles "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" -o korf.tsb
    ts-solve --idastar --threads 256 korf.tsb | tee run.tsb | ts-fft | ts-smooth -n4 >spec.tsv
    same "57:276361932 32769" "$(ts-stat run.tsb | cells length,generated) $(wc -l <spec.tsv)"
}

@test "many problems are solved, however many cores there are" {
    ts-gen tiles --size 3x3 --count 300 | ts-solve --idastar --threads 256 | ts-stat >stat.tsv
    same 300 "$(count solved stat.tsv)"
}

@test "the greatest depth is taken, and the next refused" {
    same 16777215 "$(printf 'depth\n0\n16777215\n' | ts-import -q | ts-stat | cells max_depth)"
    refuses ":3: the depth is over 16777215" ts-import <(printf 'depth\n0\n16777216\n')
}

@test "the widest table is taken, and the next refused" {
    seq -s $'\t' -f 'c%g' 1024 >widest.tsv
    seq -s $'\t' 1024 >>widest.tsv
    ts-view widest.tsv | cmp widest.tsv
    sed 's/$/\tx/' widest.tsv >wider.tsv
    for tool in ts-view ts-smooth ts-plot; do
        refuses "wider.tsv:1: a table may have at most 1024 columns" "$tool" wider.tsv
    done
}

@test "the longest state is taken, and the next refused" {
    log() { printf 'depth,state\n0,%s\n' "$(repeated "$1" x)"; }
    same 1048575 "$(log 1048575 | ts-import | ts-view | tail -n 1 | tr -dc x | wc -c)"
    refuses ":2: " ts-import <(log 1048576)
}

@test "endless nesting is refused" {
    refuses "nested over 100 deep" ts-import <(printf '{"a":' && repeated 1000 '[')
    refuses "out of memory; ulimit allows only 256 MiB" ts-evaltree <(endless 'max(')
}

@test "a header that claims a huge problem is refused" {
    refuses 40000x40000 ts-gen grid --start 0,0 --goal 1,0 \
        --map <(printf 'type octile\nheight 40000\nwidth 40000\nmap\n..\n')
    refuses "past the limits" ts-gen graph --start 1 --goal 2 <(echo 'p sp 2000000000 2000000000')
    refuses "from 2 to 65535" ts-gen tsp <(printf 'TYPE: TSP\nDIMENSION: 2000000000\n')
}

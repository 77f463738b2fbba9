# For tests of figures: what a figure holds, read from its script or its SVG.
# shellcheck disable=SC2016 # gnuplot's data blocks start with a dollar

# block NAME [OPTION...]: the rows of the data blocks of that name in the figure's script.
block() {
    local name=$1
    shift
    ts-plot --script --format png "$@" |
        awk -v start="\$$name << EOD" '$0 == "EOD" { on = 0 } on && NF; $0 == start { on = 1 }'
}

# The texts of an SVG file, a line each, as an XML parser reads them.
texts() {
    python3 -c '
import sys, xml.etree.ElementTree as xml
for text in xml.parse(sys.stdin.buffer).iterfind(".//{*}text"):
    print("".join(text.itertext()).strip())'
}

# shows TEXT... <SVG
shows() {
    local text all
    all=$(texts)
    for text; do
        grep -qxF -- "$text" <<<"$all" || same "$text" "$all" || return
    done
}

svg() {
    ts-plot --format svg "$@"
}

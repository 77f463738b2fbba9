# From ts-stat's rows to the mean nodes generated and b* of each method at each solution length.
BEGIN { FS = OFS = "\t" }
NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    print "length", "algorithm", "heuristic", "generated", "bstar"
    next
}
{
    key = $column["length"] OFS $column["algorithm"] OFS $column["heuristic"]
    if (!runs[key]++) order[++count] = key
    generated[key] += $column["generated"]
    bstar[key] += $column["bstar"]
}
END {
    for (i = 1; i <= count; i++) {
        key = order[i]
        printf "%s\t%.0f\t%.2f\n", key, generated[key] / runs[key], bstar[key] / runs[key]
    }
}

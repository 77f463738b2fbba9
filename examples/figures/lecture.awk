# From ts-stat's rows to the mean nodes generated and b* of each method at each solution length.
BEGIN { FS = OFS = "\t" }
NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    print "length", "algorithm", "heuristic", "generated", "bstar", "method"
    next
}
{
    if ($column["outcome"] != "solved") {
        print "lecture.awk: " $column["run"] " is not solved, so the means would be too low" >"/dev/stderr"
        exit failed = 2
    }
    key = $column["length"] OFS $column["method"]
    row[key] = $column["length"] OFS $column["algorithm"] OFS $column["heuristic"]
    method[key] = $column["method"]
    if (!runs[key]++) order[++count] = key
    generated[key] += $column["generated"]
    bstar[key] += $column["bstar"]
}
END {
    if (failed) exit failed
    for (i = 1; i <= count; i++) {
        key = order[i]
        printf "%s\t%.0f\t%.2f\t%s\n", row[key], generated[key] / runs[key], bstar[key] / runs[key],
            method[key]
    }
}

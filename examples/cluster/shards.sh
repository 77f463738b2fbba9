#!/bin/bash
# The bookkeeping that both schedulers share. A shard is done when its table exists.
#
#   shards.sh missing FOLDER N     prepare the folder, and list the shards still to do
#   shards.sh run FOLDER N I       do shard I
#   shards.sh merge FOLDER N       write FOLDER/merged.tsv
set -euo pipefail

action=$1 folder=$2 count=$3
experiment=${EXPERIMENT:-$(dirname "$0")/experiment.sh}

die() {
    echo "shards.sh: $*" >&2
    exit 2
}

table() {
    echo "$folder/$1-of-$count.tsb"
}

[[ $count =~ ^[1-9][0-9]*$ ]] || die "the number of shards must be 1 or more, not '$count'"

case $action in
missing)
    mkdir -p "$folder"
    # Jobs run this copy, so that editing the original cannot mix two experiments.
    [ -e "$folder/experiment" ] || install -m 755 "$experiment" "$folder/experiment"
    cmp -s "$experiment" "$folder/experiment" ||
        die "$folder holds another experiment; use a new folder, or to keep its finished" \
            "shards, remove $folder/experiment"
    for ((shard = 1; shard <= count; shard++)); do
        [ -e "$(table "$shard")" ] || echo "$shard"
    done
    ;;
run)
    # An interrupted search can still yield a valid table, so only success earns the final name.
    "$folder/experiment" "$4/$count" "$(table "$4").part"
    mv "$(table "$4").part" "$(table "$4")"
    ;;
merge)
    tables=()
    for ((shard = 1; shard <= count; shard++)); do
        tables+=("$(table "$shard")")
    done
    ulimit -n "$(ulimit -H -n)"
    ts-merge --interleave -o "$folder/merged.tsv" "${tables[@]}"
    ;;
*)
    die "unknown action '$action'"
    ;;
esac

#!/bin/bash
# parallel.sh FOLDER N [OPTION...]: runs the shards still to do through GNU parallel, which gets
# the options, and then merges them all.
set -euo pipefail

usage="usage: parallel.sh FOLDER SHARDS [OPTION...]"
shards=$(realpath "$(dirname "$0")/shards.sh")
folder=$(realpath -m "${1:?$usage}") count=${2:?$usage}
shift 2

"$shards" missing "$folder" "$count" | parallel --quote "$@" "$shards" run "$folder" "$count" || {
    echo "parallel.sh: not every shard is done; the same command will do just the rest" >&2
    exit 2
}
"$shards" merge "$folder" "$count"

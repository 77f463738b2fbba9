#!/bin/bash
# slurm.sh FOLDER N [OPTION...]: submits the shards still to do as a job array, and a job that
# merges them all if every one succeeds. sbatch gets the options.
set -euo pipefail

usage="usage: slurm.sh FOLDER SHARDS [OPTION...]"
here=$(realpath "$(dirname "$0")")
folder=$(realpath -m "${1:?$usage}") count=${2:?$usage}
shift 2

# submit NAME ACTION OPTION...: prints the job's number.
submit() {
    sbatch --parsable --job-name="$1" --chdir="$folder" "${@:3}" \
        "$here/job.sbatch" "$here/shards.sh" "$2" "$folder" "$count" | cut -d ';' -f 1
}

missing=$("$here/shards.sh" missing "$folder" "$count" | paste -s -d ,)
after=()
if [ -n "$missing" ]; then
    array=$(submit ts-shard run --array="$missing" --output=shard-%a.log "$@")
    after=(--dependency="afterok:$array" --kill-on-invalid-dep=yes)
fi
merge=$(submit ts-merge merge --output=merge.log "${after[@]}" "$@")
echo "job $merge will write $folder/merged.tsv"

#!/bin/bash
# slurm.sh FOLDER N [OPTION...]: submits the shards still to do as job arrays, and a job that
# merges them all if every one succeeds. sbatch gets the options.
set -euo pipefail

usage="usage: slurm.sh FOLDER SHARDS [OPTION...]"
here=$(realpath "$(dirname "$0")")
folder=$(realpath -m "${1:?$usage}") count=${2:?$usage}
shift 2

# Slurm refuses a task whose number reaches MaxArraySize, which is 1001 unless the site says otherwise.
size=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
((${size:-0} > 1)) || { echo "slurm.sh: this Slurm allows no job arrays" >&2 && exit 2; }
size=$((size - 1))

# submit NAME ACTION BASE OPTION...: prints the job's number.
submit() {
    sbatch --parsable --job-name="$1" --chdir="$folder" "${@:4}" \
        "$here/job.sbatch" "$3" "$here/shards.sh" "$2" "$folder" "$count" | cut -d ';' -f 1
}

# Task T of the array with base B does shard B + T.
missing=$("$here/shards.sh" missing "$folder" "$count")
arrays=
for ((base = 0; base < count; base += size)); do
    tasks=$(awk -v base="$base" -v size="$size" '$1 > base && $1 <= base + size { print $1 - base }' \
        <<<"$missing" | paste -s -d ,)
    [ -z "$tasks" ] ||
        arrays+=:$(submit ts-shard run "$base" --array="$tasks" --output="shard-$base+%a.log" "$@")
done
after=()
[ -z "$arrays" ] || after=(--dependency="afterok$arrays" --kill-on-invalid-dep=yes)
merge=$(submit ts-merge merge 0 --output=merge.log "${after[@]}" "$@")
echo "job $merge will write $folder/merged.tsv"

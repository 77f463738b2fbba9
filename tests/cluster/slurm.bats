# Run by `make test-cluster`, inside with-slurm.sh.
load ../common
load ../cluster

await_jobs() {
    for _ in {1..240}; do
        [ -n "$(squeue --noheader)" ] || return 0
        sleep 0.5
    done
    squeue >&2
    return 1
}

@test "a Slurm job array resumes after a failed shard, and equals one machine" {
    write_flaky_experiment
    "$CLUSTER/slurm.sh" "my results" 4
    await_jobs
    [ ! -e "my results/merged.tsv" ]
    same "1/4 2/4 3/4 4/4" "$(sort started | xargs)"

    rm broken started
    "$CLUSTER/slurm.sh" "my results" 4 --time 5
    await_jobs
    same 3/4 "$(cat started)"
    same_as_one_machine "my results/merged.tsv"
}

load common
load cluster

@test "GNU parallel resumes after a failed shard, and equals one machine" {
    export PARALLEL_HOME=$PWD
    write_flaky_experiment
    run -2 "$CLUSTER/parallel.sh" "my results" 4 --jobs 2
    [ ! -e "my results/merged.tsv" ]
    same "1/4 2/4 3/4 4/4" "$(sort started | xargs)"

    rm broken started
    "$CLUSTER/parallel.sh" "my results" 4
    same 3/4 "$(cat started)"
    same_as_one_machine "my results/merged.tsv"

    "$CLUSTER/parallel.sh" "my results" 4
    same 3/4 "$(cat started)"
}

@test "an experiment need not be executable" {
    install -m 644 "$CLUSTER/experiment.sh" mine.sh
    EXPERIMENT=mine.sh "$CLUSTER/shards.sh" missing results 50
    "$CLUSTER/shards.sh" run results 50 7
    [ -s results/7-of-50.tsb ]
}

@test "a folder refuses another experiment" {
    "$CLUSTER/shards.sh" missing results 2
    write_flaky_experiment
    refuses "holds another experiment" "$CLUSTER/shards.sh" missing results 2
}

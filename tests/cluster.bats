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

@test "the Slurm form keeps each array within MaxArraySize" {
    # A stand-in for Slurm with room for tasks 0 to 2, which runs each job as it is submitted.
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'echo "MaxArraySize            = 3"' >bin/scontrol
    cat >bin/sbatch <<'EOF'
#!/bin/bash
set -e
tasks=none
for ((; ; )); do
    case $1 in
    --array=*) tasks=${1#*=} ;;
    --dependency=*) echo "${1#*=}" >dependency ;;
    --*) ;;
    *) break ;;
    esac
    shift
done
for task in ${tasks//,/ }; do
    [ "$task" = none ] || ((task < 3))
    SLURM_ARRAY_TASK_ID=${task#none} bash "$@"
done
echo "$tasks" >>submitted
wc -l <submitted
EOF
    chmod +x bin/*
    "$CLUSTER/shards.sh" missing results 5
    "$CLUSTER/shards.sh" run results 5 3
    PATH=$PWD/bin:$PATH "$CLUSTER/slurm.sh" results 5
    same "1,2 2 1 none" "$(xargs <submitted)"
    same afterok:1:2:3 "$(cat dependency)"
    same_as_one_machine results/merged.tsv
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

# An experiment for the cluster example that logs its shards, and fails on request.
CLUSTER=$ROOT/examples/cluster

# Shard 3 fails after writing a valid table for as long as the file "broken" exists.
write_flaky_experiment() {
    export EXPERIMENT=$PWD/flaky.sh
    cat >"$EXPERIMENT" <<EOF
#!/bin/bash
echo "\$1" >>"$PWD/started"
"$CLUSTER/experiment.sh" "\$@" || exit
[ "\$1" != 3/4 ] || [ ! -e "$PWD/broken" ]
EOF
    chmod +x "$EXPERIMENT"
    touch broken
}

# same_as_one_machine TABLE
same_as_one_machine() {
    "$CLUSTER/experiment.sh" 1/1 whole.tsb
    ts-view whole.tsb | cmp - "$1"
}

#!/bin/bash
# with-slurm.sh COMMAND...: runs it beside a private one-node Slurm. The daemons live in namespaces
# of their own, where loopback is the only network, and end when the command does.
set -euo pipefail

if [ $$ != 1 ]; then
    for program in slurmctld slurmd sbatch munged mungekey ip; do
        command -v "$program" >/dev/null && [ "$(id -u)" = 0 ] && continue
        echo "with-slurm.sh: needs root, and the packages slurm-wlm, munge and iproute2" >&2
        exit 2
    done
    exec unshare --net --uts --pid --mount-proc --fork --kill-child "$0" "$@"
fi

hostname localhost
ip link set lo up
# Slurm resolves no names on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"

mungekey --create --keyfile="$state/munge.key"
munged --socket="$state/munge.socket" --key-file="$state/munge.key" --pid-file="$state/munge.pid" \
    --log-file="$state/munge.log" --seed-file="$state/munge.seed"

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=localhost Default=YES
EOF
slurmctld
slurmd

for _ in {1..60}; do
    if [ "$(sinfo --noheader --format=%t)" = idle ]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail "$state"/*.log >&2
echo "with-slurm.sh: the node did not come up" >&2
exit 2

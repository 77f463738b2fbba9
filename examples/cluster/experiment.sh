#!/bin/bash
# experiment.sh I/N TABLE: one shard of the experiment. Put your own pipeline here.
set -euo pipefail

ts-gen tiles --size 3x3 --count 1000 --shard "$1" |
    ts-solve --idastar --threads 1 |
    ts-branch --pool --binary -o "$2"

#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
# Runs its arguments, followed in a job array by the task's number.
exec "$@" ${SLURM_ARRAY_TASK_ID:+"$SLURM_ARRAY_TASK_ID"}

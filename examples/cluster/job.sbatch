#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
# job.sbatch BASE COMMAND...: runs it, followed in a job array by BASE plus the task's number.
exec "${@:2}" ${SLURM_ARRAY_TASK_ID:+"$(($1 + SLURM_ARRAY_TASK_ID))"}

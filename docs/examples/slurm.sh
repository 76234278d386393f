#!/usr/bin/env bash
# Runs a job of any length in pieces that fit the time limit, and outlasts pre-emption and failed nodes.
# Usage: sbatch [--nodes=2 --ntasks-per-node=4 --gpus-per-node=4 --time=12:00:00] slurm.sh migrate job.toml
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
srun --cpus-per-task="$OMP_NUM_THREADS" --mpi=pmix lilliput "$@" --resume
status=$?

# Status 3: Slurm's warning stopped the job in good order, and it has more to do.
if ((status == 3)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit $status

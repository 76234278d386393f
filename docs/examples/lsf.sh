#!/usr/bin/env bash
# The same for LSF on AC922 nodes with four GPUs. Edit the last line, then: bsub < lsf.sh
#BSUB -nnodes 2
#BSUB -W 2:00
#BSUB -r
#BSUB -Q 3

# LSF puts the job back in the queue if a node fails (-r) or it ends with status 3 (-Q).
export OMP_NUM_THREADS=10
jsrun --rs_per_host 4 --tasks_per_rs 1 --cpu_per_rs 10 --gpu_per_rs 1 --bind rs --smpiargs=-gpu \
  lilliput migrate job.toml --resume --max-time 7000

#!/usr/bin/env bash
# Runs a tier as a Slurm job array, then merges the shards. The build and OUT must be on a shared file system.
# Usage: slurm.sh SHARDS OUT [OPTIONS OF fftcheck run]
# Ask for a GPU as your cluster does, such as: SBATCH_GRES=gpu:1 slurm.sh 8 results --tier full --exclusive
set -euo pipefail

fftcheck=${FFTCHECK:-$(realpath "$(dirname "$0")/../../build/bin/fftcheck")}
shards=$1
mkdir -p "$2"
out=$(realpath "$2")
shift 2

# --resume lets a requeued task go on where it stopped.
run=$(printf '%q ' "$fftcheck" run --resume "$@")
array=$(sbatch --parsable --job-name fftcheck --array "1-$shards" --cpus-per-task "${CPUS:-8}" --output "$out/shard-%a.log" \
  --wrap "$run --shard \$SLURM_ARRAY_TASK_ID/$shards --out $(printf %q "$out")/shard-\$SLURM_ARRAY_TASK_ID")

# After any ending, since a shard that finds a defect exits 1. merge refuses if one is missing.
status=0
env -u SBATCH_GRES sbatch --wait --job-name fftcheck-merge --dependency "afterany:${array%%;*}" --chdir "$out" \
  --output "$out/merge.log" --wrap "$(printf %q "$fftcheck") merge shard-*/ --out merged" || status=$?
cat "$out/merge.log"
exit "$status"

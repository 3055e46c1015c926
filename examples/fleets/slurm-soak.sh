#!/usr/bin/env bash
# Soaks every GPU of every node at once, then merges the reports into one table. The build and OUT must be on a shared
# file system. Usage: slurm-soak.sh NODES OUT [OPTIONS OF fftcheck soak]
# Ask for all of a node's GPUs as your cluster does, such as: SLURM_GRES=gpu:8 slurm-soak.sh 'gpu[01-16]' results --time 10m
set -euo pipefail
fftcheck=${FFTCHECK:-$(realpath "$(dirname "$0")/../../build/bin/fftcheck")}
mapfile -t nodes < <(scontrol show hostnames "$1")
mkdir -p "$2"
out=$(realpath "$2")
shift 2

# Each node is a job of its own, so that one which fails does not end the others.
for node in "${nodes[@]}"; do
  rm -f "$out/node-$node/soak.json" # An earlier soak must not stand for a node that does not start.
  srun --job-name fftcheck-soak --nodelist "$node" --nodes 1 --ntasks 1 --exclusive --output "$out/node-$node.log" \
    "$fftcheck" soak --device all --out "$out/node-$node" "$@" &
done
wait

"$fftcheck" merge "${nodes[@]/#/$out/node-}" --out "$out/merged"

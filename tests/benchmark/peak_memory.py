"""Runs a command and prints its peak memory, with its children's. Usage: peak_memory.py COMMAND...

Host memory is the sum of resident sets. GPU memory is the rise in the first GPU's use, so that GPU must be idle.
"""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
SAMPLE_SECONDS = 0.005


@dataclass
class Peaks:
    """In bytes. `together` is the peak of the sum, not the sum of the peaks."""

    status: int = 0
    parent: int = 0
    host: int = 0
    gpu: int = 0
    together: int = 0


def gpu_meter() -> Callable[[], int]:
    """Reads zero on a machine with no NVIDIA driver."""
    try:
        nvml = ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return lambda: 0
    device = ctypes.c_void_p()

    def used() -> int:
        total_free_used = (ctypes.c_ulonglong * 3)()
        if nvml.nvmlDeviceGetMemoryInfo(device, total_free_used) != 0:
            raise OSError("NVML cannot read the GPU's memory")
        return int(total_free_used[2])

    nvml.nvmlInit_v2()
    nvml.nvmlDeviceGetHandleByIndex_v2(0, ctypes.byref(device))
    before = used()
    return lambda: used() - before


def proc_text(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:  # it has ended
        return ""


def status_bytes(pid: int, key: str) -> int:
    lines = proc_text(pid, "status").splitlines()
    return sum(1024 * int(line.split()[1]) for line in lines if line.startswith(key))


def family(root: int) -> list[int]:
    """The process and its descendants. Not every kernel lists a process's children, so this asks for parents."""
    parents = {}
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        fields = proc_text(pid, "stat").rpartition(")")[2].split()
        parents[pid] = int(fields[1]) if fields else 0
    members = [root]
    for member in members:
        members += [pid for pid, parent in parents.items() if parent == member]
    return members


def measure(command: Sequence[str], quiet: bool = False) -> Peaks:
    gpu_used = gpu_meter()
    peaks = Peaks()
    output = subprocess.DEVNULL if quiet else None
    with subprocess.Popen(command, stdout=output, stderr=output) as process:
        while process.poll() is None:
            host = sum(status_bytes(pid, "VmRSS") for pid in family(process.pid))
            gpu = gpu_used()
            peaks.parent = max(peaks.parent, status_bytes(process.pid, "VmHWM"))
            peaks.host = max(peaks.host, host)
            peaks.gpu = max(peaks.gpu, gpu)
            peaks.together = max(peaks.together, host + gpu)
            time.sleep(SAMPLE_SECONDS)
    peaks.status = process.returncode
    return peaks


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    found = measure(sys.argv[1:])
    print(
        f"peak MiB: {found.together // MIB} together, {found.host // MIB} host, {found.gpu // MIB} GPU, "
        f"{found.parent // MIB} the command's own process"
    )
    sys.exit(found.status)

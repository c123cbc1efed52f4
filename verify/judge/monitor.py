"""Measure what a running program uses: time, memory and files.

Time and memory come from Linux's /proc, and elsewhere they read as nothing. The judge samples every
running program many times a second. psutil takes some twenty times as long for a sample, and gives
neither peak memory nor the size of the stack.
"""

from __future__ import annotations

import os
import re
import sys
import tempfile
import time
from errno import ENAMETOOLONG, ENOSPC
from pathlib import Path
from typing import NamedTuple

# ---- A process and its descendants

STATE, PARENT, TIMES = 0, 1, slice(11, 15)  # fields of /proc/PID/stat, after the name
LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")


def _read(path: str) -> str:
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read().decode("latin-1")
    except OSError:
        return ""


def _stat(path: int | str) -> list[str]:
    return _read(f"{path}/stat").rpartition(")")[2].split()


def _size(text: str, name: str) -> int:
    """Read a line such as `VmRSS: 12 kB`, and return the size in bytes."""
    found = re.search(rf"\n{name}:\s*(\d+) kB", text)
    return 1024 * int(found[1]) if found else 0


def _threads(pid: int) -> list[str]:
    try:
        return [f"{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def children(pid: int) -> list[int]:
    if LISTS_CHILDREN:
        return [
            int(child) for thread in _threads(pid) for child in _read(f"{thread}/children").split()
        ]
    everyone = filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ())
    return [int(other) for other in everyone if str(pid) in _stat(other)[PARENT : PARENT + 1]]


def descendants(pid: int) -> list[int]:
    """List all descendants, with parents before their children."""
    family = children(pid)
    for member in family:
        family += children(member)
    return family


def cpu_seconds(family: list[int]) -> float:
    ticks = sum(int(count) for pid in family for count in _stat(pid)[TIMES])
    return ticks / os.sysconf("SC_CLK_TCK")


def is_busy(family: list[int]) -> bool:
    """Say whether some thread runs, or waits only for a core or the disk."""
    stats = (_stat(thread) for pid in family for thread in _threads(pid))
    return any(stat and stat[STATE] in "RD" for stat in stats)


def peak_and_stack(pid: int) -> tuple[int, int]:
    """Return a process's peak resident memory and the size of its stack, in bytes."""
    status = _read(f"{pid}/status")
    return _size(status, "VmHWM"), _size(status, "VmStk")


def shared_memory(ancestor: int) -> int:
    """Return the descendants' resident bytes, with a shared page counted once. This is slow.

    A fork or an exit in mid-count shifts the shares, so the least of three counts is taken.
    """
    return min(
        sum(_size(_read(f"{pid}/smaps_rollup"), "Pss") for pid in descendants(ancestor))
        for _ in range(3)
    )


# ---- The files that a program writes

# With less room than this, a program's writing may already have failed.
LEAST_FREE_BYTES, LEAST_FREE_FILES = 256 << 10, 16

_last_seen_full = float("-inf")  # by any run, on the monotonic clock


class Watched(NamedTuple):
    """A folder in which a program may write, and the names that were there before it."""

    folder: Path
    earlier: frozenset[str]

    @classmethod
    def from_now(cls, folder: Path) -> Watched:
        return cls(folder, frozenset(os.listdir(folder)))

    def added(self, most_files: int) -> tuple[int, int]:
        """Count the new files and folders at any depth, and their bytes. Stop past `most_files`."""
        files, size, folders = 0, 0, [(str(self.folder), self.earlier)]
        for folder, earlier in folders:
            try:
                with os.scandir(folder) as entries:
                    for entry in (entry for entry in entries if entry.name not in earlier):
                        files += 1
                        if files > most_files:
                            return files, size
                        if entry.is_dir(follow_symlinks=False):
                            folders.append((entry.path, frozenset()))
                        else:
                            size += entry.stat(follow_symlinks=False).st_size
            except OSError as error:  # the program may remove a file at any moment
                if error.errno == ENAMETOOLONG:  # what lies deeper cannot be counted
                    return most_files + 1, size
        return files, size


def disk_was_full(since: float) -> bool:
    """Look at the scratch disk, and say whether any run has found it full since that time."""
    global _last_seen_full
    disk = os.statvfs(tempfile.gettempdir())
    blocks = disk.f_bavail if os.geteuid() else disk.f_bfree  # some are kept for the superuser
    no_bytes = disk.f_blocks and blocks * disk.f_frsize < LEAST_FREE_BYTES
    if no_bytes or (disk.f_files and disk.f_ffree < LEAST_FREE_FILES):
        _last_seen_full = time.monotonic()
    return _last_seen_full >= since


def disk_full_error() -> OSError:
    cause = f"no room is left in {tempfile.gettempdir()}: free some, or set TMPDIR"
    return OSError(ENOSPC, cause)

"""What Linux's /proc tells of a process and its descendants. Elsewhere it all reads as nothing."""

from __future__ import annotations

import ctypes
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

PR_SET_CHILD_SUBREAPER = 36


def _read(path: str) -> str:
    try:
        with open(f"/proc/{path}", encoding="latin-1") as file:
            return file.read()
    except OSError:
        return ""


def _threads(pid: int) -> list[str]:
    try:
        return [f"{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _children(pid: int) -> list[int]:
    if os.path.exists("/proc/thread-self/children"):
        return [
            int(each) for thread in _threads(pid) for each in _read(f"{thread}/children").split()
        ]
    everyone = filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ())
    return [int(each) for each in everyone if _stat(each)[1:2] == [str(pid)]]


def _stat(path: str) -> list[str]:
    """The fields after the name: the state, the parent, and so on."""
    return _read(f"{path}/stat").rpartition(")")[2].split()


def _family(pid: int) -> list[int]:
    family = [pid]
    for each in family:
        family += _children(each)
    return family


def memory(pid: int) -> int:
    """Bytes resident now in the whole family, or at its peak in one member if that is more."""
    statuses = "".join(_read(f"{each}/status") for each in _family(pid))
    now, peaks = (re.findall(rf"{name}:\s*(\d+)", statuses) for name in ("VmRSS", "VmHWM"))
    return 1024 * max([sum(map(int, now)), *map(int, peaks)])


def is_busy(pid: int) -> bool:
    return any(_stat(thread)[:1] == ["R"] for each in _family(pid) for thread in _threads(each))


@contextmanager
def no_orphans() -> Iterator[None]:
    """Adopt descendants that leave their process group, and kill them on the way out."""
    if sys.platform != "linux":
        yield
        return
    prctl, earlier = ctypes.CDLL(None).prctl, set(_children(os.getpid()))
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        while strays := set(_children(os.getpid())) - earlier:
            for pid in strays:
                try:
                    os.kill(pid, signal.SIGKILL)
                except OSError:
                    earlier.add(pid)  # gone already, or not ours to kill
                    continue
                with suppress(ChildProcessError):
                    os.waitpid(pid, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)

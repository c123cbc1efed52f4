"""A small process that starts programs for the judge, one at a time, and ends all they leave.

It is their parent in the judge's place. So it can set their stack and adopt their detached
children without changing the judge's own process, which may be somebody's notebook; and when the
judge goes, however abruptly, it still cleans up. It runs as a script, and imports little so as to
start quickly.

Its standard input is a socket. A request is one byte that carries three streams, and then the
marshalled command, folder, environment, stack size and greatest file size. The first reply is the
program's process id, or minus an errno. The second is its exit status, CPU seconds and peak memory.
Closing the socket ends the program and the warden.
"""

import marshal
import os
import select
import signal
import socket
import sys
from importlib import import_module

PR_SET_CHILD_SUBREAPER = 36


def serve() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    judge = socket.socket(fileno=0)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    requests = judge.makefile("rb")
    while streams := socket.recv_fds(judge, 1, 3)[1]:
        try:
            pid = _start(streams, *marshal.load(requests))
        except OSError as error:
            judge.sendall(marshal.dumps(-(error.errno or 1)))
            continue
        finally:
            for stream in streams:
                os.close(stream)
        run = ProgramRun(pid)
        try:
            judge.sendall(marshal.dumps(pid))
            while run.status is None:
                if judge.fileno() in select.select([judge.fileno(), woken], [], [])[0]:
                    break
                os.read(woken, 4096)
                run.reap(os.WNOHANG)
        finally:
            run.end_all()
        judge.sendall(marshal.dumps((run.status, run.seconds, run.peak)))


def _start(
    streams: list[int],
    command: list[bytes],
    folder: bytes,
    environment: dict[bytes, bytes],
    stack: int,
    file_size: int,
) -> int:
    import resource

    limits = {
        resource.RLIMIT_STACK: stack,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_CORE: 0,
    }
    for kind, wanted in limits.items():
        most = resource.getrlimit(kind)[1]
        allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(kind, (allowed, most))
    os.chdir(folder)
    os.putenv(b"PATH", environment.get(b"PATH", os.fsencode(os.defpath)))
    for stream in streams:
        os.set_inheritable(stream, False)
    return os.posix_spawnp(
        command[0],
        command,
        environment,
        file_actions=[
            (os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)
        ],
        setpgroup=0,
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # which Python ignores
    )


class ProgramRun:
    """A running program, and the time and memory that it and its descendants have used."""

    def __init__(self, pid: int) -> None:
        self.pid, self.seconds, self.peak = pid, 0.0, 0
        self.status: int | None = None

    def reap(self, options: int) -> bool:
        """Collect the children that have ended, and say whether any is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, options)
            except ChildProcessError:
                return False
            if not pid:
                return True
            options = os.WNOHANG
            self.seconds += usage.ru_utime + usage.ru_stime
            self.peak = max(self.peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
            if pid == self.pid:
                self.status = os.waitstatus_to_exitcode(status)

    def end_all(self) -> None:
        """Kill the program and all its descendants, including those that left its group."""
        _kill(-self.pid)
        while self.reap(os.WNOHANG):  # the children of a killed process become ours in turn
            left = import_module("monitor").children(os.getpid())
            if not [pid for pid in left or [self.pid] if _kill(pid)]:
                return
            self.reap(0)


def _kill(pid: int) -> bool:
    try:
        os.kill(pid, signal.SIGKILL)
    except OSError:  # gone already, or not ours to kill
        return False
    return True


if __name__ == "__main__":
    sys.path.append(os.path.dirname(__file__))
    serve()

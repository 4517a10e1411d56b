"""A worker that is another process: tasks go to its input, and their states come back."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from statwright import limits
from statwright.web.work.worker import JobState, perform, stopped

# A job is long once it has had this much processor time, which no other program's load changes.
SHORT_SECONDS = 3
_READY = b"."

# Starting costs more than most jobs do, so one process waits for the next. It ends with the server.
_idle: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


def _idle_or_new() -> subprocess.Popen[bytes]:
    with _lock:
        if _idle and (process := _idle.pop()).poll() is None:
            return process
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


class ProcessWorker:
    def __init__(self, task: bytes) -> None:
        self._state = JobState()
        self._why: str | None = None
        self._ended = threading.Event()
        self._process = _idle_or_new()
        threading.Thread(target=self._supervise, args=[task], daemon=True).start()

    def _supervise(self, task: bytes) -> None:
        late = f"That is past the limit of {limits.JOB_SECONDS} seconds. Ask for less at once."
        deadline = threading.Timer(limits.JOB_SECONDS, self.stop, [late])
        deadline.daemon = True
        deadline.start()
        is_ready = False
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                is_ready = self._follow(task)
        finally:
            deadline.cancel()
            self._end(is_ready)

    def _follow(self, task: bytes) -> bool:
        """Hand over the task and wait for it. Return whether the process will take another."""
        process = self._process
        assert process.stdin and process.stdout
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        while not self._state.is_done:
            self._state = pickle.load(process.stdout)
        return process.stdout.read(1) == _READY

    def _end(self, is_ready: bool) -> None:
        if not self._state.is_done:
            why = self._why or "The work stopped before it had an answer. Try less at once."
            self._state = stopped(why)
        with _lock:
            if is_ready and self._why is None and not _idle:
                _idle.append(self._process)
                self._ended.set()
                return
        with suppress(OSError), self._process:
            self._process.kill()
        self._ended.set()

    def wait(self, seconds: float | None) -> JobState:
        self._ended.wait(seconds)
        return self._state

    def stop(self, why: str) -> None:
        # Once this job has ended, the process may be doing another.
        with _lock:
            if not self._ended.is_set():
                self._why = why
                self._process.kill()
        self._ended.wait()


def _send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _give_way(long_at: float, done: threading.Event) -> None:
    """Leave the processor to the table once the task is long.

    Not from the start: on a busy machine, even a short one would then take ten times as long.
    """
    while not done.wait(0.1):
        if sys.platform != "win32" and time.process_time() >= long_at:
            # On Linux, os.nice would change this thread alone.
            os.setpriority(os.PRIO_PROCESS, os.getpid(), os.nice(0) + 10)
            return


def _do_tasks() -> None:
    """Do tasks until one is long, since its priority and its memory cannot be had back."""
    while True:
        task = pickle.load(sys.stdin.buffer)
        long_at, done = time.process_time() + SHORT_SECONDS, threading.Event()
        threading.Thread(target=_give_way, args=[long_at, done], daemon=True).start()
        perform(task, lambda state: _send(pickle.dumps(state)))
        done.set()
        if time.process_time() >= long_at:
            return
        _send(_READY)


if __name__ == "__main__":
    # Ctrl-C is for the server, which then stops this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Importing makes many objects and next to no garbage.
    gc.set_threshold(100_000)
    # These mean that the server has stopped, so there is nobody to report to.
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        _do_tasks()

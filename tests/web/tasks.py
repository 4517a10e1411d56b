"""Work for a job's process to do. It imports little, so that the process starts quickly."""

import os
import time

from statwright.errors import Refusal


def refuse():
    raise Refusal("Not that.")


def process_after(seconds):
    time.sleep(seconds)
    return os.getpid()


def priority_once_lowered():
    """Keep the processor busy until the process is made nicer, and return how nice it is."""
    first = os.nice(0)
    while os.nice(0) == first:
        sum(range(100_000))
    return os.nice(0)

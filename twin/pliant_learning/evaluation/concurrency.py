"""Running independent batches at once. Physics, networks and kernels all release the interpreter's lock."""

from collections.abc import Callable, Iterable
from multiprocessing.pool import ThreadPool
from operator import call


def run_concurrently[T](functions: Iterable[Callable[[], T]]) -> list[T]:
    """Return the results in order, running as many at once as there are cores. Ctrl-C does not wait for them."""
    with ThreadPool() as pool:
        return pool.map(call, functions, chunksize=1)

"""Settings for a process that is ours alone. A program that only imports the package gets none of them."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

#: More than a batch of ordinary reports holds, so that most are freed before a collection has to look at them.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def reduce_garbage_collection() -> None:
    """Exempt what is loaded so far from garbage collection, and collect less often.

    A CAS is thousands of small objects. By default they would set off many collections, which scan the models too.
    """
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Python would search all that was loaded later for garbage as it ends, which adds a tenth to a short run.
    atexit.register(gc.freeze)


@contextmanager
def loading() -> Iterator[None]:
    """No garbage is collected during the block, since nearly all that it loads is there to stay."""
    gc.disable()
    try:
        yield
    finally:
        reduce_garbage_collection()
        gc.enable()


def skip_pydantic_plugins() -> None:
    """They are for tracing, and pydantic reads the metadata of every installed package to find them."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def use_one_blas_thread() -> None:
    """Call before NumPy is imported. Its matrices here are small, and forked workers would each inherit all cores."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

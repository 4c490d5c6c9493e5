"""Savings for a process that is ours alone. A program that imports the package is spared them."""

import gc
import sys
from importlib import import_module

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def calm_the_collector() -> None:
    """A CAS or a model is thousands of small objects, and the collector would scan all that is loaded for each."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def import_nltk_quickly() -> None:
    """Where SciPy and scikit-learn are installed, NLTK spends seconds importing them, for parts that go unused."""
    hidden = [name for name in ("scipy", "sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("nltk")
    finally:
        for name in hidden:
            del sys.modules[name]

"""Annotations that are only offsets, made when something first asks cassis for them.

A document has hundreds of tokens. The steps read only their offsets, so a run that writes a table never makes them.
This depends on how cassis keeps a view's index, which is one reason why its version is pinned.
"""

import weakref
from typing import Any

from cassis import Cas
from lazy_object_proxy import Proxy

from cantemist_uima.core.spans import Offsets


class _Pending:
    """Calling it makes the annotations, and gives the view its own index of their type back."""

    def __init__(self, cas: Cas, type_name: str, offsets: list[Offsets]) -> None:
        self.offsets, self._type = offsets, cas.typesystem.get_type(type_name)
        # The view holds this. In a cycle, all its annotations would wait for the garbage collector.
        self._view = weakref.proxy(cas._current_view)
        self._index = self._view.type_index[self._type.name]
        # The ids are taken now, so a file does not depend on when the annotations were made.
        self._first_id = cas._xmi_id_generator._next_id
        cas._xmi_id_generator._next_id += len(offsets)

    def __call__(self) -> Any:
        self._index.update(
            self._type(begin=begin, end=end, sofa=self._view.sofa, xmiID=xmi_id)
            for xmi_id, (begin, end) in enumerate(self.offsets, self._first_id)
        )
        self._view.type_index[self._type.name] = self._index
        return self._index


def defer(cas: Cas, type_name: str, offsets: list[Offsets]) -> None:
    """Add an annotation for each of these offsets."""
    if cas.select(type_name):
        # Only an empty index is deferred, so that its offsets are all that it holds.
        _Pending(cas, type_name, offsets)()
    elif offsets:
        cas._current_view.type_index[type_name] = Proxy(_Pending(cas, type_name, offsets))


def stored_offsets(cas: Cas, type_name: str) -> list[Offsets]:
    """The offsets of a type's annotations and its subtypes', in no order. Deferred ones stay so."""
    offsets: list[Offsets] = []
    for subtype in cas.typesystem.get_type(type_name).descendants:
        index = cas._current_view.type_index[subtype.name]
        offsets += index.__factory__.offsets if type(index) is Proxy else [(item.begin, item.end) for item in index]
    return offsets

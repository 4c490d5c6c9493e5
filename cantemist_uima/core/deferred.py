"""Annotations that are made when something first asks cassis for their type.

A document has hundreds of tokens, scores and candidates. The steps read them as the rows that they were given as, so a
run that writes a table never makes them. This depends on how cassis keeps a view's index, which is one reason why its
version is pinned.
"""

import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from cassis import Cas
from lazy_object_proxy import Proxy

from cantemist_uima.core.spans import Offsets

Row = TypeVar("Row")


class _Group(NamedTuple):
    rows: Sequence[Any]
    features: Callable[[Any], Mapping[str, Any]]
    first_id: int


class _Pending:
    """Calling it makes the annotations, and gives the view its own index of their type back."""

    def __init__(self, cas: Cas, type_name: str) -> None:
        self.by_source: dict[str | None, _Group] = {}
        self._type = cas.typesystem.get_type(type_name)
        # The view holds this. In a cycle, all its annotations would wait for the garbage collector.
        self._view = weakref.proxy(cas._current_view)
        self._index = self._view.type_index[type_name]

    def __call__(self) -> Any:
        sofa = {"sofa": self._view.sofa} if self._type.get_feature("sofa") else {}
        self._index.update(
            self._type(**features(row), **sofa, xmiID=xmi_id)
            for rows, features, first_id in self.by_source.values()
            for xmi_id, row in enumerate(rows, first_id)
        )
        self._view.type_index[self._type.name] = self._index
        return self._index


def defer(
    cas: Cas,
    type_name: str,
    rows: Sequence[Row],
    features: Callable[[Row], Mapping[str, Any]],
    source: str | None = None,
) -> None:
    """Add an annotation with the `features` of each row. Nothing may change the rows afterwards."""
    if not rows:
        return
    # The ids are taken now, so a file does not depend on when the annotations were made.
    group = _Group(rows, features, cas._xmi_id_generator._next_id)
    cas._xmi_id_generator._next_id += len(rows)
    indexes = cas._current_view.type_index
    index = indexes[type_name]
    if type(index) is Proxy and source not in index.__factory__.by_source:
        index.__factory__.by_source[source] = group
        return
    # Only an empty index is deferred, so that its rows are all that it holds.
    is_empty, pending = not index, _Pending(cas, type_name)
    pending.by_source[source] = group
    indexes[type_name] = Proxy(pending) if is_empty else pending()


def deferred_rows(cas: Cas, type_name: str, source: str | None = None) -> Sequence[Any] | None:
    """The rows that `source` gave, or None if the type has annotations, which are then to be read instead."""
    indexes = cas._current_view.type_index
    index, subtypes = indexes[type_name], cas.typesystem.get_type(type_name)._children
    if subtypes and any(indexes[one.name] for subtype in subtypes.values() for one in subtype.descendants):
        return None
    if type(index) is not Proxy:
        return None if index else ()
    group = index.__factory__.by_source.get(source)
    return group.rows if group else ()


def stored_offsets(cas: Cas, type_name: str) -> Sequence[Offsets]:
    """The offsets of a type's annotations and its subtypes', in no order. Deferred ones stay so."""
    rows = deferred_rows(cas, type_name)
    return tuple([(item.begin, item.end) for item in cas.select(type_name)]) if rows is None else rows

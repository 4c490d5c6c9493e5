"""Cutting a tokenizer down to the subwords that some texts use."""

import json
from collections.abc import Collection, Mapping
from typing import Any

#: Latin, Greek, punctuation and mathematical signs. With these, any Spanish word still splits into known pieces.
_LETTERS_KEPT = (range(0x20, 0x250), range(0x370, 0x400), range(0x2000, 0x2300))
_WORD_MARKS = ("##", "▁")


def _is_letter(piece: str) -> bool:
    bare = piece.removeprefix(_WORD_MARKS[0]).removeprefix(_WORD_MARKS[1])
    return len(bare) <= 1 and all(any(ord(c) in kept for kept in _LETTERS_KEPT) for c in bare)


def pruned(description: str, used: Collection[int]) -> tuple[str, list[int]] | None:
    """The smaller tokenizer, and the old id of each of its subwords. None for BPE, whose merges need every piece.

    A word whose pieces are all kept splits as it did, both by longest match (WordPiece) and by best score (Unigram).
    """
    tokenizer = json.loads(description)
    model, added = tokenizer["model"], {token["id"] for token in tokenizer["added_tokens"]}
    if model["type"] == "Unigram":
        pieces = {index: piece for index, (piece, _) in enumerate(model["vocab"])}
    elif model["type"] == "WordPiece":
        pieces = {index: piece for piece, index in model["vocab"].items()}
    else:
        return None
    kept = sorted({*used, *added, *(index for index, piece in pieces.items() if _is_letter(piece))})
    new = {old: index for index, old in enumerate(kept)}
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][old] for old in kept if old in pieces]
        model["unk_id"] = new.get(model["unk_id"])
    else:
        model["vocab"] = {pieces[old]: new[old] for old in kept if old in pieces}
    for token in tokenizer["added_tokens"]:
        token["id"] = new[token["id"]]
    _renumber_frame(tokenizer["post_processor"], new)
    return json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), kept


def _renumber_frame(processor: dict[str, Any] | None, new: Mapping[int, int]) -> None:
    """The special subwords that open and close a window."""
    if processor:
        for token in processor.get("special_tokens", {}).values():
            token["ids"] = [new[old] for old in token["ids"]]
        for name in {"cls", "sep"} & processor.keys():
            processor[name][1] = new[processor[name][1]]
        for inner in processor.get("processors", ()):
            _renumber_frame(inner, new)

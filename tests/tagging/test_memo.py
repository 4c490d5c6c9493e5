from cantemist_uima.core import memo


def test_a_word_is_worked_out_once_until_the_cache_is_full(monkeypatch):
    monkeypatch.setattr(memo, "_WORDS_KEPT", 2)
    asked = []
    upper = memo.per_word(lambda word: asked.append(word) or word.upper())
    assert "".join(map(upper, "ababca")) == "ABABCA"
    assert "".join(asked) == "abca"

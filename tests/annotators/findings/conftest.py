import pytest

from cantemist_uima.core.cas import candidates, new_cas, set_language
from cantemist_uima.pipeline.registry import annotator_class


@pytest.fixture(scope="session")
def find():
    """`find(text, step, ...)` gives the spans of those steps, run alone after the tokenizer."""
    loaded = {}

    def run(text, *names, language="es"):
        set_language(cas := new_cas(text), language)
        for name in ("tokenizer", *names):
            if name not in loaded:
                kind = annotator_class(name)
                loaded[name] = kind(name, kind.params_class())
                loaded[name].load(None)
            loaded[name].process([cas])
        return [span for name in names for span in candidates(cas, name)]

    return run

import pytest

from cantemist_uima import Pipeline, mentions


@pytest.fixture(scope="session")
def registry():
    return Pipeline.load("registry")


@pytest.fixture(scope="session")
def found():
    """`found(text, label)` gives the mentions of one layer in a text that is read as English."""
    pipeline = Pipeline.load("registry", text_language="en")
    return lambda text, label="MORFOLOGIA_NEOPLASIA": mentions(pipeline(text), label)

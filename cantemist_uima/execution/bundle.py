"""Rebuilding the models that ship inside the package."""

from dataclasses import replace
from pathlib import Path

from cantemist_uima.annotators.tokenizer import PUNKT_FILE, Tokenizer, train_punkt
from cantemist_uima.core import vectors
from cantemist_uima.core.annotator import Params
from cantemist_uima.core.cas import new_cas, sentences
from cantemist_uima.core.files import write_text
from cantemist_uima.core.locations import BUNDLED_MODELS, corpus_folder
from cantemist_uima.core.progress import log
from cantemist_uima.execution.corpus import read_corpus, read_texts, read_words
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.export import export_pipeline
from cantemist_uima.pipeline.runtime import Plan
from cantemist_uima.pipeline.spec import PipelineSpec, read_spec
from cantemist_uima.pipeline.training import train_pipeline


def rebuild_bundle(work: Path) -> Path:
    """First without dev-set2, for a model that can be scored on it; then on from there with it.

    What `work` already holds is not trained again, so an interrupted rebuild resumes.
    """
    default = replace(read_spec("default"), reuse=None)
    texts = [*default.corpus, corpus_folder() / "background-set"]
    learn_from_plain_text(default.corpus, texts)

    _train(default, default.corpus, work / "first")
    export_pipeline(Plan(default, work / "first"), read_words(texts, ReadOptions()), work / "held-out")
    log.info("The model in %s has not seen dev-set2", work / "held-out")

    every_split = [*default.corpus, *default.dev]
    _train(default, every_split, work / "final", work / "first")
    words = read_words([*texts, *default.dev], ReadOptions())
    export_pipeline(Plan(default, work / "final"), words, BUNDLED_MODELS / "default")
    _train(replace(read_spec("regex"), reuse=None), every_split, BUNDLED_MODELS / "regex")
    return BUNDLED_MODELS


def learn_from_plain_text(corpus: list[Path], texts: list[Path]) -> None:
    """Punkt comes first, since everything else learns from its sentences."""
    write_text(BUNDLED_MODELS / PUNKT_FILE, train_punkt(read_texts(corpus, ReadOptions())))
    (tokenizer := Tokenizer("tokenizer", Params())).load(None)

    def split(text: str) -> list[list[str]]:
        tokenizer.process([cas := new_cas(text)])
        return [sentence.words for sentence in sentences(cas)]

    every = (words for text in read_texts(texts, ReadOptions()) for words in split(text))
    vectors.WordVectors.learn(every).save(vectors.FOLDER)


def _train(spec: PipelineSpec, corpus: list[Path], folder: Path, earlier: Path | None = None) -> None:
    train_pipeline(spec, read_corpus(corpus, ReadOptions()), [], folder, keep_current=True, earlier=earlier)

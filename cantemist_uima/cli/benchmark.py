"""`benchmark`."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import Reading
from cantemist_uima.core.errors import CantemistError, suggest

app = Typer(
    help="Measure speed, the cost of capitals and missing accents, and the context's scopes.", no_args_is_help=True
)
Reports = Annotated[Path, Argument(metavar="REPORTS", help="A folder of .txt files.")]
Release = Annotated[
    str | None, Option(metavar="COMMAND", help="Another release's cantemist-uima, to time beside this one.")
]
Rounds = Annotated[int, Option(min=1, help="Runs of each, of which the median counts.")]


@app.command()
def speed(
    reports: Reports,
    only: Annotated[
        list[str] | None, Option(metavar="PART", help="length, workers, memory, bert, regex or steps.")
    ] = None,
) -> None:
    """Print every speed and memory ratio. The part `bert` downloads mBERT if it is not in the cache."""
    with opt.reported():
        from cantemist_uima.evaluation.benchmarks.parts import measure

        for line in measure(reports, only or ()):
            print(line, flush=True)


@app.command()
def ratios(
    reports: Annotated[Path, Argument(metavar="REPORTS", help="Spanish reports: a folder or a table.")],
    release: Release = None,
    english: Annotated[
        Path | None, Option(metavar="REPORTS", help="English ones, of which as many characters are timed.")
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="PART", help="registry, mentions, start-up or languages.")] = None,
    rounds: Rounds = 3,
) -> None:
    """Time registry, default, fast and one report beside another release, and English beside Spanish."""
    with opt.reported(), tempfile.TemporaryDirectory() as scratch:
        from cantemist_uima.corpus.reading import read_texts
        from cantemist_uima.evaluation.benchmarks.processes import processor
        from cantemist_uima.evaluation.benchmarks.ratios import Ratios
        from cantemist_uima.execution.engines import usable_cores
        from cantemist_uima.formats.options import ReadOptions

        texts = list(read_texts([reports], ReadOptions()))
        if not texts:
            raise CantemistError(f"{reports}: it holds no report.")
        english_texts = list(read_texts([english], ReadOptions())) if english else []
        print(f"{len(texts)} reports, {sum(map(len, texts)):,} characters; {usable_cores()} cores of {processor()}")
        for line in Ratios(texts, english_texts, release, Path(scratch), rounds).measure(only or ()):
            print(line, flush=True)


@app.command()
@with_option_groups
def cases(
    *,
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Documents to fill the file with copies of.")],
    documents: Annotated[int, Option(min=1, help="How many the registry file holds.")] = 100_000,
    added: Annotated[int, Option(min=1, help="How many more are then added.")] = 1000,
    reading: Reading,
) -> None:
    """Time a large registry file: its worklist, a search, a case, and adding to it beside `run`."""
    with opt.reported(quiet=True), tempfile.TemporaryDirectory() as scratch:
        from cantemist_uima.evaluation.benchmarks.registry_file import measure

        for line in measure(inputs, reading.for_annotating(), documents, added, Path(scratch)):
            print(line, flush=True)


@app.command()
def compare(
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="Annotated reports, such as dev-set2.")],
    model: Annotated[Path | None, Option(metavar="DIR", help="A model that has not seen them, to score.")] = None,
    work: Annotated[Path, Option(metavar="DIR", help="Keeps spaCy's trained model.")] = Path("models/benchmark"),
    release: Release = None,
    without: Annotated[list[str] | None, Option(metavar="PEER", help="spacy or mbert. Repeatable.")] = None,
    rounds: Rounds = 3,
    chart: Annotated[Path | None, Option(metavar="FILE", help="Draw F1 against speed, as .png or .svg.")] = None,
) -> None:
    """Time whole processes beside spaCy's NER and mBERT, on one core and on all.

    spaCy is trained on default's corpus the first time, and mBERT is downloaded if it is not in the cache.
    """
    with opt.reported(), tempfile.TemporaryDirectory() as scratch:
        from cantemist_uima.cli.tables import print_table
        from cantemist_uima.core.cas import text_of
        from cantemist_uima.core.mentions import gold_spans
        from cantemist_uima.corpus.reading import annotated_documents
        from cantemist_uima.evaluation.benchmarks.comparison import HEADINGS, PEERS, Comparison, table_rows
        from cantemist_uima.evaluation.benchmarks.processes import processor
        from cantemist_uima.execution.engines import usable_cores
        from cantemist_uima.formats.options import ReadOptions
        from cantemist_uima.pipeline.spec import read_spec

        left_out = {name.lower() for name in without or ()}
        for name in left_out.difference(PEERS):
            raise CantemistError(f"--without {name}: there is no such peer. {suggest(name, PEERS)}")
        reports = [(text_of(cas), gold_spans(cas)) for _, cas in annotated_documents(gold, ReadOptions())]
        if not reports:
            raise CantemistError(f"No annotated report found in {', '.join(map(str, gold))}.")
        texts, spans = zip(*reports, strict=True)
        comparison = Comparison(texts, spans, work, Path(scratch), rounds)
        entrants = [
            *(comparison.spacy(read_spec("default").corpus) if "spacy" not in left_out else ()),
            *(comparison.mbert() if "mbert" not in left_out else ()),
            *(comparison.other_release(release, ("default", "fast")) if release else ()),
            *comparison.ours(("default", "fast", "registry"), model),
        ]
        caption = f"{len(texts)} reports, {sum(map(len, texts)):,} characters; {usable_cores()} cores of {processor()}"
        print(caption)
        print_table(HEADINGS, table_rows(entrants))
        print(f"default on one report: {comparison.one_report().seconds:.2f} s")
        if chart:
            from cantemist_uima.evaluation.benchmarks.chart import draw

            draw(entrants, len(texts), caption, chart)


@app.command()
def spelling(
    pipeline: opt.PipelineName,
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="Annotated files or folders.")],
    model: opt.Model = None,
) -> None:
    """Score a pipeline on documents as written, in capitals and without accents."""
    with opt.reported():
        from cantemist_uima.corpus.reading import read_corpus
        from cantemist_uima.evaluation.spelling import score_spellings
        from cantemist_uima.formats.options import ReadOptions
        from cantemist_uima.pipeline.runtime import Pipeline

        for name, score in score_spellings(Pipeline.load(pipeline, model=model), read_corpus(gold, ReadOptions())):
            print(f"{name}: precision / recall / F1 {score}", flush=True)


@app.command()
def scopes(
    samples: Annotated[list[Path], Argument(metavar="SAMPLE...", help="Folders of the NUBes corpus.")],
) -> None:
    """Score the context annotator's scopes, word by word."""
    with opt.reported():
        from cantemist_uima.evaluation.scopes import score_scopes

        for kind, score in score_scopes(samples).items():
            print(f"{kind}: precision / recall / F1 {score}, of {score.gold} words")

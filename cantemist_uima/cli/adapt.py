"""`adapt`."""

import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import CorpusReading
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.privacy import as_private_as, with_contents
from cantemist_uima.core.progress import log


@with_option_groups
def adapt(
    *,
    pipeline: opt.PipelineName,
    corrected: Annotated[list[Path], Argument(metavar="CORRECTED...", help="Files or folders that a person reviewed.")],
    model: Annotated[Path, Option(metavar="DIR", help="The folder for the adapted model. It may hold one already.")],
    base: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Adapt a copy of this model, not the pipeline's own.")
    ] = None,
    settings: opt.Settings = None,
    reading: CorpusReading,
) -> None:
    """Learn local terms, abbreviations, codes and unwanted wordings from a few corrected notes."""
    with opt.reported():
        from cantemist_uima.annotators.adapted.rules import ADD, CODE, DROP, read_rules
        from cantemist_uima.corpus.reading import read_corpus
        from cantemist_uima.pipeline import adaptation, store
        from cantemist_uima.pipeline.spec import parse_settings, read_spec

        spec = read_spec(pipeline, parse_settings(settings or ()))
        if base and store.is_model(model) and base.resolve() != model.resolve():
            raise CantemistError(f"{model} already holds a model. Leave out --from to add to it, or name a new folder.")
        documents = read_corpus(corrected, replace(reading.options(), reviewed=True))
        with as_private_as(with_contents(corrected), model):
            adaptation.adapt(spec, documents, model, base)
        counts = Counter(rule.action for rule in read_rules(model / store.RULES))
        log.info("Documents read: %d", len(documents))
        log.info("Terms to add: %d. To recode: %d. To drop: %d", counts[ADD], counts[CODE], counts[DROP])
        log.info("Read or edit %s. It also lists what was not learnt. To use it:", model / store.RULES)
        log.info("  %s", shlex.join(["cantemist-uima", "run", pipeline, "INPUT", "--model", str(model)]))

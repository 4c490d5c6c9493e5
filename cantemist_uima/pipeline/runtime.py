"""A loaded pipeline, as Python programs use it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from cassis import Cas

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runner import Runner
from cantemist_uima.pipeline.sources import Source, read_sources, table_options
from cantemist_uima.pipeline.spec import read_spec
from cantemist_uima.pipeline.stand_in import plan_or_stand_in

if TYPE_CHECKING:
    from cantemist_uima.pipeline.tables import Table

BATCH_SIZE = 16
Per = Literal["mention", "document", "tumour"]
#: A text, a CAS or a row as a dictionary; an iterable of these; or a pandas Series or DataFrame.
Documents: TypeAlias = str | Cas | Iterable[Any]


class Pipeline:
    """Annotators in order. Make one with `Pipeline.load`, and use it from one thread at a time.

    Call it with a text to get a CAS. `pipe` does that for many, and `rows` and `frame` give tables.
    """

    def __init__(self, plan: Plan, text_language: str | None = None) -> None:
        self._runner = Runner(plan, text_language)

    @classmethod
    def load(
        cls,
        pipeline: str | Path,
        *,
        model: str | Path | None = None,
        settings: Mapping[str, Any] | None = None,
        only: Collection[str] = (),
        text_language: str | None = None,
    ) -> "Pipeline":
        """Read a pipeline and load its models. A YAML file that names Python code runs that code.

        Args:
            pipeline: A YAML file, or a shipped pipeline's name, such as `default` or `registry`.
            model: A folder that `train` or `adapt` wrote. Unset, it is the pipeline's own model or its bundled
                one, or else the stand-in that the YAML declares, which is logged as a warning.
            settings: Values for `STEP.PARAM`, as `--set` gives them.
            only: Run only these steps.
            text_language: `es` or `en`. Unset, each document's language is identified.

        Raises:
            CantemistError: The YAML, a setting or the model is at fault. The message says how.
        """
        names = [only] if isinstance(only, str) else only
        plan = plan_or_stand_in(read_spec(pipeline, settings), Path(model) if model else None, names)
        return cls(plan, text_language)

    def __call__(self, document: str | Cas, reviewed: bool = False) -> Cas:
        """Annotate one document.

        Args:
            document: A text, or a CAS, which is annotated in place.
            reviewed: The CAS's mentions are final. Only the codes and statuses that are empty are filled in.

        Returns:
            A dkpro-cassis `Cas`. `mentions(cas)` lists its findings, and a notebook shows it highlighted.
        """
        return next(self.pipe([document], reviewed))

    def pipe(
        self, documents: Documents, reviewed: bool = False, *, text_column: str | Sequence[str] | None = None
    ) -> Iterator[Cas]:
        """Annotate a stream of documents, a batch at a time.

        Args:
            documents: Texts, CASes or rows as dictionaries, or a pandas Series or DataFrame.
            reviewed: The mentions of the CASes are final.
            text_column: The column of texts, or several to join in order. Unset, it is `text` or `texto`.

        Yields:
            A CAS for each document, in order. A missing text, such as None or NaN, gives an empty one.
        """
        return (source.cas for source in self._annotated(documents, table_options(text_column, reviewed)))

    def unread_language(self, cas: Cas) -> str | None:
        """The ISO 639 code of a language in an annotated document that this pipeline did not read, if there is one."""
        return self._runner.unread_language(cas)

    def rows(
        self,
        documents: Documents,
        per: Per = "mention",
        *,
        text_column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        patient_column: str | None = None,
        date_column: str | None = None,
        sex_column: str | None = None,
        birth_date_column: str | None = None,
        date_order: str | None = None,
        markup: str | None = None,
        language: str = "en",
        reviewed: bool = False,
        tnm_edition: int = 8,
    ) -> list[dict[str, Any]]:
        """Annotate documents, and give the rows that `run` would write to a table.

        Args:
            documents: One text, or whatever `pipe` takes.
            per: A row for each `mention`, each `document`, or each `tumour` of each patient.
            text_column: The column of texts, or several to join in order. Unset, it is `text` or `texto`.
            id_column: The column that names each document. Unset, it is `id`, `document` or `documento`;
                without one, a document is named by its index label, or by its place from 0.
            patient_column: The column of patients' ids. Unset, it is an obvious one, such as `nhc`.
            date_column: The column of dates. Unset, it is an obvious one, such as `fecha`.
            sex_column: The column of sexes. Unset, it is an obvious one, such as `sexo`.
            birth_date_column: The column of dates of birth. Unset, it is an obvious one, such as `dob`.
            date_order: `dmy` or `mdy`. Unset, it is judged by all the dates.
            markup: `none` keeps HTML, RTF and escaped line breaks in the cells as text.
            language: Of a tumour's `review`: `en` or `es`.
            reviewed: The mentions of the CASes are final.
            tnm_edition: The edition of UICC's TNM, 7 or 8, by which a tumour's T, N, M and stage are derived.

        Returns:
            Dictionaries, with None for what is unknown. The input's other columns come last in each.
        """
        options = table_options(
            text_column,
            reviewed,
            id_column=id_column,
            patient_column=patient_column,
            date_column=date_column,
            sex_column=sex_column,
            birth_date_column=birth_date_column,
            date_order=date_order,
            markup=markup,
        )
        return self._table(documents, per, options, language, tnm_edition).rows

    def frame(
        self,
        documents: Documents,
        per: Per = "mention",
        *,
        text_column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        patient_column: str | None = None,
        date_column: str | None = None,
        sex_column: str | None = None,
        birth_date_column: str | None = None,
        date_order: str | None = None,
        markup: str | None = None,
        language: str = "en",
        reviewed: bool = False,
        tnm_edition: int = 8,
    ) -> Any:
        """The result of `rows`, which takes the same arguments, as a `pandas.DataFrame`. It needs pandas.

        The frame has its columns even if it has no rows, and flags and whole numbers have nullable types.
        """
        try:
            import pandas
        except ModuleNotFoundError as error:
            raise CantemistError("`frame` needs pandas: pip install pandas. `rows` does without it.") from error

        options = table_options(
            text_column,
            reviewed,
            id_column=id_column,
            patient_column=patient_column,
            date_column=date_column,
            sex_column=sex_column,
            birth_date_column=birth_date_column,
            date_order=date_order,
            markup=markup,
        )
        table = self._table(documents, per, options, language, tnm_edition)
        types = {bool: "boolean", int: "Int64", float: "float64"}
        frame = pandas.DataFrame(table.rows, columns=list(table.columns))
        return frame.astype({name: types[kind] for name, kind in table.columns.items() if kind in types})

    def _table(self, documents: Documents, per: str, options: ReadOptions, language: str, edition: int) -> "Table":
        from cantemist_uima.pipeline.tables import table_of

        if per == "tumour" and not any(TUMOUR in step.writes for step in self._runner.steps):
            raise CantemistError("Rows for tumours need a pipeline that links them, such as registry.")
        # A table is judged whole, so its rows must be at hand.
        documents = list(documents) if isinstance(documents, Iterator) else documents
        return table_of(self._annotated(documents, options), per, language, self._runner.declarations, edition)

    def _annotated(self, documents: Documents, options: ReadOptions) -> Iterator[Source]:
        stream = read_sources(documents, options)
        while batch := list(islice(stream, BATCH_SIZE)):
            self._runner.run([source.cas for source in batch], options.reviewed)
            yield from batch

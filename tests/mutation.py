"""Lists the linker's conditions that no patient of registry/records/ or registry/wordings/ needs.

Each operand of `and` and each filter is in turn made true, and each operand of `or` and each `if` false. All the
mutants live in one process, and each runs only on the patients for whom it would change a condition.

Three always remain: two in reading/report.py choose a quicker way to the same words, and one in ranking/weights.py is
asked once for a language, before any mutant runs.
"""

import argparse
import ast
import builtins
import gc
import signal
import sys
from fnmatch import fnmatch
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

#: The first links one document's findings. The others say which tumours of a patient's documents are one.
LINKER = ("records.linking.", "records.primaries", "records.attaching", "oncology.identity", "oncology.diagnosis")
#: It keeps tumours in the CAS, which test_stored_records.py tests.
SPARED = "records.linking.structures"
#: A mutant that takes longer than this on one patient is in an endless loop.
SECONDS = 5
conditions, reached, active = [], set(), [None]


class Condition(NamedTuple):
    module: str
    function: str
    forced: bool
    source: str
    line: int

    @property
    def name(self):
        """It stays the same when the code above it changes."""
        return f"{self.module} {self.function}: {self.source} -> {self.forced}"


def condition(number, forced, value):
    if bool(value) != forced:
        if active[0] == number:
            return forced
        reached.add(number)
    return value


class Wrapper(ast.NodeTransformer):
    def __init__(self, module):
        self.module, self.function = module, ""

    def visit_FunctionDef(self, node):
        outer, self.function = self.function, node.name
        self.generic_visit(node)
        self.function = outer
        return node

    def wrap(self, node, forced):
        if isinstance(node, ast.Constant):  # The default in `code or ""` is no condition.
            return node
        conditions.append(Condition(self.module, self.function, forced, ast.unparse(node), node.lineno))
        arguments = [ast.Constant(len(conditions) - 1), ast.Constant(forced), self.visit(node)]
        return ast.copy_location(ast.Call(ast.Name("_condition", ast.Load()), arguments, []), node)

    def visit_BoolOp(self, node):
        node.values = [self.wrap(value, isinstance(node.op, ast.And)) for value in node.values]
        return node

    def visit_If(self, node):
        test, node.test = node.test, ast.Constant(True)
        self.generic_visit(node)
        node.test = self.visit(test) if isinstance(test, ast.BoolOp) else self.wrap(test, False)
        return node

    visit_IfExp = visit_If

    def visit_comprehension(self, node):
        node.iter = self.visit(node.iter)
        node.ifs = [self.visit(test) if isinstance(test, ast.BoolOp) else self.wrap(test, True) for test in node.ifs]
        return node


def mutate(patterns):
    """The linker's modules that fit a pattern get their mutants as they are imported."""
    get_code = SourceFileLoader.get_code

    def mutated_code(loader, name):
        module = name.removeprefix("cantemist_uima.")
        if not module.startswith(LINKER) or module == SPARED or not any(fnmatch(module, f"*{one}") for one in patterns):
            return get_code(loader, name)
        tree = Wrapper(module).visit(ast.parse(loader.get_source(name)))
        return compile(ast.fix_missing_locations(tree), loader.path, "exec")

    builtins._condition, SourceFileLoader.get_code = condition, mutated_code
    signal.signal(signal.SIGVTALRM, time_out)


def time_out(*_):
    raise TimeoutError


class Trial:
    """One patient, with the conditions that a mutant could change for them."""

    def __init__(self, patient, cases):
        self.patient, self._cases, self._link, self._merge = patient, cases, patient.link, patient.merge
        reached.clear()
        self._summaries = self._link(cases)
        self._in_linking = set(reached)
        reached.clear()
        self.records = self._merge(self._summaries)
        self._in_merging = set(reached)
        self.reaches = self._in_linking | self._in_merging

    def mutated_records(self, number):
        """None if the mutant crashes."""
        active[0] = number
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        try:
            summaries = self._link(self._cases) if number in self._in_linking else self._summaries
            is_same = summaries == self._summaries and number not in self._in_merging
            return self.records if is_same else self._merge(summaries)
        except Exception:
            return None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            active[0] = None

    def needs(self, number):
        if number not in self.reaches:
            return False
        records = self.mutated_records(number)
        try:
            return records is None or (records is not self.records and not self.patient.fits(records))
        except KeyError:  # The mutant left a record without its site or its histology.
            return True


def trials_of(patients):
    from case_tables import annotate

    from cantemist_uima import Pipeline

    gc.set_threshold(200_000)
    annotated = annotate(Pipeline.load("registry"), patients)
    gc.freeze()
    return [Trial(patient, annotated[patient.name]) for patient in patients]


def survivors(tables, among):
    """The number of each condition that no patient needs."""
    from case_tables import read_patients
    from wording_tables import WORDINGS, read_wordings

    patients = [*read_patients(), *(patient for path in WORDINGS for patient in read_wordings(path))]
    trials = trials_of([patient for patient in patients if fnmatch(patient.name, f"{tables}:*")])
    for trial in [trial for trial in trials if not trial.patient.fits(trial.records)]:
        print(f"{trial.patient.name} fails with no mutant, and is left out", file=sys.stderr)
        trials.remove(trial)
    for number, one in enumerate(conditions):
        if among is None or one.name in among:
            needing = next((trial for trial in trials if trial.needs(number)), None)
            if needing:
                # The next condition is often needed by the same patient.
                trials.insert(0, trials.pop(trials.index(needing)))
            else:
                yield number


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=["*"], help="ends of modules' names: spread 'reading.*'")
    parser.add_argument("--tables", default="*", help="use only these tables, such as 'english*'")
    parser.add_argument("--among", type=Path, help="try only the conditions that an earlier run listed")
    options = parser.parse_args()
    among = options.among and {line.partition("  # ")[0] for line in options.among.read_text("utf-8").splitlines()}
    mutate(options.modules)
    count = 0
    for number in survivors(options.tables, among):
        count += 1
        print(f"{conditions[number].name}  # line {conditions[number].line}", flush=True)
    print(f"{len(conditions)} conditions, of which no patient needs {count}")


if __name__ == "__main__":
    main()

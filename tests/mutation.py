"""Lists the linker's conditions that no patient of registry/records/ needs: `python tests/mutation.py [MODULE...]`.

Each operand of `and` and each filter is in turn made true, and each operand of `or` and each `if` false. All the
mutants live in one process, and each runs only on the patients for whom it would change a condition.
"""

import ast
import builtins
import sys
from importlib.machinery import SourceFileLoader

MUTATED = ("cantemist_uima.records.linking.", "cantemist_uima.records.primaries", "cantemist_uima.oncology.diagnosis")
#: These store tumours and assign stages and markers, which the tables do not list.
SPARED = ("structures", "values", "observations", "parts", "statements")
conditions, reached, active = [], set(), [None]


def condition(number, forced, value):
    if bool(value) != forced:
        if active[0] == number:
            return forced
        reached.add(number)
    return value


class Wrapper(ast.NodeTransformer):
    def __init__(self, module):
        self.module = module

    def wrap(self, node, forced):
        conditions.append(f"{self.module}:{node.lineno} {forced} {ast.unparse(node)}")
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


def mutated_code(loader, name, get_code=SourceFileLoader.get_code):
    if not name.startswith(MUTATED) or name.endswith(SPARED):
        return get_code(loader, name)
    tree = Wrapper(name.rpartition(".")[2]).visit(ast.parse(loader.get_source(name)))
    return compile(ast.fix_missing_locations(tree), loader.path, "exec")


def main(modules):
    builtins._condition, SourceFileLoader.get_code = condition, mutated_code
    from case_tables import annotate, fits, linked_records, linked_summaries, read_patients

    from cantemist_uima import Pipeline

    patients = list(read_patients())
    annotated, reaches = annotate(Pipeline.load("registry"), patients), {}

    def passes(patient):
        cases = annotated[patient.name]
        try:
            # Merging takes most of the time, and is only needed if something has changed.
            is_unchanged = is_of_one_document() and linked_summaries(cases) == summaries[patient.name]
            return is_unchanged or fits(patient, linked_records(cases))
        except Exception:
            return False

    def is_of_one_document():
        return not conditions[active[0]].startswith(("primaries", "diagnosis"))

    summaries = {name: linked_summaries(cases) for name, cases in annotated.items()}
    for patient in patients:
        reached.clear()
        reaches[patient.name] = set(reached) if fits(patient, linked_records(annotated[patient.name])) else set()
    chosen = [number for number, text in enumerate(conditions) if text.startswith(modules or "")]
    survivors = 0
    for active[0] in chosen:
        if all(passes(patient) for patient in patients if active[0] in reaches[patient.name]):
            survivors += 1
            print(conditions[active[0]], flush=True)
    print(f"{len(chosen) - survivors} of {len(chosen)} conditions are needed")


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))

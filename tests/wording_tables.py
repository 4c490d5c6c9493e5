"""Reads registry/wordings/: the values of records, from many wordings of the same facts. Model-labelled.

A line is `expected | documents`, oldest first and parted by `||`. `column=a,b` allows either value, and `column=` wants
none. A number is how many cases the patient has, 1 unless given; one of them must have all the values. `unaccepted` is
no case, or a flagged one. A line `@ text` opens the first document of the lines below it. As in any table's cell, `\\n`
is a line break.
"""

from case_tables import TABLES, Patient, written

from cantemist_uima.formats.tables.tumours import tumour_row

WORDINGS = sorted(TABLES.glob("wordings/*.txt"))


class Wording(Patient):
    def fits(self, records):
        return self.fits_rows([tumour_row(record) for record in records if record.reportable])

    def fits_rows(self, cases):
        if self.expected == "unaccepted":
            return all(case["review"] for case in cases)
        items = self.expected.split()
        count = next((int(item) for item in items if item.isdigit()), 1)
        wanted = dict(item.lower().split("=") for item in items if "=" in item)
        right = (all(written(case[name]) in values.split(",") for name, values in wanted.items()) for case in cases)
        return len(cases) == count and (not cases or any(right))


def read_wordings(path):
    opening = ""
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("@"):
            opening = line[2:] + " " * line.endswith("||")
        elif line and not line.startswith("#"):
            expected, _, documents = line.partition(" | ")
            dated = [(f"2025-{month:02}-15", text) for month, text in enumerate((opening + documents).split(" || "), 1)]
            yield Wording(f"wordings/{path.stem}:{number}", expected, dated)

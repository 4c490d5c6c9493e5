"""Writes the stored sample of a new version of the registry file: python tests/stored_registry.py NEW_FOLDER"""

import gzip
import os
import shutil
import sys
import tempfile
from pathlib import Path

from registries import BENIGN, BREAST, COLON, LUNG, MELANOMA, NOTHING, RIGHT_BREAST, add, document, edited, exported

from cantemist_uima.cases import Registry, Status


def fill(registry):
    """With every kind of decision."""
    ana = registry.editor("ana")
    texts = [("007", BREAST), ("007", RIGHT_BREAST), ("8", COLON), ("8", LUNG), ("9", NOTHING), ("10", BREAST)]
    texts += [("X-9", NOTHING + " Alta."), ("11", MELANOMA), ("12", COLON)]
    add(registry, *((f"d{n}", patient, f"2024-01-{n:02}", text) for n, (patient, text) in enumerate(texts, 1)))
    ana.split(1, [document(registry, "d2")])
    ana.set_values(1, {"ki67": 0, "grade": None, "er": "positive"})
    ana.restore(1, ["er"])
    ana.set_status(1, Status.CHECKED)
    ana.note(3, "Es una metástasis")
    ana.merge(3, into=2)
    ana.join(registry.find_patient("X-9"), registry.find_patient("9"))
    ana.add_case(registry.find_patient("9"), {"site": "C61.9", "histology": "8140"})
    ana.set_status(4, Status.CHECKED)
    add(registry, ("d6", "10", "2024-01-06", BENIGN))
    ana.move_document(document(registry, "d8"), "13")
    ana.set_status(5, Status.REJECTED)
    ana.set_status(2, Status.REJECTED)
    ana.undo(registry.history()[0].id)
    registry.erase(registry.find_patient("12"), "ana")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        with Registry("registry.db", create=True) as made:
            fill(made)
            shutil.copy(edited(exported(made, language="es"), {2: {"kras": "no mutado", "status": "revisado"}}), folder)
        (folder / "registry.db.gz").write_bytes(gzip.compress(Path("registry.db").read_bytes(), mtime=0))
        os.chdir(folder)

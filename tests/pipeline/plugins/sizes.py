import re

from cassis import TypeSystem

from cantemist_uima import Annotator

SIZE = "org.example.TumourSize"


class Sizes(Annotator):
    writes = (SIZE,)

    def typesystem(self):
        types = TypeSystem()
        types.create_feature(types.create_type(SIZE), "millimetres", "uima.cas.Integer")
        return types

    def process(self, batch):
        for cas in batch:
            for earlier in cas.select(SIZE):
                cas.remove(earlier)
            make = cas.typesystem.get_type(SIZE)
            for match in re.finditer(r"(\d+) mm\b", cas.sofa_string):
                cas.add(make(begin=match.start(), end=match.end(), millimetres=int(match[1])))

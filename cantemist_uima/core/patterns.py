"""Regular expressions that most documents never need."""

import re
from functools import partial
from typing import cast

from lazy_object_proxy import Proxy


def compile_late(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but on first use. Compiling a long pattern takes more time than running it on a report."""
    return cast(re.Pattern[str], Proxy(partial(re.compile, pattern, flags)))

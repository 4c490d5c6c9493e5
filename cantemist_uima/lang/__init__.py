"""Reading and matching a language's data. Each language's data lies in a folder of its own."""

#: Those that pages, workbooks and messages are written in. The first is the default.
LANGUAGES = ("en", "es")

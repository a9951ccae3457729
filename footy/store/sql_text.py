"""Text as an SQL literal, for statements that take no parameters and for quick commands.

Binding a parameter makes DuckDB import pandas, which takes longer than a whole `footy table`.
"""


def quoted(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"

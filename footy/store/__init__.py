"""The only code that opens DuckDB."""

from footy.store.database import Store

__all__ = ["Store"]

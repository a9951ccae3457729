"""Compiling a function with Numba, and keeping the machine code on disk for as long as it is current."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from footy.core.settings import default_home

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Numba would register its types at the first call, and fail any other thread that looked one up meanwhile.
cpu_target.target_context.refresh()


def compiled(function: _Function, **options: Any) -> _Function:
    """`numba.njit`, cached beside the code, else in the user's cache folder, else in the home, else not."""
    options = {"nogil": True, **options}  # so that other threads go on meanwhile
    # Numba builds in the constants and functions of other modules, but watches only the function's own file.
    # It names the cache after the function, so a name that holds the digest never finds stale code.
    function.__qualname__ += f"_{_source_digest(sys.modules[function.__module__])}"
    with suppress(RuntimeError):  # raised when no folder is writable
        return numba.njit(cache=True, **options)(function)
    vars(config)["CACHE_DIR"] = str(default_home() / "compiled")
    with suppress(RuntimeError):
        return numba.njit(cache=True, **options)(function)
    return numba.njit(**options)(function)


def compiled_inside(function: _Function, **options: Any) -> _Function:
    """Lets compiled functions call this one, which stays plain Python for all other callers."""
    return register_jitable(pipeline_class=_PartCompiler, no_cfunc_wrapper=True, **options)(function)


@contextmanager
def one_process_at_a_time(function: Any) -> Iterator[None]:
    """Around a first call: whoever comes second then loads the cached code, and does not compile it again."""
    with ExitStack() as held:
        if folder := function.stats.cache_path:
            with suppress(OSError):
                held.enter_context(FileLock(Path(folder) / "compiling.lock"))
        yield


class _Part(JITCodeLibrary):
    """Code that is only ever linked into its callers.

    Numba would optimise it and make machine code of it, and then do both again inside each caller in turn.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # A finished function's environment is stored in its machine code, of which there is none.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class _PartCompiler(Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


@cache
def _source_digest(module: ModuleType) -> str:
    """A hash of the module's source, and of all that it imports from its own package, directly or not."""
    package, digest, modules = module.__name__.partition(".")[0], hashlib.sha256(), [module]
    for each in modules:
        source = Path(str(each.__file__)).read_bytes()
        digest.update(source)
        for name in _imported_names(source, each.__package__):
            if name.partition(".")[0] == package and name in sys.modules and sys.modules[name] not in modules:
                modules.append(sys.modules[name])
    return digest.hexdigest()[:16]


def _imported_names(source: bytes, package: str | None) -> list[str]:
    """`from a import b` gives both "a" and "a.b", since b may be a module."""
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            origin = resolve_name("." * statement.level + (statement.module or ""), package)
            names += [origin, *(f"{origin}.{alias.name}" for alias in statement.names)]
    return names

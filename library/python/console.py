"""Runs the editor's scripts, and gathers what they print."""
import ast
import contextlib
import io
import linecache
import os
import sys
import traceback
from typing import Any

import keyarc

scene: keyarc.Scene  # The editor sets this to a copy of what is open, before each run.
typed_names: dict[str, Any] = {"__name__": "__console__"}


def execute(source: str, path: str) -> None:
    name = path or "<console>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    names = {"__name__": "__main__", "__file__": path} if path else typed_names
    names.update(keyarc=keyarc, scene=scene)  # noqa: F821
    body = ast.parse(source, name).body
    shown = body[-1] if not path and body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body[:-1] if shown else body, []), name, "exec"), names)
    if shown:
        value = eval(compile(ast.Expression(shown.value), name, "eval"), names)
        if not isinstance(value, str) or value:  # Most operations have an empty report.
            sys.displayhook(value)


def run(source: str, path: str) -> tuple[str, str]:
    """Returns what the script printed, and its traceback if it failed."""
    output = io.StringIO()
    failure = ""
    # A script can import those beside it, and one that waits for input gets none.
    old_path, old_input = sys.path, sys.stdin
    sys.path, sys.stdin = [os.path.dirname(path)] * bool(path) + sys.path, io.StringIO()
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            execute(source, path)
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):
            frames = traceback.extract_tb(error.__traceback__)
            own = [] if isinstance(error, SyntaxError) else frames[2:]
            failure = "".join(traceback.format_list(own) + traceback.format_exception_only(type(error), error))
    finally:
        sys.path, sys.stdin = old_path, old_input
    return output.getvalue(), failure

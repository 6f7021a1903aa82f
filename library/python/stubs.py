"""Prints the module's type stubs, from its docstrings and its table of operations."""
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

import keyarc

HEAD = """import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

import numpy
from numpy.typing import ArrayLike, NDArray

Array = NDArray[numpy.float64]
StrPath = str | os.PathLike[str]
__version__: str
"""
TYPES = {"number": "float", "integer": "int", "flag": "bool", "choice": "str", "text": "str", "vector": "ArrayLike",
         "numbers": "ArrayLike", "node": "str", "names": "Sequence[str]", "file": "StrPath", "value": "Any"}


def block(heading: str, text: str) -> str:
    return f"{heading}:\n" + textwrap.indent(f'"""{text.strip()}"""', "    ") + "\n"


def function(member: Any) -> str:
    signature, text = member.__doc__.split("\n", 1)
    return block(f"def {signature}", text)


def overload(operation: dict[str, Any]) -> str:
    keywords, lines = [], []
    for parameter in operation["parameters"]:
        kind = f"Literal{parameter['choices']!r}" if "choices" in parameter else TYPES[parameter["type"]]
        keywords.append(f"{parameter['name']}: {kind} | None = ...")
        default = "" if parameter["default"] is None else f" (default {parameter['default']!r})"
        lines.append(f"{parameter['name']}: {parameter['label']}{default}.")
    arguments = ", ".join(["self", f"id: Literal[{operation['id']!r}]", "/", *["*"] * bool(keywords), *keywords])
    return "@overload\n" + block(f"def apply({arguments}) -> str", "\n".join([operation["summary"] + ".", "", *lines]))


def scene_members() -> Iterator[str]:
    for name, member in vars(keyarc.Scene).items():
        if name == "apply":
            yield from map(overload, keyarc.operations())
        elif isinstance(member, property):
            kind, text = str(member.__doc__).split("\n", 1)
            yield "@property\n" + block(f"def {name}(self) -> {kind}", text)
            if member.fset:
                yield f"@{name}.setter\ndef {name}(self, value: {kind}) -> None: ...\n"
        elif not name.startswith("_"):
            yield function(member)


def main() -> None:
    print(HEAD)
    print(block("class Error(Exception)", str(keyarc.Error.__doc__)))
    print(block("class Scene", str(keyarc.Scene.__doc__)))
    print(textwrap.indent("\n".join(scene_members()), "    "))
    print("\n".join(function(member) for _, member in inspect.getmembers(keyarc, inspect.isbuiltin)))


if __name__ == "__main__":
    main()

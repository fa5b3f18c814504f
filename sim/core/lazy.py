"""Public names that are imported on first use."""

import sys
from collections.abc import Mapping
from importlib import import_module


def import_on_first_use(package: str, homes: Mapping[str, str]) -> None:
    """`homes` gives each name's module within the package. A name not in it is a module itself."""
    names = vars(sys.modules[package])

    def find(name: str) -> object:
        if name not in names["__all__"]:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if name in homes:
            return getattr(import_module(f"{package}.{homes[name]}"), name)
        return import_module(f"{package}.{name}")

    names["__getattr__"], names["__dir__"] = find, lambda: names["__all__"]

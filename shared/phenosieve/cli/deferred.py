"""Puts off an import that a library makes and a run seldom needs."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, attribute: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), attribute)


def import_on_first_use(package: str, module: str) -> None:
    """`importlib.util.LazyLoader` will not do: an import statement counts as a use there."""
    name = f"{package}.{module}"
    if name not in sys.modules:
        sys.modules[name] = _StandIn(name)
        setattr(import_module(package), module, sys.modules[name])

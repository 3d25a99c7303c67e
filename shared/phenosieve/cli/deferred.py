"""Puts off an import that a library makes and a run seldom needs."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, attribute: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            sys.modules.pop(self.__name__, None)
        return getattr(import_module(self.__name__), attribute)


def import_on_first_use(package: str, module: str) -> None:
    """`importlib.util.LazyLoader` will not do: an import statement counts as a use there."""
    name = f"{package}.{module}"
    if name not in sys.modules:
        stand_in = _StandIn(name)
        stand_in.__spec__ = find_spec(name)
        sys.modules[name] = stand_in
        setattr(import_module(package), module, stand_in)

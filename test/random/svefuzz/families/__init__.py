"""Families of random functions. Every file in this folder is loaded, and registers its own.

A family adds steps to a Generator; whatever they compute and do not use is then compared.
"""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache
from random import Random

from .. import idioms, snippets
from ..ctype import FLOATS, INTEGERS
from ..generate import Generator

USUAL_TYPES = (*INTEGERS, *FLOATS, *FLOATS, "s32", "u32")
REGISTERED = {}


@dataclass(frozen=True)
class Family:
    name: str
    fill: object
    share: float  # about its percentage of the functions, on the targets that have what it needs
    types: tuple  # for the parameters x, y and z
    needs: frozenset  # of Target.features
    exact: bool  # see Program.exact; only these run under -ffast-math

    def program(self, name, target, strict_aliasing):
        random = Random(name)
        generator = Generator(random, target, random.choice(self.types), strict_aliasing)
        self.fill(generator)
        generator.output_unused()
        return generator.program(f"{name} {self.name}", self.exact)


def family(share=1, types=USUAL_TYPES, needs=(), exact=False, name=None):
    """Registers the decorated function, under its own name."""

    def register(fill):
        known_as = name or fill.__name__
        assert known_as not in REGISTERED, f"two families are called {known_as}"
        REGISTERED[known_as] = Family(known_as, fill, share, tuple(types), frozenset(needs), exact)
        return fill

    return register


def among_other_steps(name, add, choices, **traits):
    @family(name=name, **traits)
    def fill(generator):
        builder = generator.builder
        generator.steps(builder.pick(0, 0, 0, 1))
        for _ in range(builder.pick(1, 1, 1, 2)):
            add(builder, choices)
        generator.steps(builder.pick(0, 0, 0, 1))


def idiom_family(name, source, **traits):
    """A family of the patterns in `source`; idioms.py has their language."""
    among_other_steps(name, idioms.add_idiom, idioms.parse(source), **traits)


def snippet_family(name, source, **traits):
    """A family of the C++ texts in `source`; snippets.py has their language."""
    among_other_steps(name, snippets.add_snippet, snippets.parse(source), **traits)


@cache
def all_families():
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return dict(sorted(REGISTERED.items()))

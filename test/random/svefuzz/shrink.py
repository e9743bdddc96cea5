"""Makes a failing program small."""

from dataclasses import replace

from .ctype import BOOL, PREDICATE, VECTORS, VOID, is_scalar, spelling
from .program import Arg, Block, Output, Step, input_value


def walk(items):
    for item in items:
        yield item
        if isinstance(item, Block):
            yield from walk(item.body)


def edit(items, change):
    """`items` with each replaced by the list that `change` makes of it."""
    edited = []
    for item in items:
        for new in change(item):
            edited.append(
                replace(new, body=edit(new.body, change)) if isinstance(new, Block) else new
            )
    return tuple(edited)


def swap(items, old, *new):
    return edit(items, lambda item: new if item is old else [item])


def substitute(items, name, value):
    def rename(item):
        args = tuple(replace(a, value=value) if a.value == name else a for a in item.args)
        return [replace(item, args=args)]

    return edit(items, rename)


def without_dead_steps(items):
    while True:
        used = {arg.value for item in walk(items) for arg in item.args}
        dead = [
            s for s in walk(items) if isinstance(s, Step) and s.type != VOID and s.name not in used
        ]
        if not dead:
            return items
        items = edit(items, lambda item: [] if item in dead else [item])


def stand_ins(program, step):
    """Simpler values that could take the place of a step's."""
    yield from (arg.value for arg in step.args if arg.type == step.type)
    if step.type == PREDICATE:
        yield from ("pg", "q")
    elif step.type == program.vector:
        yield from "xyz"
    elif step.type in VECTORS and step.args:
        yield input_value(step.type, 0)
    elif step.type == BOOL or is_scalar(step.type):
        yield f"({spelling(step.type)})1"


def simpler_bodies(program):
    body = program.body
    items = list(walk(body))
    steps = {item.name: item for item in items if isinstance(item, Step)}
    variables = {arg.value for item in items for arg in item.args if arg.type[0] == "&"}
    outputs = [item for item in body if isinstance(item, Output)]
    yield body
    for item in items:
        if isinstance(item, Output):
            yield tuple(other for other in body if other is item or other not in outputs)
            made = steps.get(item.args[0].value)
            for arg in made.args if made else ():
                if arg.type in (*VECTORS, PREDICATE) and arg.value in steps:
                    yield swap(body, item, Output((Arg(arg.value, arg.type),)))
        if not isinstance(item, Step) or item.type == VOID:
            yield swap(body, item)
        elif item.name not in variables:
            for value in stand_ins(program, item):
                yield substitute(body, item.name, value)
        if isinstance(item, Block) and item.optional:
            yield swap(body, item, *item.body)
        if isinstance(item, Step) and item.wrapped:
            yield swap(body, item, replace(item, wrapped=False))


def size(program):
    return sum(2 + getattr(item, "wrapped", 0) for item in walk(program.body))


def shrink(program, first_failing):
    """`first_failing` takes a list of programs and gives the first that fails, or None."""
    while True:
        bodies = dict.fromkeys(map(without_dead_steps, simpler_bodies(program)))
        candidates = sorted((replace(program, body=body) for body in bodies), key=size)
        candidates = [candidate for candidate in candidates if size(candidate) < size(program)]
        smaller = first_failing(candidates) if candidates else None
        if not smaller:
            return program
        program = smaller

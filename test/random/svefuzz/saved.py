"""A batch or a failure as a source file that says how it is built and run."""

import re
import shlex

from svetools.process import ToolError

from .judge import Setup

FORMAT = "// svefuzz 1"


def text(source, setup, notes=()):
    fields = {
        "BOTH": setup.shared,
        "TESTED": setup.flags,
        "OPTIONS": setup.options,
        "LENGTHS": setup.lengths,
        "INPUTS": [setup.input_seed],
    }
    lines = [FORMAT, *(f"// {note}" for note in notes), f"// FLAGS: {shlex.join(setup.words())}"]
    lines += [f"// {name}: {shlex.join(map(str, words))}".strip() for name, words in fields.items()]
    header = "arm_neon_sve_bridge.h" if "_neonq" in source else "arm_sve.h"
    return "\n".join([*lines, f"#include <{header}>", source])


def read(path, plugin):
    """The source, without its header, and the setup of a saved file."""
    source = path.read_text(encoding="utf-8-sig")
    fields = dict(re.findall(r"^// ([A-Z]+):(.*)", source, re.M))
    try:
        if not source.startswith(FORMAT + "\n"):
            raise ValueError(f"it does not start with '{FORMAT}'")
        shared, flags, options, lengths, (seed,) = (
            tuple(shlex.split(fields[name]))
            for name in ("BOTH", "TESTED", "OPTIONS", "LENGTHS", "INPUTS")
        )
        setup = Setup(shared, flags, plugin, options, tuple(map(int, lengths)), int(seed))
    except (KeyError, ValueError) as error:
        cause = f"it has no line {error}" if isinstance(error, KeyError) else error
        raise ToolError(f"{path} is no saved program: {cause}") from None
    return re.sub(r"^#include <arm_\w+\.h>$", "", source, flags=re.M), (
        setup if plugin else setup.for_stock()
    )

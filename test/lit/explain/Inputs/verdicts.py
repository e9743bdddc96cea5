"""Checks the JSON of `svefold explain` on verdicts.c against a plain compile of it."""

import json
import re
import sys

functions = {f["name"]: f for f in json.load(open(sys.argv[1]))["files"][0]["functions"]}
listed = [line for f in functions.values() for line in f["svefold"]["assembly"] if ":" not in line]
compiled = re.findall(r"^\t([a-z].*)", open(sys.argv[2]).read(), re.M)
assert listed == [line.replace("\t", " ") for line in compiled]

# Each loop here makes two accesses for a vector of work.
for name in "halve", "column":
    function = functions[name]
    (verdict,) = function["verdicts"]
    accesses = set()
    for side in "stock", "svefold":
        (loop,) = (x for x in function[side]["loops"] if x["label"] == verdict[side]["label"])
        accesses.add(loop["memory_accesses"] * verdict[side]["iterations"])
    assert len(accesses) == 1, (name, accesses)

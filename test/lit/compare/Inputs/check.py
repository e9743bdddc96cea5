"""Asserts Python expressions on the JSON of `svefold compare`, with its functions in `f`."""

import json
import sys

report = json.load(open(sys.argv[1]))
f = {function["name"]: function for function in report["functions"]}
for side in "stock", "svefold":
    for figure in "instructions", "bytes":
        assert sum(row[side][figure] for row in f.values()) == report["total"][side][figure]
for claim in sys.argv[2:]:
    assert eval(claim), (claim, report)

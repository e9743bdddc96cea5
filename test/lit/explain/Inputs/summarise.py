"""Prints a line for each file and function of `svefold explain --json`."""

import json
import sys


def cycles_an_access(code):
    return min(loop["cycles"] / loop["memory_accesses"] for loop in code["loops"])


for file in json.load(sys.stdin)["files"]:
    print(file["file"], file["cpu"], *file["flags"])
    for function in file["functions"]:
        words = [function["symbol"], *(remark["name"] for remark in function["applied"])]
        stock, folded = function["stock"], function["svefold"]
        if stock["loops"] and cycles_an_access(folded) < cycles_an_access(stock):
            words.append("faster")
        print(*words)

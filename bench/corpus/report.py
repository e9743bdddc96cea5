"""Turns the corpus's cycles into tables, and holds them against the targets."""

from collections import Counter
from statistics import geometric_mean, median

STOCK, OURS, BASELINE, GCC = "stock", "SVEFold", "baseline", "GCC"
# A function is slower only if it loses more than both.
NOISE_RATIO, NOISE_CYCLES = 1.03, 4

# By compiler, function and size, on one core.
Cycles = dict[str, dict[str, dict[int, int]]]


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = [
        [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        for row in [rows[0], rule, *rows[1:]]
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def gains(cycles: Cycles, of: str, over: str, size: int, prefix: str = "") -> list[float]:
    return [
        cycles[over][name][size] / own[size]
        for name, own in cycles[of].items()
        if name.startswith(prefix)
    ]


def comparisons(cycles: Cycles) -> list[tuple[str, str]]:
    pairs = [(GCC, STOCK), (BASELINE, STOCK), (OURS, STOCK), (OURS, BASELINE)]
    return [(of, over) for of, over in pairs if of in cycles and over in cycles]


def function_table(cycles: Cycles, sizes: list[int]) -> str:
    rows = [[" / ".join(cycles), *(text for size in sizes for text in (f"{size:,}", "Gain"))]]
    for name, stock in cycles[STOCK].items():
        rows.append([name])
        for size in sizes:
            rows[-1].append(" / ".join(str(own[name][size]) for own in cycles.values()))
            rows[-1].append(f"{stock[size] / cycles[OURS][name][size]:.2f}x")
    return table(rows)


def summary_table(cycles: Cycles, sizes: list[int]) -> str:
    rows = [["Mean / median / worst", *(f"{size:,} elements" for size in sizes)]]
    for of, over in comparisons(cycles):
        rows.append([f"{of} over {over}"])
        for ratios in (gains(cycles, of, over, size) for size in sizes):
            figures = geometric_mean(ratios), median(ratios), min(ratios)
            rows[-1].append(" / ".join(f"{figure:.3f}x" for figure in figures))
    return table(rows)


def project_table(cycles: Cycles, size: int) -> str:
    pairs = comparisons(cycles)
    rows = [[f"Mean at {size:,}", *(f"{of} over {over}" for of, over in pairs)]]
    for project, count in Counter(name.split("/")[0] for name in cycles[STOCK]).items():
        means = [geometric_mean(gains(cycles, *pair, size, f"{project}/")) for pair in pairs]
        rows.append([f"{project} ({count})", *(f"{mean:.2f}x" for mean in means)])
    return table(rows)


def loop_table(outcomes: Counter[str]) -> str:
    return table([["Loops", "Count"], *([why, str(n)] for why, n in outcomes.most_common())])


def losses(cycles: Cycles, to: str, sizes: list[int]) -> list[str]:
    """The functions that are slower with SVEFold than with the compiler `to`."""
    return [
        f"{name} at {size}: {own[size]} cycles against {theirs}"
        for name, own in cycles[OURS].items()
        for size in sizes
        if own[size] > max((theirs := cycles[to][name][size]) * NOISE_RATIO, theirs + NOISE_CYCLES)
    ]

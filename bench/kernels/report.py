"""The kernel benchmark's tables and chart."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import geometric_mean

from measure import Cost

# Costs by CPU, then compiler, then kernel. The first compiler is stock, the last SVEFold.
Costs = dict[str, dict[str, Cost]]
Results = dict[str, Costs]
# The chart's words for each group that its prefix does not explain.
TITLES = {
    "t": "templates with constants",
    "p": "plain predicated loops",
    "r": "habits of real libraries",
    "blas": "linear algebra",
    "dsp": "signal processing",
    "image": "image processing",
}


def groups_of(kernels: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in kernels:
        groups[name.split("_")[0]].append(name)
    return groups


def gain(costs: Costs, compiler: str, kernels: Iterable[str], field: str = "cycles") -> float:
    """The geometric mean of stock's figure over the compiler's."""
    stock = next(iter(costs.values()))
    return geometric_mean(
        getattr(stock[name], field) / getattr(costs[compiler][name], field) for name in kernels
    )


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    return "".join(
        f"| {row[0].ljust(widths[0])} | "
        + " | ".join(cell.rjust(width) for cell, width in zip(row[1:], widths[1:]))
        + " |\n"
        for row in [rows[0], rule, *rows[1:]]
    )


def kernel_table(costs: Costs) -> str:
    stock, *others = costs

    def each(name: str, figure: Callable[[Cost], int]) -> str:
        return " / ".join(str(figure(by_kernel[name])) for by_kernel in costs.values())

    rows = [["Kernel", "Instructions", "Modelled cycles", "Short call", "Bytes", *others]]
    for name in costs[stock]:
        rows.append(
            [
                name,
                each(name, lambda cost: cost.instructions),
                each(name, lambda cost: cost.cycles),
                each(name, lambda cost: cost.short_call),
                each(name, lambda cost: cost.code_bytes),
                *(f"{gain(costs, other, [name]):.2f}x" for other in others),
            ]
        )
    return table(rows)


def summary_table(results: Results) -> str:
    first = next(iter(results.values()))
    stock, *others = first
    kernels = list(first[stock])

    def row(title: str, cell: Callable[[Costs, str], str]) -> list[str]:
        return [title, *(" / ".join(cell(c, other) for other in others) for c in results.values())]

    def extra(costs: Costs, other: str) -> int:
        return max(costs[other][k].short_call - costs[stock][k].short_call for k in kernels)

    rows = [[" / ".join(others), *results]]
    for group, names in {**groups_of(kernels), "all": kernels}.items():
        rows.append(row(f"{group} ({len(names)})", lambda c, o: f"{gain(c, o, names):.2f}x"))
    rows += [
        row("worst kernel", lambda c, o: f"{min(gain(c, o, [k]) for k in kernels):.2f}x"),
        row("fewer instructions", lambda c, o: f"{gain(c, o, kernels, 'instructions'):.2f}x"),
        row("larger code", lambda c, o: f"{1 / gain(c, o, kernels, 'code_bytes'):.2f}x"),
        row("short call, at most", lambda c, o: f"{extra(c, o):+}"),
    ]
    return table(rows)


def chart(cpu: str, costs: Costs) -> str:
    """A bar for each group and compiler."""
    stock, *others = costs
    groups = groups_of(costs[stock])
    left, top, bar, width = 170, 56, 14, 480
    pitch = bar * len(others) + 10
    bottom = top + pitch * len(groups)
    gains = {(g, other): gain(costs, other, groups[g]) for g in groups for other in others}
    scale = width / max(1.0, *gains.values())
    colours = dict(zip(reversed(others), ["#1f6fb5", "#c9853a"]))

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'

    def rect(x: float, y: float, length: float, colour: str) -> str:
        return f'<rect x="{x}" y="{y}" width="{length:.0f}" height="{bar - 2}" fill="{colour}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + width + 60}" '
        f'height="{bottom + 24}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(left, 18, f"Speed-up over {stock} -O3, in modelled cycles on {cpu}"),
        f'<path d="M{left + scale:.0f} {top - 6}V{bottom}" stroke="#555" stroke-dasharray="3"/>',
        text(left + scale, bottom + 14, stock, "middle"),
    ]
    for at, other in enumerate(others):
        x = left + 120 * at
        parts += [rect(x, 28, 12, colours[other]), text(x + 18, 38, other)]
    for index, group in enumerate(groups):
        title = TITLES.get(group, group)
        parts.append(text(left - 8, top + pitch * (index + 0.5) - 2, title, "end"))
        for at, other in enumerate(others):
            y, ratio = top + pitch * index + bar * at, gains[group, other]
            parts.append(rect(left, y, ratio * scale, colours[other]))
            parts.append(text(left + max(ratio, 1) * scale + 4, y + 10, f"{ratio:.2f}x"))
    return "\n".join([*parts, "</svg>\n"])

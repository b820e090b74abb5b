"""Measured figures beside the peers', as an SVG of bars."""

import dataclasses
from collections.abc import Iterator
from html import escape

from cinderkeep import Figures
from workloads import BYTES, COMPARISONS, CPU, MOTIONS, PUBLISHED

# Colour-blind readers can tell these apart.
OURS, OURS_DELAYED, PEER = "#d55e00", "#f0b27a", "#8496a6"
PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, MARGIN = 330, 112, 156, 20, 16


@dataclasses.dataclass(frozen=True)
class Bar:
    label: str
    value: float
    colour: str


@dataclasses.dataclass(frozen=True)
class Panel:
    """Each group of bars has its own scale, which starts at zero."""

    title: str
    # Each with its heading.
    groups: list[tuple[str, list[Bar]]]
    digits: int

    def height(self) -> int:
        return ROW_HEIGHT * (2 + sum(bool(heading) + len(bars) for heading, bars in self.groups))

    def shapes(self, x: int, y: int) -> Iterator[str]:
        yield text(x, y, self.title, 'font-size="15" font-weight="bold"')
        for heading, bars in self.groups:
            longest = max(bar.value for bar in bars)
            if heading:
                y += ROW_HEIGHT
                yield text(x, y + 3, heading, 'font-style="italic" fill="#555"')
            for bar in bars:
                y += ROW_HEIGHT
                left, width = x + LABEL_WIDTH, round(BAR_WIDTH * bar.value / longest)
                yield text(left - 6, y + 2, bar.label, 'text-anchor="end"')
                yield f'<rect x="{left}" y="{y - 10}" width="{width}" height="15" fill="{bar.colour}"/>'
                digits = self.digits if bar.colour != PEER or bar.value % 1 else 0
                yield text(left + width + 5, y + 2, f"{bar.value:,.{digits}f}")


def text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def beside_peers(figures: dict[str, Figures], title: str, field: str, digits: int) -> Panel:
    groups = [
        (case.title, [Bar("Cinderkeep", run[field], OURS), Bar(case.peer, run[f"peer_{field}"], PEER)])
        for name, case in COMPARISONS.items()
        if (run := figures.get(f"peers/{name}"))
    ]
    return Panel(title, groups, digits)


def beside_published(figures: dict[str, Figures], motion: str) -> Panel:
    bars = [
        Bar(label, run["kilobytes_per_s"], colour)
        for link, label, colour in (("rtt=0", "Cinderkeep", OURS), ("rtt=100", "at rtt=100", OURS_DELAYED))
        if (run := figures.get(f"replication/{motion}/{link}"))
    ]
    bars += [Bar(f"{name}*", rates[MOTIONS.index(motion)], PEER) for name, rates in PUBLISHED.items()]
    return Panel(f"500 objects, {motion}, kB/s", [("", bars)], 1)


def draw(figures: dict[str, Figures]) -> str:
    servers = [
        beside_peers(figures, "Server CPU, ms/s", CPU, 1),
        beside_peers(figures, "Down, B/s a client", BYTES, 0),
        beside_peers(figures, "Server memory, MiB", "memory_mib", 1),
    ]
    shapes: list[str] = []
    y = 2 * MARGIN
    for panels in (servers, [beside_published(figures, motion) for motion in MOTIONS]):
        for column, panel in enumerate(panels):
            shapes += panel.shapes(MARGIN + column * PANEL_WIDTH, y)
        y += max(panel.height() for panel in panels)
    note = "Shorter is better; each group has its own scale. * Published by the benchmark's author, and not rerun here."
    shapes.append(text(MARGIN, y - 6, note, 'fill="#555"'))
    size = f'viewBox="0 0 {3 * PANEL_WIDTH + MARGIN} {y + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])

"""Drawings whose pixels are symbols, so that one drawing can be split into layers by material."""

import math
from collections.abc import Callable, Mapping

from PIL import Image

from pixels import BLOOD, BONE, FIRE, FROST, GOLD, INK, IRON, STONE, WHITE, WOOD, Colour, ramp

Point = tuple[int, int]
Drawing = dict[Point, str]


def _named(symbols: str, colours: tuple[Colour, ...]) -> dict[str, Colour]:
    return dict(zip(symbols, colours, strict=True))


# The game multiplies these by a colour. The shadows are blue, so that every dye turns cooler in them.
CLOTH = _named("abcd", ramp(0x544C78, 0x9690B4, 0xDCDAE6, 0xFFFFFF))
PLAIN = {
    "k": INK,
    "#": WHITE,
    **_named("012345", IRON),
    **_named("uvwWX", WOOD),
    **_named("fgGH", GOLD),
    **_named("mnoOPQ", FIRE),
    **_named("qrRS", BLOOD),
    **_named("hijJK", FROST),
    **_named("xyzZ", BONE),
    **_named("678", STONE[2:5]),
    "9": STONE[5],
}
COLOURS = PLAIN | CLOTH


def drawn(text: str, left: int = 0, top: int = 0) -> Drawing:
    """Rows are separated by white space, and a dot is clear."""
    rows = text.split()
    if len({len(row) for row in rows}) > 1:
        raise ValueError(f"the rows differ in length: {text}")
    return {
        (left + x, top + y): symbol
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row)
        if symbol != "."
    }


def strip(text: str, left: int = 0, top: int = 0) -> list[Drawing]:
    """Frames written side by side."""
    frames = zip(*(line.split() for line in text.strip().splitlines()), strict=True)
    return [drawn(" ".join(rows), left, top) for rows in frames]


def computed(radius: int, symbol_at: Callable[[float, float], str | None]) -> Drawing:
    """A square around the origin, sampled at the centres of its pixels."""
    span = range(-radius, radius)
    return {(x, y): symbol for y in span for x in span if (symbol := symbol_at(x + 0.5, y + 0.5))}


def moved(drawing: Drawing, right: int, down: int) -> Drawing:
    return {(x + right, y + down): symbol for (x, y), symbol in drawing.items()}


def recoloured(drawing: Drawing, old: str, new: str) -> Drawing:
    swaps = str.maketrans(old, new)
    return {point: symbol.translate(swaps) for point, symbol in drawing.items()}


def stacked(*drawings: Drawing) -> Drawing:
    """From back to front."""
    return {point: symbol for drawing in drawings for point, symbol in drawing.items()}


def outlined(drawing: Drawing) -> Drawing:
    around = ((1, 0), (-1, 0), (0, 1), (0, -1))
    return {(x + right, y + down): "k" for x, y in drawing for right, down in around} | drawing


def turned(drawing: Drawing, eighths: int) -> Drawing:
    """Clockwise about the origin."""
    # Rounded, so that floating-point differences between machines cannot move a pixel.
    cos, sin = (round(wave(eighths * math.tau / 8), 4) for wave in (math.cos, math.sin))
    return computed(
        20, lambda x, y: drawing.get((math.floor(x * cos + y * sin), math.floor(y * cos - x * sin)))
    )


def image(
    drawing: Drawing, cell: Point, origin: Point, colours: Mapping[str, Colour] = COLOURS
) -> Image.Image:
    """The pixels whose symbols are among `colours`, with the drawing's origin at `origin`."""
    result = Image.new("RGBA", cell)
    for (x, y), symbol in moved(drawing, *origin).items():
        if symbol not in COLOURS or not (0 <= x < cell[0] and 0 <= y < cell[1]):
            raise ValueError(f"{symbol!r} at {x}, {y} has no colour or is outside a cell of {cell}")
        if symbol in colours:
            result.putpixel((x, y), colours[symbol])
    return result

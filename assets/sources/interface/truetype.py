"""Glyphs of dots as a TrueType font."""

import io
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from .glyphs import CAPITAL_HEIGHT, LETTER_GAP, Dots, Glyph

# In dots. Together they are the em, so a font of 12 pixels has dots of one pixel.
ASCENT, DESCENT = 10, 2
UNITS_PER_DOT = 128
# 2000-01-01, in seconds since 1904: a font must have a date, and this one never changes.
DATE = 3_029_529_600


def runs(dots: Dots) -> Iterator[tuple[int, int, int]]:
    """The left end, right end and row of each level run of dots."""
    ordered = enumerate(sorted((y, x) for x, y in dots))
    for (y, _), run in groupby(ordered, key=lambda it: (it[1][0], it[1][1] - it[0])):
        columns = [x for _, (_, x) in run]
        yield columns[0], columns[-1] + 1, y


def contours(glyph: Glyph) -> Any:
    pen = TTGlyphPen(None)
    for left, right, row in runs(glyph.dots):
        top = CAPITAL_HEIGHT - row
        corners = ((left, top - 1), (left, top), (right, top), (right, top - 1))
        first, *others = ((x * UNITS_PER_DOT, y * UNITS_PER_DOT) for x, y in corners)
        pen.moveTo(first)
        for corner in others:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def metrics(glyph: Glyph) -> tuple[int, int]:
    left = min((x for x, _ in glyph.dots), default=0)
    return (glyph.width + LETTER_GAP) * UNITS_PER_DOT, left * UNITS_PER_DOT


def font(family: str, glyphs: Mapping[str, Glyph]) -> bytes:
    names = {ord(character): f"uni{ord(character):04X}" for character in sorted(glyphs)}
    named = {".notdef": glyphs["◻"]} | {name: glyphs[chr(code)] for code, name in names.items()}
    ascent, descent = ASCENT * UNITS_PER_DOT, DESCENT * UNITS_PER_DOT
    builder = FontBuilder(ascent + descent)
    builder.updateHead(created=DATE, modified=DATE)
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: contours(glyph) for name, glyph in named.items()})
    builder.setupHorizontalMetrics({name: metrics(glyph) for name, glyph in named.items()})
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=-descent, usWinAscent=ascent, usWinDescent=descent)
    builder.setupPost(keepGlyphNames=False)
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()

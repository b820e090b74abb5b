"""Every glyph as a set of dots: those that are drawn, and those put together from them.

A strip is a line of characters over their pictures. Its first row is the top of a capital.
"""

import unicodedata
from dataclasses import dataclass
from functools import reduce

from . import cyrillic, greek, latin, signs

CAPITAL_HEIGHT = 7
LETTER_GAP = 1
ACCENTED = (
    *map(chr, range(0xC0, 0x180)),
    *"ȘșȚțΆΈΉΊΌΎΏΐΪΫάέήίΰϊϋόύώЀЁЃЇЌЍЎЙйѐёѓїќѝў",
)
DOTLESS = {"i": "ı", "і": "ı", "j": "ȷ"}
ACUTE, OGONEK = "\u0301", "\u0328"

Dots = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Glyph:
    """Dots count right and down from the top left corner of a capital."""

    width: int
    dots: Dots

    @staticmethod
    def drawn(rows: list[str]) -> "Glyph":
        if len({len(row) for row in rows}) != 1:
            raise ValueError(f"the rows {rows} differ in length")
        dots = ((x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == "#")
        return Glyph(len(rows[0]), frozenset(dots))

    @property
    def top(self) -> int:
        return min(y for _, y in self.dots)

    @property
    def bottom(self) -> int:
        return max(y for _, y in self.dots)

    def moved(self, right: int, down: int) -> Dots:
        return frozenset((x + right, y + down) for x, y in self.dots)

    def followed_by(self, other: "Glyph") -> "Glyph":
        start = self.width + LETTER_GAP
        return Glyph(start + other.width, self.dots | other.moved(start, 0))

    def marked(self, mark: "Glyph", down: int) -> "Glyph":
        """With `mark` in the middle, widened if the mark needs it."""
        width = max(self.width, mark.width)
        letter = self.moved((width - self.width + 1) // 2, 0)
        return Glyph(width, letter | mark.moved((width - mark.width + 1) // 2, down))

    def outlined(self) -> "Glyph":
        """A dot thicker all round, to be drawn behind the glyph."""
        around = (self.moved(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1))
        return Glyph(self.width, self.dots.union(*around))


def read_strips(text: str) -> dict[str, Glyph]:
    glyphs = {}
    for strip in text.strip().split("\n\n"):
        for character, *rows in zip(*(line.split() for line in strip.splitlines()), strict=True):
            glyphs[character] = Glyph.drawn(rows)
    return glyphs


def with_accent(letter: Glyph, accent: str) -> Glyph:
    if accent in signs.ACCENTS_ABOVE:
        mark = Glyph.drawn(signs.ACCENTS_ABOVE[accent].split())
        if accent == "\u0308" and letter.width == 4:
            mark = Glyph.drawn(["#..#"])
        # Where the line has no room for a gap, the accent touches its letter.
        return letter.marked(mark, max(letter.top - 2 - mark.bottom, -3))
    mark = Glyph.drawn(signs.ACCENTS_BELOW[accent].split())
    if accent == OGONEK:
        width = max(letter.width, mark.width)
        return Glyph(width, letter.dots | mark.moved(width - mark.width, CAPITAL_HEIGHT))
    has_tail = letter.bottom >= CAPITAL_HEIGHT
    return letter.marked(mark, letter.top - 3 if has_tail else CAPITAL_HEIGHT)


def composed(character: str, glyphs: dict[str, Glyph]) -> Glyph:
    base, *accents = list(unicodedata.normalize("NFD", character))
    if accents == [ACUTE] and unicodedata.name(base).startswith("GREEK CAPITAL"):
        return glyphs["'"].followed_by(glyphs[base])
    glyph = glyphs[DOTLESS.get(base, base) if accents[0] in signs.ACCENTS_ABOVE else base]
    for accent in accents:
        glyph = with_accent(glyph, accent)
    return glyph


def all_glyphs() -> dict[str, Glyph]:
    scripts = (latin, greek, cyrillic, signs)
    glyphs = dict.fromkeys(" \N{NO-BREAK SPACE}", Glyph(2, frozenset()))
    for script in scripts:
        glyphs |= read_strips(script.STRIPS)
    for script in scripts:
        for character, spelling in script.SPELLINGS.items():
            glyphs[character] = reduce(Glyph.followed_by, (glyphs[letter] for letter in spelling))
    return glyphs | {it: composed(it, glyphs) for it in ACCENTED if it not in glyphs}

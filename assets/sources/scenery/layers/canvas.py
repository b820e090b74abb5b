"""A layer is drawn in numbered tones, and then hazed and coloured."""

from collections.abc import Callable, Iterator, Sequence

from PIL import Image, ImageChops, ImageDraw

from pixels import ramp

from ..brush import Point, noise

WIDTH, HEIGHT = 768, 544
# Shades between two tones, which come out dithered.
STEP = 16
DITHER = ((0, 4, 1, 5), (6, 2, 7, 3), (1, 5, 0, 4), (7, 3, 6, 2))


def palette(*colours: int) -> list[int]:
    """Sixteen tones from six: each third one is given."""
    given = ramp(*colours)
    pairs = [(given[tone // 3], given[min(tone // 3 + 1, 5)], tone % 3) for tone in range(16)]
    return [
        low[channel] + (high[channel] - low[channel]) * part // 3
        for low, high, part in pairs
        for channel in range(3)
    ]


def ridge(x: int, size: int, seed: int) -> float:
    """A rough line from 0 to 1, which repeats with the layer."""
    octaves = ((size, 0.64), (size // 2, 0.22), (size // 4, 0.09), (size // 8, 0.05))
    return sum(weight * noise(x / span, 0, (WIDTH // span, 1), seed + span) for span, weight in octaves)


class Canvas:
    """An image that wraps around horizontally."""

    def __init__(self) -> None:
        self.shades = Image.new("L", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.shades)

    def shape(self, outline: Sequence[Point], tone: float | None) -> None:
        """With no tone, cuts a hole."""
        for points in repeats(outline):
            self.pen.polygon(points, shade(tone))

    def box(self, left: int, top: int, right: int, bottom: int, tone: float | None) -> None:
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], tone)

    def line(self, path: Sequence[Point], tone: float, width: int = 1) -> None:
        for points in repeats(path):
            self.pen.line(points, shade(tone), width)

    def disc(self, centre: Point, radius: int, tone: float | None) -> None:
        for (point,) in repeats([centre]):
            self.pen.circle(point, radius, shade(tone))

    def shaft(self, middle: int, top: int, bottom: int, half_width: int, tone: float) -> None:
        """A round thing that stands upright, lit from the left."""
        self.box(middle - half_width, top, middle + half_width, bottom, tone)
        self.box(middle - half_width + 1, top, middle - half_width // 2, bottom, tone + 1)
        self.box(middle + half_width // 2, top, middle + half_width, bottom, max(0, tone - 1))

    def lighten(self, tones: Callable[[int, int], float], coarseness: int = 4) -> None:
        """Adds to what has been drawn. `tones` is sampled on a coarse grid."""
        size = (WIDTH // coarseness, HEIGHT // coarseness)
        light = Image.new("L", size)
        places = ((x * coarseness, y * coarseness) for y in range(size[1]) for x in range(size[0]))
        light.putdata([max(0, min(255, int(STEP * tones(x, y)))) for x, y in places])
        lighter = ImageChops.add(self.shades, light.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR))
        self.shades.paste(lighter, mask=self.drawn())

    def rim(self, across: int, down: int, tones: int) -> None:
        """Lightens the edges that face one way."""
        edge = ImageChops.subtract(self.drawn(), ImageChops.offset(self.drawn(), -across, -down))
        self.shades.paste(self.shades.point(lambda value: value + tones * STEP), mask=edge)

    def drawn(self) -> Image.Image:
        return self.shades.point(lambda value: 255 * (value > 0))

    def coloured(self, colours: list[int]) -> Image.Image:
        rows = [bytes(row) * (WIDTH // 4) for row in DITHER]
        dither = Image.frombytes("L", (WIDTH, HEIGHT), b"".join(rows) * (HEIGHT // 4))
        tones = ImageChops.add(self.shades, dither).point(lambda value: value // STEP)
        tones.putpalette(colours)
        return Image.composite(tones.convert("RGBA"), Image.new("RGBA", tones.size), self.drawn())


def shade(tone: float | None) -> int:
    return 0 if tone is None else min(255, 1 + int(tone * STEP))


def repeats(points: Sequence[Point]) -> Iterator[list[Point]]:
    return ([(x + shift, y) for x, y in points] for shift in (-WIDTH, 0, WIDTH))

"""Noise and drawing helpers for the scenery."""

import math
from collections.abc import Callable, Sequence

from PIL import Image, ImageChops, ImageDraw

from pixels import CLEAR, Colour

TILE = 16
FRAMES = 8
Point = tuple[int, int]


def hashed(*keys: int) -> float:
    """A number from 0 to 1 that is always the same for the same keys."""
    value = 0x9E3779B9
    for key in keys:
        value = (value ^ key) * 0x85EBCA6B & 0xFFFFFFFF
        value = (value ^ value >> 15) * 0xC2B2AE35 & 0xFFFFFFFF
        value ^= value >> 13
    return value / 2**32


def noise(x: float, y: float, period: Point, seed: int) -> float:
    """Value noise from 0 to 1, with a new value at each whole number. It repeats after `period`."""
    left, top = math.floor(x), math.floor(y)
    across, down = (share * share * (3 - 2 * share) for share in (x - left, y - top))
    a, b, c, d = (hashed((left + i) % period[0], (top + j) % period[1], seed) for j in (0, 1) for i in (0, 1))
    return (a + (b - a) * across) * (1 - down) + (c + (d - c) * across) * down


def wave(turns: float) -> float:
    """A sine, rounded so that the last digits of a machine's library cannot move a pixel."""
    return round(math.sin(turns * math.tau), 4)


def tone(tones: Sequence[Colour], level: float) -> Colour:
    return tones[max(0, min(len(tones) - 1, math.floor(level)))]


def glowing(colour: Colour) -> Colour:
    """Emissive: the game applies lighting only to fully opaque pixels."""
    return (*colour[:3], 254)


def blank(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def shaded(size: Point, colour_at: Callable[[int, int], Colour | None]) -> Image.Image:
    image = Image.new("RGBA", size)
    image.putdata([colour_at(x, y) or CLEAR for y in range(size[1]) for x in range(size[0])])
    return image


def outlined(image: Image.Image, colour: Colour) -> Image.Image:
    result = Image.new("RGBA", image.size)
    shape = image.getchannel("A").point(lambda alpha: 255 * (alpha > 0))
    for offset in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        result.paste(colour, offset, shape)
    return Image.composite(image, result, shape)


def within(image: Image.Image, outline: Sequence[Point]) -> Image.Image:
    """The part of `image` that a polygon covers."""
    shape = Image.new("RGBA", image.size)
    ImageDraw.Draw(shape).polygon(outline, (255, 255, 255, 255))
    return ImageChops.multiply(image, shape)


def arch(middle: int, top: int, bottom: int, half_width: int, pointed: float = 0.6) -> list[Point]:
    """An outline whose two arcs are centred `pointed` half widths beyond the middle."""
    radius = half_width * (1 + pointed)
    rise = math.sqrt(radius**2 - (radius - half_width) ** 2)
    side = [
        (round(math.sqrt(radius**2 - (rise - down) ** 2) - radius + half_width), top + down)
        for down in range(int(rise) + 1)
    ]
    side.append((half_width, bottom))
    return [(middle + x, y) for x, y in side] + [(middle - x, y) for x, y in reversed(side)]


def cog(centre: Point, radius: int, teeth: int, turn: float = 0) -> list[Point]:
    """An outline, turned by `turn` of a tooth."""
    root = radius - max(3, radius // 7)
    shape = ((0.0, root), (0.12, radius), (0.42, radius), (0.54, root))
    corners = (((tooth + share + turn) / teeth, reach) for tooth in range(teeth) for share, reach in shape)
    return [(centre[0] + round(r * wave(at + 0.25)), centre[1] + round(r * wave(at))) for at, r in corners]

"""The palette that all the art shares, and pictures written as text."""

from collections.abc import Mapping, Sequence

from PIL import Image

Colour = tuple[int, int, int, int]


def rgb(value: int) -> Colour:
    return (value >> 16, value >> 8 & 0xFF, value & 0xFF, 0xFF)


def ramp(*values: int) -> tuple[Colour, ...]:
    return tuple(rgb(value) for value in values)


CLEAR: Colour = (0, 0, 0, 0)
INK = rgb(0x0B0A12)
WHITE = rgb(0xFFFFFF)

# Each runs from dark to light, with cool shadows and warm highlights.
STONE = ramp(0x14121F, 0x221F33, 0x35314B, 0x4D4866, 0x6C6684, 0x948DA3, 0xC2BBC4)
IRON = ramp(0x1A1C28, 0x2E3345, 0x4A5268, 0x737E94, 0xA9B4C4, 0xE2E8EE)
WOOD = ramp(0x2A1718, 0x48281F, 0x6E3F28, 0x9A6238, 0xC48E52)
GOLD = ramp(0x5C3A14, 0x9C6A1E, 0xD9A630, 0xFBDD6A)
FIRE = ramp(0x4A1016, 0x9A2214, 0xE0481A, 0xFF8A2A, 0xFFC84A, 0xFFF2B8)
BLOOD = ramp(0x3A0A18, 0x74101E, 0xB81E2A, 0xF04A44)
MOSS = ramp(0x12241E, 0x1E4030, 0x35683C, 0x62A04A, 0xA8D866)
FROST = ramp(0x121A3A, 0x1E3A70, 0x2C6CB0, 0x48B0E0, 0xA0E8F8)
BONE = ramp(0x5A4E48, 0x8E8070, 0xC4B69C, 0xF2ECE4)


def picture(text: str, colours: Mapping[str, Colour]) -> Image.Image:
    """One pixel for each character of `text`, whose rows are separated by white space. A dot is clear."""
    rows = text.split()
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    for y, row in enumerate(rows):
        if len(row) != image.width:
            raise ValueError(f"the row {row!r} is not {image.width} wide")
        for x, symbol in enumerate(row):
            image.putpixel((x, y), CLEAR if symbol == "." else colours[symbol])
    return image


def sheet(rows: Sequence[Sequence[Image.Image]], cell: tuple[int, int]) -> Image.Image:
    """The frames on a grid, each in the top left corner of its cell."""
    image = Image.new("RGBA", (cell[0] * max(map(len, rows)), cell[1] * len(rows)))
    for y, row in enumerate(rows):
        for x, frame in enumerate(row):
            image.paste(frame, (x * cell[0], y * cell[1]))
    return image

"""The iron frame round panels. Its corners keep their size, and the pixels between them stretch."""

from PIL import Image, ImageOps

from pixels import GOLD, INK, IRON, picture

COLOURS = {
    "k": INK,
    "_": (0x12, 0x10, 0x1C, 0xF6),
    **dict(zip("123", IRON[1:4], strict=True)),
    **dict(zip("abcd", GOLD, strict=True)),
}
QUARTER = """
    .kkkkkkk.
    kddcccbkk
    kdcbbbak3
    kcbdcak22
    kcbcak111
    kcbak1kkk
    kbak1k___
    kkk21k___
    .k321k___
"""


def frame() -> Image.Image:
    quarter = picture(QUARTER, COLOURS)
    size = quarter.width
    image = Image.new("RGBA", (2 * size, 2 * size))
    image.paste(quarter, (0, 0))
    image.paste(ImageOps.mirror(quarter), (size, 0))
    image.paste(ImageOps.flip(image.crop((0, 0, 2 * size, size))), (0, size))
    return image

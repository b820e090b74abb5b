"""The template's two tilesets: the blocks that stand for the built-in look, and an example of decoration."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from pixels import FIRE, GOLD, INK, IRON, MOSS, STONE, WOOD, Colour, picture, sheet

TILE = (16, 16)

IVY = """
    .bbbbbbbbbbbbbb. ....b......b....
    bcdcbcdcbbcdccdb ...cb......bc...
    .cbcb.cb.bcb.bc. ..cdb......bdc..
    ..b.b..b..b..b.. ...cb......b....
    ..b.bc.b..bc.b.. ....bc....cb....
    .cb.bdc...bdcb.. ....bdc..cdb....
    cdb.bc.....b.... ....bc....cb....
    .cb.b......b.... ....b......b....
    ....b.....cb.... ...cb......c....
    ...cb....cdb.... ..cdb...........
    ..cdb.....cb.... ...cb...........
    ...cb......b.... ....bc..........
    ....b......bc... ....bdc.........
    ....bc.....bdc.. ....cc..........
    ....bdc....bc... ....c...........
    ....b......b.... ................
"""


def block(outline: Sequence[tuple[int, int]], fill: Colour, edge: Colour = INK) -> Image.Image:
    image = Image.new("RGBA", TILE)
    ImageDraw.Draw(image).polygon(outline, fill, edge)
    return image


def blocks() -> Image.Image:
    """In the order of the tiles in `assets/maps/template.tmx`."""
    square = [(0, 0), (15, 0), (15, 15), (0, 15)]
    tiles = [
        block(square, STONE[4], STONE[3]),
        block([(0, 0), (15, 0), (15, 4), (0, 4)], WOOD[3], WOOD[1]),
        block([(0, 15), (4, 5), (7, 15), (11, 5), (15, 15)], IRON[4], IRON[3]),
        block(square, FIRE[2], FIRE[3]),
        block([(0, 8), (15, 8), (15, 15), (0, 15)], STONE[4], STONE[3]),
        block([(0, 15), (15, 0), (15, 15)], STONE[4], STONE[3]),
        block([(0, 15), (15, 8), (15, 15)], STONE[4], STONE[3]),
        block([(0, 7), (15, 0), (15, 15), (0, 15)], STONE[4], STONE[3]),
        block(square, GOLD[1], GOLD[2]),
    ]
    return sheet([tiles], TILE)


def make() -> dict[str, Image.Image | bytes]:
    colours = dict(zip("bcd", MOSS[1:4], strict=True))
    ivy = [picture(" ".join(IVY.split()[side::2]), colours) for side in (0, 1)]
    return {"maps/blocks.png": blocks(), "maps/ivy.png": sheet([ivy], TILE)}

"""Chains and vines, in short pieces that the game sways, and what hangs from them."""

from PIL import Image

from pixels import picture, ramp

from .brush import arch, blank, glowing, outlined
from .looks import DEPTHS, FOUNDRY, Look
from .props import LEAF, skull

CHAIN = """
    ..#63#..
    .#7##5#.
    .#6..4#.
    .#6..4#.
    .#5##3#.
    ..#74#..
    ..#63#..
    ..#63#..
"""
VINE = """
    ...ab...
    .cbab...
    ccb.a...
    b...ab..
    ...ab.c.
    ...abbcc
    ...a..bb
    ...ab...
"""
HOOK = """
    .....#7653#.....
    .....#6543#.....
    ......#63#......
    ......#63#......
    .....#753#......
    ....#75##...#...
    ...#75#....#6#..
    ...#64#....#5#..
    ...#654#..#64#..
    ....#654##643#..
    .....#544433#...
    ......######....
"""
SIZE = (16, 24)


def drawn(text: str, look: Look) -> Image.Image:
    return picture(text, dict(zip("#1234567abc", (*look.wall, *LEAF), strict=True)))


def link(look: Look) -> Image.Image:
    return drawn(VINE if look is DEPTHS else CHAIN, look)


def cage(look: Look) -> Image.Image:
    image, pen = blank(*SIZE)
    image.paste(skull(), (4, 14))
    for half_width in (6, 2):
        pen.polygon(arch(8, 1, 22, half_width, 0.3), None, look.wall[6])
    for y in (10, 22):
        pen.line((2, y, 14, y), look.wall[7])
    return image


def ladle() -> Image.Image:
    image, pen = blank(*SIZE)
    pen.line(((2, 10), (7, 0), (8, 0), (13, 10)), FOUNDRY.wall[6])
    pen.polygon(((1, 10), (14, 10), (13, 18), (10, 21), (5, 21), (2, 18)), FOUNDRY.wall[4])
    pen.line((3, 12, 4, 18), FOUNDRY.wall[7])
    pen.line((2, 10, 13, 10), glowing(ramp(0x7A2A14)[0]))
    return outlined(image, FOUNDRY.wall[0])


def tendril(bud: bool) -> Image.Image:
    image, pen = blank(*SIZE)
    pen.line(((8, 0), (7, 4), (8, 8), (8, 11)), LEAF[1])
    if bud:
        pen.rectangle((7, 10, 8, 12), glowing(ramp(0x3C9484)[0]))
    return image


def ends(look: Look) -> list[Image.Image]:
    if look is DEPTHS:
        return [tendril(bud=False), tendril(bud=True)]
    hook, _ = blank(*SIZE)
    hook.paste(drawn(HOOK, look))
    return [hook, ladle() if look is FOUNDRY else cage(look)]

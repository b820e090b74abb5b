"""Small things on floors and ceilings. They are dim, rooted and never flat on top, unlike pickups and ledges."""

import random
from itertools import pairwise

from PIL import Image

from pixels import FIRE, picture, ramp

from .brush import blank, glowing, outlined, wave
from .looks import DEPTHS, FOUNDRY, KEEP, Look, Ramp

SIZE = 32
FLOOR = SIZE - 1
BONE = ramp(0x101012, 0x323030, 0x484642, 0x605E58)
LEAF = ramp(0x16261F, 0x1E3828, 0x2C4C32)
CRYSTAL = tuple(map(glowing, ramp(0x0E2830, 0x14444A, 0x1E6666, 0x3C948A)))
ICE = ramp(0x2C3050, 0x3C4668, 0x546288, 0x7484A8)
SKULL = """
    .######.
    #333322#
    #333322#
    #3##3##2
    #3##2##1
    .#33#21#
    .#3#2#1#
    ..#####.
"""


def skull() -> Image.Image:
    return picture(SKULL, dict(zip("#123", BONE, strict=True)))


def bones(skulls: int) -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    for line in ((4, 31, 12, 28), (20, 30, 28, 31), (19, 31, 25, 25)):
        pen.line(line, BONE[2])
        pen.rectangle((line[2], line[3] - 1, line[2] + 1, line[3]), BONE[3])
    for place in ((9, 25), (16, 25), (12, 19))[:skulls]:
        image.alpha_composite(skull(), place)
    return image


def rubble(look: Look, seed: int) -> Image.Image:
    rng, (image, pen) = random.Random(seed), blank(SIZE, SIZE)
    for size in (6, 4, 3, 2, 2):
        x = 16 + rng.randint(size - 9, 9 - size) * 3 // 2
        peak = (x - size // 3, FLOOR - size - 1)
        pen.polygon(
            [
                (x - size, SIZE),
                (x - size, FLOOR - size // 2),
                peak,
                (x + size, FLOOR - size // 2),
                (x + size, SIZE),
            ],
            look.wall[5],
            look.wall[1],
        )
        pen.line((x - size + 1, FLOOR - size // 2, peak[0], peak[1] + 1), look.wall[7])
    return image


def candles() -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    pen.line((9, FLOOR, 23, FLOOR), BONE[2])
    for x, height in ((11, 5), (15, 9), (20, 3)):
        pen.line((x, FLOOR - height, x, FLOOR), BONE[3])
        pen.line((x + 1, FLOOR - height + 1, x + 1, FLOOR), BONE[2])
        pen.line((x, FLOOR - height - 3, x, FLOOR - height - 2), glowing(FIRE[3]))
        pen.point((x, FLOOR - height - 1), glowing(FIRE[5]))
    return image


def weeds(seed: int, height: int, tones: Ramp = LEAF) -> Image.Image:
    rng, (image, pen) = random.Random(seed), blank(SIZE, SIZE)
    for blade in range(12):
        root, length = rng.randint(10, 21), rng.randint(height // 3, height)
        lean = (root - 16) / 6 + rng.uniform(-0.4, 0.4)
        for up in range(length):
            pen.point((root + round(lean * up * up / height * 0.7), FLOOR - up), tones[blade // 4])
    return image


def shards(seed: int, height: int, tones: Ramp) -> Image.Image:
    """A fan of blunt prisms, so as not to look like spikes."""
    rng, (image, pen) = random.Random(seed), blank(SIZE, SIZE)
    for place in (-2, 2, -1, 1, 0):
        length, half = round(height * rng.uniform(0.8, 1) / (1 + 0.45 * abs(place))), 3 - abs(place) // 2
        foot, tip, top = 16 + 3 * place, 16 + 3 * place + place * length // 4, FLOOR - length
        pen.polygon(
            [
                (foot - half, SIZE),
                (tip - half, top + 3),
                (tip, top),
                (tip + half, top + 3),
                (foot + half, SIZE),
            ],
            tones[1],
            tones[0],
        )
        pen.polygon(
            [(foot - half + 1, SIZE), (tip - half + 1, top + 3), (tip, top + 1), (foot, SIZE)], tones[2]
        )
        pen.line((tip, top + 1, (tip + foot) // 2, top + length // 2), tones[3])
    return image


def crystals(seed: int, height: int) -> Image.Image:
    return shards(seed, height, CRYSTAL)


def mushrooms() -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    caps = tuple(map(glowing, ramp(0x2C2248, 0x483470, 0x7458A0)))
    for x, height, half in ((15, 9, 5), (22, 4, 3), (9, 3, 2)):
        top = FLOOR - height
        pen.line((x, top, x + 1, FLOOR), BONE[2], 1 + (half > 3))
        pen.pieslice((x - half, top - half + 1, x + half, top + half - 1), 180, 360, caps[1])
        pen.line((x - half, top, x + half, top), caps[0])
        pen.point(((x - 1, top - half + 2), (x + half // 2, top - 1)), caps[2])
    return image


def planted_sword(look: Look) -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    pen.line((15, FLOOR, 18, 18), look.wall[7], 2)
    pen.line((15, 17, 22, 19), look.wall[6])
    pen.line((19, 17, 20, 13), look.wall[5])
    image = outlined(image, look.wall[0])
    image.alpha_composite(weeds(3, 4, look.wall[4:]))
    return image


def slag(seed: int) -> Image.Image:
    image, rng = rubble(FOUNDRY, seed), random.Random(seed)
    for _ in range(22):
        place = (rng.randrange(SIZE), rng.randrange(25, SIZE))
        if image.getpixel(place) == FOUNDRY.wall[5]:
            image.putpixel(place, glowing(rng.choice(FIRE[1:3])))
    return image


def standpipe() -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    for inset, level in ((0, 4), (1, 7), (2, 5)):
        pen.rounded_rectangle(
            (7 + inset, 20 + inset, 24 - inset, 44), 7 - inset, None, FOUNDRY.wall[level], 2
        )
    for x in (6, 20):
        pen.rectangle((x, 29, x + 5, 30), FOUNDRY.wall[6])
    return outlined(image, FOUNDRY.wall[0])


def cable(sag: int) -> Image.Image:
    image, pen = blank(SIZE, SIZE)
    for left, depth, level in ((1, sag, 6), (7, sag // 2, 4)):
        curve = [(x, round(depth * wave((x - left) / (30 - left) / 2))) for x in range(left, 31)]
        pen.line(curve, FOUNDRY.wall[level], 2)
    return outlined(image, FOUNDRY.wall[0])


def cobweb() -> Image.Image:
    """For a top left corner."""
    image, pen = blank(SIZE, SIZE)
    spokes = [(wave(turn + 0.25), wave(turn)) for turn in (0, 0.065, 0.125, 0.185, 0.25)]
    silk = ramp(0x3A3842, 0x4A4852)
    for reach in (8, 14, 21):
        for (x, y), (next_x, next_y) in pairwise(spokes):
            slack = ((x + next_x) * reach * 0.43, (y + next_y) * reach * 0.43)
            pen.line([(x * reach, y * reach), slack, (next_x * reach, next_y * reach)], silk[0])
    for x, y in spokes[1:-1]:
        pen.line((0, 0, x * 23, y * 23), silk[1])
    return image


def on_floors(look: Look) -> list[Image.Image]:
    if look is KEEP:
        return [bones(1), rubble(look, 1), candles(), weeds(1, 8), planted_sword(look), rubble(look, 2)]
    if look is DEPTHS:
        return [bones(3), crystals(1, 13), mushrooms(), weeds(2, 16), weeds(4, 11), rubble(look, 3)]
    if look is FOUNDRY:
        return [slag(1), slag(5), standpipe(), rubble(look, 4), bones(1), slag(8)]
    dry = look.wall[5:]
    return [rubble(look, 6), weeds(5, 10, dry), planted_sword(look), candles(), weeds(6, 7, dry), bones(1)]


def on_ceilings(look: Look) -> list[Image.Image]:
    if look is FOUNDRY:
        return [cable(9), cable(16), standpipe().transpose(Image.Transpose.FLIP_TOP_BOTTOM)]
    if look is KEEP:
        upright = [weeds(7, 9), weeds(8, 15), weeds(9, 6)]
    elif look is DEPTHS:
        upright = [weeds(10, 24), shards(2, 14, DEPTHS.wall[1::2]), weeds(11, 14)]
    else:
        upright = [shards(3, 9, ICE), weeds(12, 9, ICE), weeds(13, 13, ICE)]
    return [image.transpose(Image.Transpose.FLIP_TOP_BOTTOM) for image in upright]

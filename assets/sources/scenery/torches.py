"""Fire on a wall, and fire on a stand."""

import math

from PIL import Image

from pixels import FIRE, Colour, picture, ramp

from .brush import FRAMES, blank, glowing, noise, shaded, tone, wave
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look

# Dark, since they are in the brightest of the light.
METAL = dict(zip("#123bB", ramp(0x060509, 0x12121A, 0x1E1E2A, 0x343644, 0x343436, 0x505050), strict=True))
METAL["e"] = glowing(FIRE[2])
CRESSET = """
    ..#3#.#33#.#2#..
    ..#3#e#32#e#2#..
    ..#3333222221#..
    ...#2#e21e#1#...
    ....#322211#....
    .....##21##.....
    ......#31#......
    .....#3221#.....
    ....#2#31#1#....
    ....#2#21#1#....
    .....##21##.....
    ......#21#......
    .......##.......
"""
SKULL_LAMP = """
    ....#BeeeeB#....
    ...#BBBBBBbb#...
    ...#BBBBBBbb#...
    ...#B##BB##b#...
    ...#B#eBBe#b#...
    ...#bBB##Bbb#...
    ....#bBBBbb#....
    ....#B#B#b##....
    ...#33222211#...
    ....###21###....
    ......#21#......
    ......#21#......
    .......##.......
"""
GAS_JET = """
    ...#33333221#...
    ...#2e2ee2e1#...
    ....#322211#....
    .....#3221#.....
    ......#31#......
    .....#3321#.###.
    ......#31####3#.
    ......#3122223#.
    ......#31####2#.
    ......#31#..###.
    ....#332221#....
    ....#3#22#1#....
    .....######.....
"""
BOWL = """
    #3#.#3#..#2#.#2#
    #3#e#3#ee#2#e#2#
    #33333322222211#
    .#2e22e22e11e1#.
    ..#3222221111#..
    ...###2211###...
    .....##21##.....
"""
HOLDERS = {KEEP: CRESSET, DEPTHS: SKULL_LAMP, FOUNDRY: GAS_JET, SPIRE: CRESSET}


def flame(frame: int, half_width: float, height: int) -> Image.Image:
    def colour_at(x: int, y: int) -> Colour | None:
        rise = (height - 1 - y) / height
        across = (x - 7.5 - 2 * rise * wave(rise * 0.9 - frame / FRAMES)) / half_width
        tongues = noise(x / 2.5, y / 4 + frame / 2, (8, FRAMES // 2), 41) - 0.5
        heat = 1 - abs(across) ** 1.6 * (0.75 + 1.2 * rise) - rise * 0.95 + tongues * (0.25 + rise)
        return glowing(tone(FIRE, 2.3 + 4 * heat)) if heat > 0 else None

    return shaded((16, height), colour_at)


def sconce(look: Look) -> list[Image.Image]:
    def lit(frame: int) -> Image.Image:
        image, _ = blank(16, 32)
        image.paste(flame(frame, 4.2, 16), (0, 3))
        image.alpha_composite(picture(HOLDERS[look], METAL), (0, 18))
        return image

    return [lit(frame) for frame in range(FRAMES)]


def brazier(look: Look) -> list[Image.Image]:
    def lit(frame: int) -> Image.Image:
        image, pen = blank(16, 56)
        image.paste(flame(frame, 5.6, 17), (0, 4))
        pen.rectangle((6, 24, 9, 55), look.wall[4], METAL["#"])
        pen.line((8, 25, 8, 54), look.wall[2])
        for y in (32, 46):
            pen.rectangle((5, y, 10, y + 2), look.wall[5], METAL["#"])
        pen.polygon(((7, 50), (8, 50), (13, 56), (2, 56)), look.wall[4], METAL["#"])
        image.alpha_composite(picture(BOWL, METAL), (0, 19))
        return image

    return [lit(frame) for frame in range(FRAMES)]


def halo() -> Image.Image:
    """White, fading outward in dithered rings. The game tints it and adds it to what is behind."""

    def colour_at(x: int, y: int) -> Colour:
        nearness = max(0.0, 1 - math.hypot(x - 47.5, y - 47.5) / 48)
        return (255, 255, 255, 20 * int(12 * nearness * nearness + 0.3 + 0.4 * ((x + y) % 2)))

    return shaded((96, 96), colour_at)

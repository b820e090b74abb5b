"""What is built into a wall. The first of each look's three gives off light."""

from PIL import Image, ImageDraw

from pixels import Colour, picture, ramp

from .brush import arch, blank, glowing, hashed, noise, outlined, shaded, tone, within
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look
from .props import CRYSTAL, crystals, skull

SIZE = (48, 64)
MOONLIT = ramp(0x161E3C, 0x1E2E56, 0x2A4474, 0x3C6090, 0x5C84B0)
CANDLELIT = ramp(0x2E181C, 0x4C281E, 0x6C3C22, 0x8C582C, 0xA8783E)
EMBERS = ramp(0x200A0C, 0x3C1010, 0x601A10, 0x882E14, 0xAC4C1C)
KNIGHT = """
    .......66.......
    ......6754......
    .....676543.....
    .....611113.....
    .....661543.....
    .....661543.....
    ......5543......
    ..677433334553..
    .67766576544543.
    .66546575443443.
    ..6525565432432.
    ..6526575432432.
    ..6652676324432.
    ...66667654432..
    ....55676443....
    ...7777766655...
    ....32275222....
    ....65275243....
    ...6652752432...
    ...6552752432...
    ...6542752332...
    ...2222752222...
    ....65275243....
    ....65275243....
    ....76275254....
    ....65275243....
    ....65275243....
    ....65275243....
    ....652.6243....
    ...6652..2443...
"""


def recess(look: Look, half_width: int, top: int, pointed: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """A dark arch in a frame of dressed stones. It has no sill, which would look like a ledge."""
    image, pen = blank(*SIZE)
    pen.polygon(arch(24, top, 62, half_width + 5, pointed), look.wall[5], look.wall[0])
    pen.polygon(arch(24, top + 1, 61, half_width + 4, pointed), None, look.wall[6])
    for y in range(top + 6, 60, 7):
        for x in range(SIZE[0]):
            if image.getpixel((x, y)) in look.wall[5:7]:
                pen.point((x, y), look.wall[2])
    pen.polygon(arch(24, top + 5, 58, half_width + 1, pointed), look.wall[1], look.wall[0])
    return image, pen


def window(look: Look, glass: tuple[Colour, ...], half_width: int) -> Image.Image:
    image, pen = recess(look, half_width, 0, 0.9)

    def pane(x: int, y: int) -> Colour:
        rising, falling = x + y, x - y
        shine = 4.3 - y / 22 - x / 40 + 1.2 * hashed(rising // 6, falling // 6)
        return glowing(tone(glass, shine - 1.6 * (rising % 6 == 0 or falling % 6 == 0)))

    panes = shaded(SIZE, pane)
    if half_width < 9:
        image.alpha_composite(within(panes, arch(24, 7, 57, half_width, 0.9)))
    else:
        for middle in (17, 31):
            image.alpha_composite(within(panes, arch(middle, 23, 57, 5, 0.9)))
        image.alpha_composite(
            within(panes, [(24, 9), (28, 12), (30, 16), (28, 20), (24, 23), (20, 20), (18, 16), (20, 12)])
        )
        pen.line((24, 26, 24, 57), look.wall[5])
    pen.line((24 - half_width, 42, 24 + half_width, 42), look.wall[1])
    return image


def statue(look: Look) -> Image.Image:
    image, pen = recess(look, 11, 10, 0.2)
    image.alpha_composite(picture(KNIGHT, dict(zip("01234567", look.wall, strict=True))), (17, 24))
    pen.rectangle((17, 54, 32, 57), look.wall[4])
    return image


def arms(look: Look) -> Image.Image:
    image, pen = blank(*SIZE)
    for way in (-1, 1):
        pen.line((24 - 16 * way, 48, 24 + 17 * way, 13), look.wall[6], 2)
        pen.polygon(
            [(24 + x * way, y) for x, y in ((13, 16), (21, 23), (22, 18), (19, 11), (14, 9))], look.wall[7]
        )
    shield = [(15, 21), (24, 19), (33, 21), (33, 32), (30, 39), (24, 44), (18, 39), (15, 32)]
    field = ramp(0x4A1820, 0x2A2834)
    image.alpha_composite(within(shaded(SIZE, lambda x, y: field[(x < 24) == (y < 30)]), shield))
    pen.polygon(shield, None, look.wall[7])
    return outlined(image, look.wall[0])


def slit(look: Look) -> Image.Image:
    image, pen = recess(look, 4, 14, 0.4)
    pen.rectangle((23, 23, 25, 52), glowing(MOONLIT[1]))
    pen.circle((24, 52), 2, glowing(MOONLIT[1]))
    return image


def vein() -> Image.Image:
    """Crystals along a crack. They are scattered and dim, or they would look like something to collect."""
    image, pen = blank(*SIZE)
    crack = [(3, 60), (12, 50), (15, 41), (25, 35), (29, 24), (38, 17), (44, 3)]
    for path in (crack, [(25, 35), (35, 41), (44, 40)], [(29, 24), (19, 17), (16, 8)]):
        pen.line(path, DEPTHS.wall[0], 3)
        pen.line(path, CRYSTAL[1])
    for x, y, height in ((34, 22, 9), (13, 52, 8), (24, 40, 14)):
        image.alpha_composite(crystals(x, height), (x - 16, y - 32))
    return image


def ossuary() -> Image.Image:
    image, _ = recess(DEPTHS, 16, 10, 0)
    for row, count in enumerate((2, 3, 4, 3, 4)):
        for place in range(count):
            if hashed(row, place, 52) > 0.12:
                image.alpha_composite(skull(), (24 - 4 * count + 8 * place, 19 + 8 * row))
    return image


def furnace() -> Image.Image:
    image, pen = recess(FOUNDRY, 15, 18, 0)
    coals = shaded(
        SIZE, lambda x, y: glowing(tone(EMBERS, (y - 28) / 8 + 2 * noise(x / 3, y / 5, (16, 16), 53)))
    )
    image.alpha_composite(within(coals, arch(24, 25, 57, 14, 0)))
    for x in range(13, 38, 5):
        pen.rectangle((x, 25 + abs(x - 24) // 3, x + 1, 57), FOUNDRY.wall[0])
    pen.rectangle((10, 43, 38, 44), FOUNDRY.wall[0])
    return image


def pipe(pen: ImageDraw.ImageDraw, left: int, top: int, bottom: int) -> None:
    for x, level in enumerate((0, 5, 7, 6, 5, 4, 2, 0)):
        pen.line((left + x, top, left + x, bottom), FOUNDRY.wall[level])
    for y in (top, (top + bottom) // 2, bottom - 3):
        pen.rectangle((left - 1, y, left + 8, y + 3), FOUNDRY.wall[6], FOUNDRY.wall[0])


def valves() -> Image.Image:
    image, pen = blank(*SIZE)
    for left, top, bottom in ((6, 0, 63), (20, 10, 63), (34, 0, 50)):
        pipe(pen, left, top, bottom)
    rust = ramp(0x6A2A20)[0]
    pen.circle((23, 26), 8, None, FOUNDRY.wall[0], 4)
    pen.circle((23, 26), 7, None, rust, 2)
    pen.line((17, 26, 29, 26), rust)
    pen.line((23, 20, 23, 32), rust)
    return image


def boiler() -> Image.Image:
    image, pen = blank(*SIZE)
    pipe(pen, 20, 0, 63)
    across = (2, 4, 5, 6, 7, 6, 6, 5, 5, 5, 4, 4, 3, 3, 2, 1)

    def plating(x: int, y: int) -> Colour:
        return tone(
            FOUNDRY.wall, across[(x - 8) // 2 % 16] - 3 * (y % 14 == 8) + 2 * (y % 14 == 10 and x % 4 == 0)
        )

    tank = [*arch(24, 8, 50, 15, 0)]
    tank[len(tank) // 2 : len(tank) // 2] = [(33, 56), (15, 56)]
    image.alpha_composite(outlined(within(shaded(SIZE, plating), tank), FOUNDRY.wall[0]))
    pen.circle((24, 29), 5, ramp(0x7C7058)[0], FOUNDRY.wall[0])
    pen.line((24, 29, 27, 26), EMBERS[1])
    return image


def variants(look: Look) -> list[Image.Image]:
    if look is KEEP:
        return [window(KEEP, MOONLIT, 13), statue(KEEP), arms(KEEP)]
    if look is DEPTHS:
        return [vein(), ossuary(), statue(DEPTHS)]
    if look is FOUNDRY:
        return [furnace(), valves(), boiler()]
    return [window(SPIRE, CANDLELIT, 7), slit(SPIRE), statue(SPIRE)]

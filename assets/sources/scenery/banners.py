"""Animated wall decoration: a banner, or in the foundry a train of cogs."""

from PIL import Image

from pixels import Colour, picture, ramp

from .brush import FRAMES, blank, cog, hashed, outlined, shaded, tone, wave
from .fixtures import SIZE
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look

FLAME = """
    .....x......
    .....xx.....
    ....xxx.....
    ....xxxx..x.
    .x.xxxxx.xx.
    .xxxxxxxxxx.
    xxxxx.xxxxxx
    xxxx..xxxxxx
    xxxx...x.xxx
    xxx......xxx
    .xx......xx.
    ..xx....xx..
    ............
    x.xx.xx.xx.x
    xxxxxxxxxxxx
    .xxxxxxxxxx.
"""
KEY = """
    ....xxxx....
    ...xx..xx...
    ..xx....xx..
    ..xx....xx..
    ...xx..xx...
    ....xxxx....
    .....xx.....
    ...xxxxxx...
    .....xx.....
    .....xx.....
    .....xxxxx..
    .....xxx....
    .....xxxxx..
    .....xx.....
"""
TOWER = """
    .xx.xxxx.xx.
    .xx.xxxx.xx.
    .xxxxxxxxxx.
    ..xxxxxxxx..
    ...xxxxxx...
    ...xx..xx...
    ...xx..xx...
    ...xxxxxx...
    ...xxxxxx...
    ...xxxxxx...
    ..xxx..xxx..
    ..xx....xx..
    .xxx....xxx.
    xxxx....xxxx
"""
# The device, the cloth, the thread, and how ragged the hem is.
CLOTHS = {
    KEEP: (FLAME, ramp(0x2A0E18, 0x3A121E, 0x4C1824), ramp(0x48361E, 0x604A26, 0x786030), 0),
    DEPTHS: (KEY, ramp(0x241C2A, 0x322538, 0x403046), ramp(0x44443A, 0x585648, 0x6C6856), 14),
    SPIRE: (TOWER, ramp(0x2C1844, 0x3C205A, 0x4E2A70), ramp(0x585868, 0x787888, 0x9898A4), 4),
}
HALF_WIDTH, LENGTH = 11, 54


def banner(look: Look, frame: int) -> Image.Image:
    text, cloth, thread, raggedness = CLOTHS[look]
    device = picture(text, {"x": thread[0]}).getchannel("A")

    def colour_at(x: int, y: int) -> Colour | None:
        down = y - 5
        ripple = down / 36 - frame / FRAMES
        across = x - 24 - round(2.2 * down / LENGTH * wave(ripple))
        inset = min(HALF_WIDTH + across, HALF_WIDTH - 1 - across)
        ragged = int(raggedness * hashed(across // 2))
        hem = LENGTH - (inset if look is SPIRE else HALF_WIDTH - inset) - ragged
        if inset < 0 or not 0 <= down < hem:
            return None
        on_device = (
            -6 <= across < 6 and 0 <= down - 14 < device.height and device.getpixel((across + 6, down - 14))
        )
        border = inset == 1 or down == 5 or (down == hem - 3 and inset > 1 and not raggedness)
        fold = 1.5 + 0.9 * wave(across / 14 + ripple) * min(1, 0.3 + down / 30) - (down < 2)
        return tone(thread if on_device or border else cloth, fold)

    image, pen = blank(*SIZE)
    pen.rectangle((9, 5, 38, 6), look.wall[7])
    for x in (7, 38):
        pen.rectangle((x, 4, x + 2, 7), thread[1])
    image.alpha_composite(shaded(SIZE, colour_at))
    return outlined(image, look.wall[0])


def cogs(frame: int) -> Image.Image:
    image, _ = blank(*SIZE)
    tones = FOUNDRY.wall
    for (x, y), radius, teeth, way in (((21, 22), 20, 12, 1), ((32, 49), 13, 8, -1)):
        wheel, pen = blank(*SIZE)
        pen.polygon(cog((x, y), radius, teeth, way * frame / FRAMES), tones[6])
        for reach, level in ((radius - 5, 7), (radius - 6, 1), (radius - 7, 3), (5, 1), (4, 7), (1, 0)):
            pen.circle((x, y), reach, tones[level])
        for bolt in range(teeth if radius > 15 else 0):
            turn = (bolt + frame / FRAMES) / teeth
            pen.point((x + round(9 * wave(turn + 0.25)), y + round(9 * wave(turn))), tones[7])
        image.alpha_composite(outlined(wheel, tones[0]))
    return image


def frames(look: Look) -> list[Image.Image]:
    return [cogs(frame) if look is FOUNDRY else banner(look, frame) for frame in range(FRAMES)]

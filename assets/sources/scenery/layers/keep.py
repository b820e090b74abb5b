"""A great hall: moonlit windows, an arcade, and piers with chandeliers between them."""

from PIL import Image

from ..brush import arch, hashed, wave
from .canvas import HEIGHT, WIDTH, Canvas, palette

NIGHT = palette(0x0A0A16, 0x15182C, 0x1E2544, 0x28365C, 0x384E78, 0x7C9CC4)


def window(canvas: Canvas, middle: int, top: int, bottom: int) -> None:
    for half_width, tone in ((45, 2), (43, 5), (40, 4), (37, 2)):
        canvas.shape(
            arch(middle, top + half_width * -3 // 2 + 56, bottom + half_width - 35, half_width), tone
        )
    for across in (-23, 0, 23):
        head = top + (62 if across == 0 else 56)
        canvas.shape(arch(middle + across, head, bottom, 9), 9)
        for y in range(head + 14, bottom - 5, 8):
            for x in (-9, -2, 5):
                shine = 8 + int(2.6 * hashed(middle + across + x, y) + 2.2 * (bottom - y) / (bottom - top))
                canvas.box(middle + across + x, y, middle + across + min(x + 5, 9), y + 6, shine)
        for y in range(head + 45, bottom - 10, 40):
            canvas.box(middle + across - 9, y, middle + across + 9, y + 1, 3)
    canvas.disc((middle, top + 36), 21, 4)
    for petal in range(8):
        canvas.disc(
            (middle + round(14 * wave(petal / 8)), top + 36 + round(14 * wave(petal / 8 + 0.25))),
            4,
            10 + petal % 2,
        )
    canvas.disc((middle, top + 36), 6, 12)


def windows() -> Image.Image:
    canvas = Canvas()
    canvas.box(0, 0, WIDTH, HEIGHT, 3)
    for y in range(0, HEIGHT, 6):
        for x in range(y % 12, WIDTH, 12):
            if hashed(x, y) < 0.22:
                canvas.box(x, y, x + 10, y + 4, 2 if hashed(y, x) < 0.5 else 4)
    for middle in range(96, WIDTH, 192):
        window(canvas, middle, 120, 340)
        canvas.shaft(middle + 96, 0, HEIGHT, 9, 3)
        for across in (-54, -18, 18, 54):
            canvas.shape(arch(middle + across, 400, 470, 13), 4)
            canvas.shape(arch(middle + across, 403, 470, 11), 1)

    def moonbeams(x: int, y: int) -> float:
        across = (x - 96 - (y - 230) * 0.45 + 96) % 192 - 96
        beam = max(0.0, 1 - (across / 58) ** 2) * (0.8 + 0.2 * wave(across / 23))
        return 2.2 * beam * max(0.0, 1 - abs(y - 330) / 200)

    canvas.lighten(moonbeams)
    return canvas.coloured(NIGHT)


def arcade() -> Image.Image:
    canvas = Canvas()
    canvas.box(0, 0, WIDTH, 220, 2)
    for middle in range(64, WIDTH, 128):
        canvas.shape(arch(middle, 86, 221, 64), 3)
    for middle in range(64, WIDTH, 128):
        canvas.shape(arch(middle, 92, 221, 60), 1)
        canvas.shape(arch(middle, 97, 221, 57), None)
        canvas.disc((middle + 64, 100), 11, 3)
        canvas.disc((middle + 64, 100), 8, None)
        canvas.shaft(middle + 64, 190, HEIGHT, 6, 2)
        for y, half_width in ((186, 11), (190, 9), (194, 7), (330, 8)):
            canvas.shaft(middle + 64, y, y + 3, half_width, 3)
    canvas.box(0, 440, WIDTH, HEIGHT, 2)
    for middle in range(8, WIDTH, 16):
        canvas.shape(arch(middle, 447, 470, 5), None)
    canvas.rim(-1, 0, 2)
    canvas.lighten(lambda x, y: (y - 360) / 110)
    return canvas.coloured(NIGHT)


def piers() -> Image.Image:
    canvas = Canvas()
    for middle, drop in ((150, 210), (534, 270)):
        for across, half_width in ((-15, 6), (15, 6), (0, 10)):
            canvas.shaft(middle + across, 0, HEIGHT, half_width, 1)
        for y in (150, 380):
            for down, half_width in ((0, 27), (5, 25), (10, 23)):
                canvas.shaft(middle, y + down, y + down + 3, half_width, 1)
        hook = middle + 192
        for y in range(0, drop, 6):
            canvas.box(hook - y // 6 % 2, y, hook + 1 + y // 6 % 2, y + 5, 1)
        for across in (-30, -15, 0, 15, 30):
            sag = 5 - across * across // 180
            canvas.line([(hook, drop), (hook + across, drop + 34 + sag)], 1)
            canvas.box(hook + across - 1, drop + 27 + sag, hook + across + 1, drop + 38 + sag, 1)
        canvas.line([(hook + x, drop + 42 - x * x // 180) for x in range(-33, 34, 3)], 1, 3)
    canvas.rim(-1, 0, 2)
    return canvas.coloured(NIGHT)


def layers() -> list[Image.Image]:
    return [windows(), arcade(), piers()]

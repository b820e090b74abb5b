"""The night outside a tower: the moon and stars, mountains with far castles, and turrets above the clouds."""

import math

from PIL import Image, ImageDraw

from pixels import rgb

from ..brush import Point, hashed, noise, wave
from .canvas import HEIGHT, WIDTH, Canvas, palette, ridge

SKY = palette(0x090A1C, 0x161838, 0x282858, 0x443E78, 0x7470A4, 0xA8ACD0)
MOON, MOON_RADIUS = (440, 170), 36


def cloud(canvas: Canvas, middle: int, base: int, length: int, tone: int) -> None:
    for down, lighter in ((0, 1), (2, 0)):
        for x in range(middle - length, middle + length):
            swell = 1 - ((x - middle) / length) ** 2
            height = swell * length * (0.05 + 0.16 * ridge(x, 48, base)) + 5 * swell * abs(
                wave(x / 46 + ridge(x, 96, 9))
            )
            if height >= down:
                canvas.line(
                    [(x, base - round(height) + down), (x, base + round(4 * swell * ridge(x, 32, middle)))],
                    tone + lighter,
                )


def sky() -> Image.Image:
    canvas = Canvas()
    canvas.box(0, 0, WIDTH, HEIGHT, 1)
    canvas.lighten(lambda x, y: y / 48 + 5 * max(0.0, 1 - math.dist((x, y), MOON) / 170) ** 2)
    for star in range(330):
        x, y, size = int(WIDTH * hashed(star, 1)), int(380 * hashed(star, 2)), hashed(star, 3)
        if size > 0.95:
            canvas.line([(x - 2, y), (x + 2, y)], 9)
            canvas.line([(x, y - 2), (x, y + 2)], 9)
        canvas.box(x, y, x, y, 8 + int(7 * size * size))
    for y in range(-MOON_RADIUS, MOON_RADIUS + 1):
        for x in range(-MOON_RADIUS, MOON_RADIUS + 1):
            if math.hypot(x, y) <= MOON_RADIUS + 0.3:
                seas = noise(x / 11, y / 9, (99, 99), 5) + 0.4 * noise(x / 3, y / 3, (99, 99), 6)
                tone = 14 - (seas > 0.78) - (math.hypot(x + 7, y + 5) > MOON_RADIUS)
                canvas.box(MOON[0] + x, MOON[1] + y, MOON[0] + x, MOON[1] + y, tone)
    for middle, base, length, tone in (
        (490, 209, 84, 8),
        (340, 150, 56, 6),
        (110, 200, 110, 6),
        (670, 250, 90, 7),
        (280, 270, 120, 8),
    ):
        cloud(canvas, middle, base, length, tone)
    return canvas.coloured(SKY)


def turret(canvas: Canvas, middle: int, top: int, half: int, tone: int) -> list[Point]:
    """Returns where its windows are."""
    canvas.shaft(middle, top, HEIGHT, half, tone)
    eave = half + 1 + half // 4
    canvas.shaft(middle, top, top + half, eave - 1, tone)
    for x in range(-eave + 2, eave - 1, 4):
        canvas.box(middle + x, top + half, middle + x + 1, top + half + half // 4, tone)
    peak = top - 3 * half - 4
    canvas.shape(
        [
            (middle - eave - 1, top),
            (middle - half // 2, top - half - 2),
            (middle, peak),
            (middle + half // 2, top - half - 2),
            (middle + eave + 1, top),
        ],
        tone - 1,
    )
    canvas.line([(middle, peak), (middle, peak - half)], tone)
    canvas.shape(
        [(middle, peak - half), (middle + half // 2 + 2, peak - half + 1), (middle, peak - half + 3)], tone
    )
    floors = range(top + half // 2, top + 9 * half, 2 * half + 3)
    return [(middle + round((hashed(middle, y) - 0.5) * half), y) for y in floors if hashed(y, middle) < 0.7]


def lamplit(canvas: Canvas, windows: list[Point], size: Point) -> Image.Image:
    image = canvas.coloured(SKY)
    for x, y in windows:
        ImageDraw.Draw(image).rectangle((x, y, x + size[0] - 1, y + size[1] - 1), rgb(0xB87C48))
    return image


def mountains() -> Image.Image:
    canvas = Canvas()
    for line, height, size, tone in ((400, 170, 128, 4), (440, 120, 192, 3)):
        for x in range(WIDTH):
            top = line - round(height * ridge(x, size, tone))
            canvas.line([(x, top), (x, HEIGHT)], tone)
            lit = round(400 * (ridge(x + 3, size, tone) - ridge(x - 3, size, tone)))
            if lit > 0:
                canvas.line([(x, top), (x, top + lit)], tone + 3)
    towers = ((150, 318, 5), (166, 290, 7), (184, 330, 5), (560, 305, 6), (578, 335, 4))
    windows = [window for tower in towers for window in turret(canvas, *tower, 3)]
    canvas.lighten(lambda x, y: (y - 370) / 30 if y < 480 else 3.7)
    return lamplit(canvas, windows, (1, 2))


def turrets() -> Image.Image:
    canvas = Canvas()
    towers = ((40, 330, 17), (74, 390, 11), (330, 400, 14), (680, 280, 20), (644, 370, 10))
    windows = [window for tower in towers for window in turret(canvas, *tower, 2)]
    canvas.rim(1, 0, 3)
    canvas.lighten(lambda x, y: (y - 420) / 30)
    for base, tone in ((500, 7), (525, 6), (550, 5)):
        for middle in range(base % 70, WIDTH, 128):
            cloud(canvas, middle, base + int(14 * hashed(middle)), 130, tone)
    return lamplit(canvas, [(x, y) for x, y in windows if y < 460], (2, 5))


def layers() -> list[Image.Image]:
    return [sky(), mountains(), turrets()]

"""A cavern: green mist and waterfalls, a ruined aqueduct, and dripstone with crystals in it."""

import random

from PIL import Image

from ..brush import arch, hashed, noise
from .canvas import HEIGHT, WIDTH, Canvas, palette, ridge

MIST = palette(0x060B0E, 0x0C1A1E, 0x142C30, 0x1E4444, 0x30685E, 0x5CA890)


def dripstone(canvas: Canvas, middle: int, root: int, tip: int, half_width: int, tone: int) -> None:
    def side(way: int, share: float) -> list[tuple[int, int]]:
        heights = range(root, tip, 3 if tip > root else -3)
        taper = ((y, ((tip - y) / (tip - root)) ** 1.5 * half_width) for y in heights)
        rough = ((y, reach * (0.7 + 0.6 * noise(y / 11, way, (99, 9), middle))) for y, reach in taper)
        return [(middle + round(way * share * (reach + 1)), y) for y, reach in rough]

    canvas.shape(side(-1, 1) + side(1, 1)[::-1], tone)
    canvas.shape(side(-1, 1) + side(-1, 0.45)[::-1], tone + 1)


def cave(canvas: Canvas, seed: int, roof: int, floor: int, count: int, size: int, tone: int) -> None:
    rng = random.Random(seed)
    for index in range(count):
        middle, length = WIDTH * index // count + rng.randrange(30), rng.randint(size // 3, size)
        dripstone(canvas, middle, roof - 45, roof + length, 8 + length // 5, tone)
        if rng.random() < 0.6:
            dripstone(canvas, middle + rng.randint(-3, 3), floor + 45, floor - length, 10 + length // 4, tone)
    for edge, line, way in ((0, roof, -1), (HEIGHT, floor, 1)):
        for x in range(WIDTH):
            canvas.line([(x, edge), (x, line + way * round(50 * ridge(x, 96, seed + way) - 10))], tone)


def mist() -> Image.Image:
    canvas = Canvas()
    canvas.box(0, 0, WIDTH, HEIGHT, 6)
    for middle in (130, 470, 600):
        for x in range(middle - 5, middle + 6):
            for y in range(100, 440, 7):
                canvas.line(
                    [(x, y), (x, y + 6)],
                    7 + int(2.6 * noise(x, y / 40, (WIDTH, 99), 3)) - abs(x - middle) // 4,
                )
    cave(canvas, 1, 170, 390, 26, 100, 4)
    canvas.lighten(lambda x, y: 3.2 * noise(x / 128, y / 70, (6, 99), 4) * max(0.0, 1 - abs(y - 310) / 230))
    for spark in range(130):
        x, y = int(WIDTH * hashed(spark, 1)), int(60 + 130 * hashed(spark, 2))
        canvas.box(x, y, x, y, 9 + 5 * hashed(spark, 3) // 1)
    return canvas.coloured(MIST)


def aqueduct() -> Image.Image:
    canvas = Canvas()
    for x in range(40, 424, 4):
        broken = max(0, abs(x - 232) - 130) * 2 + int(26 * ridge(x, 48, 5))
        canvas.box(x, 272 + broken // 4 * 4, x + 3, HEIGHT, 3)
    for y in range(300, 440, 5):
        for x in range(104 + y % 10, 350, 10):
            if hashed(x, y) < 0.25:
                canvas.box(x, y, x + 8, y + 3, 4)
    for middle in range(72, 424, 64):
        canvas.shape(arch(middle, 346, HEIGHT, 22, 0), None)
        for across in (-16, 16):
            canvas.shape(arch(middle + across, 304, 330, 9, 0), None)
    cave(canvas, 6, 120, 440, 13, 150, 2)
    canvas.rim(-1, -1, 1)
    canvas.lighten(lambda x, y: (y - 330) / 70)
    return canvas.coloured(MIST)


def columns() -> Image.Image:
    canvas = Canvas()
    for middle, waist in ((210, 290), (620, 240)):
        dripstone(canvas, middle, -20, waist + 150, 62, 0)
        dripstone(canvas, middle + 2, HEIGHT + 20, waist - 150, 70, 0)
    cave(canvas, 7, 60, 500, 9, 130, 0)
    canvas.rim(-1, 0, 2)
    for x, y, size in ((190, 410, 22), (640, 380, 17), (420, 490, 34)):
        for lean in (-2, 2, -1, 1, 0):
            foot, length = x + 3 * lean, size * 2 // (2 + abs(lean))
            tip = foot + lean * length // 3
            canvas.shape(
                [
                    (foot - 3, y),
                    (tip - 3, y - length + 4),
                    (tip, y - length),
                    (tip + 3, y - length + 4),
                    (foot + 3, y),
                ],
                6,
            )
            canvas.line([(foot - 1, y), (tip - 1, y - length + 2)], 9, 2)
    return canvas.coloured(MIST)


def layers() -> list[Image.Image]:
    return [mist(), aqueduct(), columns()]

"""An ironworks: chimneys in red smoke, blast furnaces, and lattice towers with wheels and ladles."""

import random

from PIL import Image

from ..brush import arch, cog, noise
from .canvas import HEIGHT, WIDTH, Canvas, palette

GLARE = palette(0x0E080C, 0x200E12, 0x3A1516, 0x5E2118, 0x94391A, 0xDC7428)


def chimneys() -> Image.Image:
    canvas, rng = Canvas(), random.Random(1)
    canvas.box(0, 0, WIDTH, HEIGHT, 3)
    canvas.lighten(lambda x, y: 1.8 * noise(x / 64, y / 22, (12, 99), 2) + noise(x / 24, y / 10, (32, 99), 3))
    for left in range(0, WIDTH, 32):
        roof, top, middle = rng.randint(310, 370), rng.randint(170, 300), left + rng.randint(6, 24)
        canvas.shape([(left, HEIGHT), (left, roof), (left + 32, roof - 12), (left + 32, HEIGHT)], 2)
        if rng.random() < 0.7:
            canvas.shape([(middle - 6, roof), (middle - 3, top), (middle + 3, top), (middle + 6, roof)], 2)
            canvas.box(middle - 5, top + 3, middle + 5, top + 5, 2)
            canvas.box(middle - 2, top - 1, middle + 2, top, 8)
        for x in range(left + 4, left + 28, 6):
            if rng.random() < 0.5:
                canvas.box(x, roof + 10, x + 2, roof + 15, 6)
    canvas.lighten(lambda x, y: (y - 110) / 62)
    return canvas.coloured(GLARE)


def furnaces() -> Image.Image:
    canvas = Canvas()
    stacks = ((110, 190, 44), (370, 250, 36), (590, 160, 50))
    for middle, top, half in stacks:
        canvas.shaft(middle, 0, top, half // 4, 2)
        bend = middle + half + 34
        canvas.line([(middle, top + 20), (bend - 20, top + 20), (bend, top + 40), (bend, HEIGHT)], 2, 11)
        for y in range(top + 60, HEIGHT, 46):
            canvas.shaft(bend, y, y + 3, 8, 2)
        for y in range(top, HEIGHT):
            swell = min(half, half // 3 + (y - top) // 2)
            hoop = (y - top) % 34 < 4
            canvas.shaft(middle, y, y, swell + 2 * hoop, 2 + hoop)
        for y in range(top + 6, HEIGHT, 34):
            for x in range(-half + 4, half, 7):
                if y > top + 60:
                    canvas.box(middle + x, y, middle + x, y, 5)
    canvas.rim(1, 0, 2)
    for middle, top, half in stacks:
        mouth = top + 112
        for inset, tone in ((0, 1), (2, 8), (5, 10), (9, 12)):
            canvas.shape(arch(middle, mouth + 2 * inset, mouth + 36, half // 2 - inset, 0), tone)
        for x in range(-half // 2 + 4, half // 2, 6):
            canvas.box(middle + x, mouth + 2, middle + x + 1, mouth + 36, 2)
    canvas.lighten(lambda x, y: (y - 300) / 55)
    return canvas.coloured(GLARE)


def gantries() -> Image.Image:
    canvas = Canvas()
    for centre, radius, teeth in (((240, 150), 62, 18), ((318, 212), 40, 12), ((660, 420), 70, 20)):
        canvas.shape(cog(centre, radius, teeth), 1)
        canvas.disc(centre, radius * 2 // 3, None)
        for x, y in cog(centre, radius * 3 // 4, 6)[1::4]:
            canvas.line([centre, (x, y)], 1, 7)
        canvas.disc(centre, radius // 5, 1)
    for middle in (240, 660):
        for way in (-1, 1):
            canvas.box(middle + 17 * way - 2, 0, middle + 17 * way + 2, HEIGHT, 1)
            canvas.line([(middle + 17 * way * (-1) ** step, 34 * step) for step in range(17)], 1, 3)
    for middle, drop in ((40, 220), (470, 150)):
        for y in range(0, drop, 6):
            canvas.box(middle - 1 - y // 6 % 2, y, middle + 1 + y // 6 % 2, y + 5, 1)
        canvas.line([(middle - 19, drop + 32), (middle, drop), (middle + 19, drop + 32)], 1, 2)
        canvas.shape(
            [
                (middle + x, drop + y)
                for x, y in ((-22, 28), (22, 28), (18, 56), (10, 64), (-10, 64), (-18, 56))
            ],
            1,
        )
    canvas.rim(0, 1, 3)
    canvas.lighten(lambda x, y: (y - 380) / 80)
    return canvas.coloured(GLARE)


def layers() -> list[Image.Image]:
    return [chimneys(), furnaces(), gantries()]

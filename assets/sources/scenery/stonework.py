"""Repeating patterns of stones and plates, as tones, and the sheets of tiles that are cut from them."""

import random
from collections.abc import Callable, Sequence

from PIL import Image

from pixels import sheet

from .brush import TILE, Point, hashed, noise

# A pattern repeats after so many pixels.
WIDTH, HEIGHT = 8 * TILE, 4 * TILE
PIXELS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
# A number for each pixel: the stone that it belongs to, or its tone.
Pattern = dict[Point, int]


def at(pattern: Pattern, x: int, y: int) -> int:
    return pattern[x % WIDTH, y % HEIGHT]


def tiled_noise(x: int, y: int, size: Point, seed: int) -> float:
    """Noise that repeats with the patterns."""
    return noise(x / size[0], y / size[1], (WIDTH // size[0], HEIGHT // size[1]), seed)


def bricks(width: int, height: int) -> Pattern:
    return {
        (x, y): y // height * 100 + (x + y // height % 2 * width // 2) % WIDTH // width for x, y in PIXELS
    }


def courses(heights: Sequence[int], widths: Sequence[int], seed: int) -> Pattern:
    """Rows of blocks of mixed widths."""
    rng, top = random.Random(seed), 0
    stones: Pattern = {}
    for height in heights:
        row: list[int] = []
        while len(row) < WIDTH:
            left = WIDTH - len(row)
            row += [top * WIDTH + len(row)] * (left if left <= max(widths) else rng.choice(widths[:-1]))
        shift = rng.randrange(0, WIDTH, 8)
        stones |= {(x, top + y): row[(x + shift) % WIDTH] for x in range(WIDTH) for y in range(height)}
        top += height
    return stones


def boulders(columns: int, rows: int, seed: int) -> Pattern:
    """Voronoi cells: each pixel belongs to the nearest of some scattered points."""
    width, height = WIDTH / columns, HEIGHT / rows

    def nearest(x: int, y: int) -> int:
        found = []
        for row in range(int(y / height) - 1, int(y / height) + 2):
            for column in range(int(x / width) - 1, int(x / width) + 2):
                stone = row % rows * columns + column % columns
                across, down = (
                    x / width - column - hashed(stone, seed),
                    y / height - row - hashed(seed, stone, 1),
                )
                found.append((across * across + down * down, stone))
        return min(found)[1]

    return {(x, y): nearest(x, y) for x, y in PIXELS}


def carved(stones: Pattern, seed: int, wear: float, relief: int = 1) -> Pattern:
    """Tones from 1 in the joints to 5 on the edges that face the light."""

    def level(x: int, y: int) -> int:
        stone = stones[x, y]

        def ends(across: int, down: int) -> bool:
            return at(stones, x + across, y + down) != stone

        rounded = (ends(0, -1) or ends(0, 2)) and (ends(-1, 0) or ends(2, 0)) and hashed(x, y) < 4 * wear
        if ends(1, 0) or ends(0, 1) or rounded:
            return 1
        face = (2, 3, 3, 3, 4)[int(5 * hashed(stone, seed))]
        blotch = tiled_noise(x + 7 * stone, y, (4, 2), seed)
        if ends(0, -relief) or ends(-1, 0):
            return face + (blotch > 1.5 * wear)
        if ends(0, 1 + relief + (blotch < 0.35)) or ends(2, 0):
            return max(2, face - 1)
        return max(2, face - (blotch < wear) + (blotch > 1 - wear / 2))

    return {(x, y): level(x, y) for x, y in PIXELS}


def riveted(plates: Pattern, seed: int) -> Pattern:
    tones = carved(plates, seed, wear=0.08)
    for x, y in PIXELS:

        def edge_at(across: int, down: int, x: int = x, y: int = y) -> bool:
            inner = at(plates, x + across - (across > 0) + (across < 0), y + down - (down > 0) + (down < 0))
            return inner == plates[x, y] != at(plates, x + across, y + down)

        if (edge_at(-3, 0) or edge_at(5, 0)) and (edge_at(0, -3) or edge_at(0, 5)):
            tones[x, y], tones[x, (y + 1) % HEIGHT] = 6, 1
    return tones


def dual_grid(block: Callable[[int], Image.Image]) -> Image.Image:
    """
    A tile is centred where four cells meet, and so shows a quarter of each. The bits of a number say which
    are filled: 1 top left, 2 top right, 4 bottom left, 8 bottom right. `block` gives a whole pattern of
    tiles for one number.
    """
    return sheet([[block(4 * row + column) for column in range(4)] for row in range(4)], (WIDTH, HEIGHT))

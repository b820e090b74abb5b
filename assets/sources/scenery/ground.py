"""Solid ground. Its dark outline and light rim lie exactly where bodies stop."""

from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from pixels import Colour, ramp, rgb

from .brush import TILE, glowing, hashed, shaded, tone
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look
from .stonework import HEIGHT, WIDTH, Pattern, at, boulders, carved, courses, dual_grid, riveted, tiled_noise

HALF = TILE // 2
FAR = 99
MOSS = ramp(0x12241E, 0x1E4030, 0x2E5C3C, 0x4C8450, 0x8CBC70)
BRASS = ramp(0x6C5428, 0x947434)
SNOW = ramp(0x6874A8, 0x98A8D4, 0xC4D2F0, 0xF0F6FF)


@dataclass(frozen=True)
class EdgeDistances:
    """A pixel's distance to the ground's surface in each direction."""

    solid: bool
    up: int
    down: int
    left: int
    right: int
    # To the air in any direction, which differs from the rest at an inner corner.
    nearest: int

    @property
    def side(self) -> int:
        return min(self.left, self.right)


def edge_distances(filled: int, x: int, y: int) -> EdgeDistances:
    column, row = x // HALF, y // HALF
    solid = bool(filled >> (2 * row + column) & 1)

    def differs(column: int, row: int) -> bool:
        return bool(filled >> (2 * row + column) & 1) != solid

    across, along = (x - HALF if column else HALF - 1 - x), (y - HALF if row else HALF - 1 - y)
    sideways = across if differs(1 - column, row) else FAR
    upright = along if differs(column, 1 - row) else FAR
    diagonal = max(across, along) if differs(1 - column, 1 - row) else FAR
    up, down = (upright, FAR) if row else (FAR, upright)
    left, right = (sideways, FAR) if column else (FAR, sideways)
    return EdgeDistances(solid, up, down, left, right, min(sideways, upright, diagonal))


def rim(look: Look, where: EdgeDistances, level: int) -> Colour | None:
    """The sides and the underside, which all looks share."""
    if not where.solid or where.side + where.down == 0:
        return None
    if where.nearest == 0:
        return look.ground[0]
    if where.nearest == 1:
        return tone(look.ground, max(level + 1, 4) + (where.down != 1))
    return tone(look.ground, level + (where.nearest < 4 and level > 1))


def outline_above(look: Look, where: EdgeDistances) -> Colour | None:
    return look.ground[0] if where.down == 0 else None


def capstones(x: int, y: int, where: EdgeDistances, level: int) -> Colour | None:
    if not where.solid:
        return outline_above(KEEP, where)
    if where.up > 6 or where.side == 0:
        return rim(KEEP, where, level)
    if x % TILE == TILE - 1 and where.side > 2:
        return KEEP.ground[(5, 3, 2, 2, 2, 1, 1)[where.up]]
    worn = tiled_noise(x, y, (4, 2), 3) < 0.25 and 0 < where.up < 4
    return KEEP.ground[(7, 6, 5, 5, 4, 1, 2)[where.up] - worn + (x % TILE == 0 and 0 < where.up < 5)]


def turf(x: int, y: int, where: EdgeDistances, level: int) -> Colour | None:
    if not where.solid:
        blade = int(5 * hashed(x, 5) * tiled_noise(x, 0, (8, 64), 6)) if x % 2 else 0
        return MOSS[3 if where.down else 4] if where.down < blade else outline_above(DEPTHS, where)
    depth = 2 + int(3.2 * tiled_noise(x, 0, (4, 64), 7) + 1.6 * hashed(x, 8))
    if where.up <= depth and where.side > 0:
        return MOSS[4 if where.up == 0 else 3 if where.up < depth - 1 else 2 if where.up < depth else 0]
    bite = int(2.6 * tiled_noise(x, y, (4, 4), 9))
    if where.up > 2 and min(where.side, where.down) < FAR:
        inset = min(where.side, where.down, where.side + where.down - 3) - bite
        if inset < 0:
            return None
        return rim(DEPTHS, EdgeDistances(True, FAR, where.down - bite, FAR, FAR, inset), level)
    if level > 3 and where.nearest > 4 and hashed(x, y, 10) < 0.003:
        return glowing(rgb(0x2E7F7A))
    return rim(DEPTHS, where, level)


def tread(x: int, y: int, where: EdgeDistances, level: int) -> Colour | None:
    if not where.solid:
        return outline_above(FOUNDRY, where)
    if where.up > 7 or where.side == 0:
        rusty = tiled_noise(x, y, (4, 16), 11) * tiled_noise(x, y, (16, 8), 12) > 0.55 and where.nearest > 1
        return rgb(0x544E58) if rusty and level > 1 else rim(FOUNDRY, where, level)
    if 3 <= where.up <= 5 and where.side > 1:
        stripe = BRASS[where.up > 3 and hashed(x, y) > 0.15]
        return stripe if (x + where.up) % 8 < 4 else FOUNDRY.ground[1]
    return FOUNDRY.ground[(7, 6, 2, 5, 5, 5, 4, 1)[where.up]]


def snowcap(x: int, y: int, where: EdgeDistances, level: int) -> Colour | None:
    if not where.solid:
        icicle = int(9 * hashed(x, 13) * tiled_noise(x, 0, (8, 64), 14)) - 2 if x % 2 else 0
        return SNOW[0] if where.up < icicle else outline_above(SPIRE, where)
    depth = 2 + int(4 * tiled_noise(x, 0, (8, 64), 15)) + (where.side < 3)
    if where.up <= depth and where.side > 0:
        return SNOW[3 if where.up == 0 else 2 if where.up < depth - 1 else 1 if where.up < depth else 0]
    return rim(SPIRE, where, 1 if where.up == depth + 1 else level)


Finish = Callable[[int, int, EdgeDistances, int], Colour | None]
STYLES: dict[Look, tuple[Callable[[], Pattern], Finish]] = {
    KEEP: (lambda: carved(courses((16, 8, 8, 16, 16), (16, 24, 24, 32), 1), 1, wear=0.22), capstones),
    DEPTHS: (lambda: carved(boulders(8, 6, 2), 2, wear=0.2, relief=2), turf),
    FOUNDRY: (lambda: riveted(courses((16, 16, 16, 16), (16, 32, 32, 40), 3), 3), tread),
    SPIRE: (lambda: carved(courses((8,) * 8, (12, 16, 20, 28), 4), 4, wear=0.15), snowcap),
}


def autotiles(look: Look) -> Image.Image:
    pattern, finish = STYLES[look]
    tones = pattern()

    def block(filled: int) -> Image.Image:
        spots = [[edge_distances(filled, x, y) for x in range(TILE)] for y in range(TILE)]

        def colour_at(column: int, row: int) -> Colour | None:
            x, y = (column - HALF) % WIDTH, (row - HALF) % HEIGHT
            return finish(x, y, spots[row % TILE][column % TILE], at(tones, x, y))

        return shaded((WIDTH, HEIGHT), colour_at)

    return dual_grid(block)

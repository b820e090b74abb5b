"""Pillars, and the posts under platforms. They are in the wall's tones, since nothing collides with them."""

from PIL import Image

from pixels import Colour, ramp

from .brush import TILE, hashed, shaded, tone
from .looks import DEPTHS, FOUNDRY, SPIRE, Look

# Tones across a round shaft.
ROUND = (0, 2, 4, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1, 1, 0)
# From a pillar's end inward: by how much each row is wider than the shaft, and lighter.
MOULDING = ((5, 0), (5, 1), (5, 0), (5, -1), (4, -4), (4, 0), (3, 0), (3, -1), (2, -1), (1, -1), (0, -4), (1, 1), (1, -1), (0, -3), (0, -1), (0, 0))  # fmt: skip
OLD_WOOD = ramp(0x0C0A0E, 0x171418, 0x1F1A1E, 0x292124)


def column(look: Look, x: int, y: int, flare: int, lighter: int, seed: int) -> Colour | None:
    half = 9 + flare
    across = x - TILE + half
    if not 0 <= across < 2 * half:
        return None
    if across in (0, 2 * half - 1):
        return look.wall[0]
    level = ROUND[1 + (across - 1) * 16 // (2 * half - 2)] + lighter
    if look is DEPTHS:
        level -= hashed(x // 2, y // 3, seed) < 0.3
    elif look is SPIRE:
        level -= 2 * ((x + y) % 8 == 0 and flare == 0)
    else:
        level -= across % 4 == 0 and flare == 0
    return tone(look.wall, max(1, level - 2 * (y == TILE - 1 and seed == 1)))


def girder(x: int, y: int, flare: int) -> Colour | None:
    edge = min(x, 2 * TILE - 1 - x) - 6
    if flare > 2 and edge >= -3:
        return FOUNDRY.wall[0 if edge == -3 else 7 if x % 6 == 0 and y % 11 == 3 else 4]
    if 0 <= edge < 5:
        return FOUNDRY.wall[7 if edge == 2 and y % 8 == 3 else (0, 5, 4, 4, 1)[edge]]
    brace = min(abs(x - 8 - y), abs(23 - x - y))
    return FOUNDRY.wall[(5, 4, 1)[brace]] if edge >= 5 and brace < 3 else None


def pillar(look: Look) -> list[Image.Image]:
    """The capital, two pieces of shaft, and the base."""
    plain = ((0, 0),) * TILE

    def piece(rows: tuple[tuple[int, int], ...], seed: int) -> Image.Image:
        if look is FOUNDRY:
            return shaded((2 * TILE, TILE), lambda x, y: girder(x, y, rows[y][0]))
        return shaded((2 * TILE, TILE), lambda x, y: column(look, x, y, *rows[y], seed))

    return [piece(rows, seed) for seed, rows in enumerate((MOULDING, plain, plain, MOULDING[::-1]))]


def post(look: Look) -> Image.Image:
    tones = (look.wall[0], *look.wall[2:5]) if look is FOUNDRY else OLD_WOOD
    return shaded((6, TILE), lambda x, y: tones[max(0, (0, 3, 2, 2, 1, 0)[x] - (hashed(x, y // 3) < 0.2))])

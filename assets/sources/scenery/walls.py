"""The wall behind the action. It breaks off here and there, to show the backdrop."""

from PIL import Image

from pixels import Colour, ramp

from .brush import TILE, hashed, shaded, tone
from .looks import DEPTHS, FOUNDRY, KEEP, Look
from .stonework import HEIGHT, WIDTH, at, boulders, bricks, carved, dual_grid, riveted, tiled_noise

HALF = TILE // 2
LICHEN = ramp(0x141E1E, 0x172422, 0x1B2B27)


def cover(filled: int, x: float, y: float) -> float:
    """From 0 to 1: how much wall there is around a point of a tile."""
    across, down = x / TILE, y / TILE
    top, bottom = ((pair & 1) * (1 - across) + (pair >> 1 & 1) * across for pair in (filled, filled >> 2))
    return top * (1 - down) + bottom * down


def brickwork(look: Look) -> Image.Image:
    stones = bricks(TILE, HALF)
    tones = carved(stones, 21, wear=0.25 if look is KEEP else 0.12)

    def colour_at(filled: int, column: int, row: int) -> Colour | None:
        x, y = column - HALF, row - HALF
        # Whole bricks fall out. Those of a tile's lower row are shared with the tiles beside it.
        centre = (column % TILE // HALF * TILE, 12) if row % TILE >= HALF else (HALF, 4)
        if cover(filled, *centre) < 0.15 + 0.7 * hashed(at(stones, x, y), 22):
            return None
        return look.wall[at(tones, x, y)]

    return dual_grid(lambda filled: shaded((WIDTH, HEIGHT), lambda x, y: colour_at(filled, x, y)))


def rock() -> Image.Image:
    # Tall folds with soft joints, so that it is never taken for the ground's boulders.
    tones = carved(boulders(12, 2, 23), 23, wear=0.25)

    def colour_at(filled: int, x: int, y: int) -> Colour | None:
        inside = cover(filled, x % TILE + 0.5, y % TILE + 0.5) - 0.2 - 0.5 * tiled_noise(x, y, (8, 8), 24)
        if inside < 0.14:
            return None if inside < 0 else DEPTHS.wall[1 if inside < 0.06 else 2]
        level = at(tones, x, y)
        if tiled_noise(x, y, (32, 16), 25) + 0.35 * tiled_noise(x, y, (2, 4), 26) > 1.0:
            return tone(LICHEN, level - 2)
        return DEPTHS.wall[min(level, 4)]

    return dual_grid(lambda filled: shaded((WIDTH, HEIGHT), lambda x, y: colour_at(filled, x, y)))


def panels() -> Image.Image:
    plates = bricks(2 * TILE, 2 * TILE)
    tones = riveted(plates, 27)

    def colour_at(filled: int, column: int, row: int) -> Colour | None:
        x, y = column - HALF, row - HALF
        # Whole plates are missing, but for the frame that they were riveted to.
        quarter = 2 * (row % TILE // HALF) + column % TILE // HALF
        if not filled >> quarter & 1:
            across = min(x % TILE, TILE - 1 - x % TILE)
            upright = filled >> (quarter ^ 2) & 1 and across < 1
            stub = filled >> (quarter ^ 1) & 1 and (across < 2 or y % TILE in (3, 4) and across < 6)
            return FOUNDRY.wall[1] if upright or stub else None
        louvred = hashed(at(plates, x, y), 28) < 0.3 and all(
            at(plates, x + across, y + down) == at(plates, x, y) for across in (-6, 7) for down in (-7, 7)
        )
        return FOUNDRY.wall[(1, 2, 4, 3)[y % 4] if louvred else at(tones, x, y)]

    return dual_grid(lambda filled: shaded((WIDTH, HEIGHT), lambda x, y: colour_at(filled, x, y)))


def autotiles(look: Look) -> Image.Image:
    return rock() if look is DEPTHS else panels() if look is FOUNDRY else brickwork(look)

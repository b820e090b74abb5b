"""A goal: the pieces of a stone gate of any size, and the whirl within it."""

import math

from PIL import Image

from pixels import sheet

from .drawing import CLOTH, PLAIN, Drawing, computed, drawn, image

CELL = (16, 16)
WHIRL_RADIUS = 48
WHIRL_FRAMES = 8

# The left one. It repeats downward.
PILLAR = drawn(
    """
    k99987k
    k98887k
    k86d67k
    k86dd6k
    k86d67k
    k86c67k
    k88877k
    k66666k
    k99987k
    k98887k
    k6d6d6k
    k86d67k
    k86c67k
    k88677k
    k88877k
    k66666k
    """
)
LINTEL = drawn(
    """
    kkkkkkkkkkkkkkkk
    9999999699999996
    9888888698888886
    886cdc76886dcd76
    8886667688866676
    7777777677777776
    kkkkkkkkkkkkkkkk
    """
)
SHOULDER = drawn(
    """
    kkkkkkkkkkkkkkkk
    kHHHHHHGk9999996
    kHfffffgk8888886
    kHfdddfgk8888876
    kHfddcfgk8888776
    kHfdccfgk6777776
    kHfffffgk96666kk
    kGggggggk887kk..
    kkkkkkkkk87k....
    k999869887k.....
    k98876887k......
    k8887687k.......
    k888767k........
    k888767k........
    k77776k.........
    k66666k.........
    """
)
PLINTH = drawn(
    """
    kkkkkkkk.
    kHHHGGgk.
    kkkkkkkkk
    k9999987k
    k9888877k
    k8887776k
    """,
    0,
    10,
)
BOWL = drawn(
    """
    kkkkkkkkkkk
    kHHHHGGGggk
    .kGGGgggfk.
    ..kkggfkk..
    ...kGgfk...
    """,
    0,
    11,
)
GRATE = drawn("..k32k.. ..k32k.. kkk43kkk 33354333 22232222 kkk21kkk ..k32k.. ..k32k..")
PORTCULLIS = {
    (x + right, y + down): it for (x, y), it in GRATE.items() for right in (0, 8) for down in (0, 8)
}


def whirl(frame: int) -> Drawing:
    """Three arms that wind into a bright eye, and thin out to nothing at the rim."""

    def symbol_at(x: float, y: float) -> str | None:
        reach = math.hypot(x, y * 0.85)
        turn = math.atan2(y, x) * 3 / math.tau + 0.62 * math.sqrt(reach) + frame / WHIRL_FRAMES
        dither = 0.04 if (x + y) % 2 < 1 else -0.04
        # Rounded, so that floating-point differences between machines cannot change a shade.
        light = round((1 - turn % 1) * (1 - reach / 44) + max(0, 1 - reach / 8) + dither, 4)
        shades = ((0.85, "d"), (0.62, "c"), (0.4, "b"), (0.17, "a"))
        return next((symbol for least, symbol in shades if light > least), None)

    return computed(WHIRL_RADIUS, symbol_at)


def make_whirl() -> Image.Image:
    cell, origin = (2 * WHIRL_RADIUS, 2 * WHIRL_RADIUS), (WHIRL_RADIUS, WHIRL_RADIUS)
    return sheet([[image(whirl(frame), cell, origin) for frame in range(WHIRL_FRAMES)]], cell)


def make_gate() -> Image.Image:
    """The pieces' stone, what is dyed of them, and a flame to dye."""
    pieces = (PILLAR, LINTEL, SHOULDER, PLINTH, BOWL, PORTCULLIS)
    rows = [[image(piece, CELL, (0, 0), layer) for piece in pieces] for layer in (PLAIN, CLOTH)]
    return sheet([*rows, [image(flame(frame), CELL, (8, 16)) for frame in range(6)]], CELL)


def flame(frame: int) -> Drawing:
    def symbol_at(x: float, y: float) -> str | None:
        height, phase = -y / (12.5 + (0, 1.5, 2.5, 0.5, 2, 1)[frame]), frame * math.tau / 6
        if not 0 < height < 1:
            return None
        sway = 1.8 * height * math.sin(height * 6 - phase)
        edge = round(abs(x + 0.5 - sway) / (4.4 * (1 - height) ** 0.7 * min(1, 0.7 + 2 * height)), 4)
        return None if edge > 1 else "d" if edge + height < 0.75 else "c" if edge + height < 1.25 else "b"

    return computed(16, symbol_at)

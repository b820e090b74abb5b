"""The crate, the orb and the keg, which the game turns. Each row has a body, what is dyed, a halo and a gloss."""

import math

from PIL import Image

from pixels import sheet

from .drawing import CLOTH, PLAIN, Drawing, computed, drawn, image, outlined, recoloured

CELL = (20, 20)
ORIGIN = (10, 10)

# Lit from no side, since any side may be up.
CRATE = drawn(
    """
    kkkkkkkkkkkkkkkk
    kddddXXXXXXddddk
    kdaccWWWWWWccadk
    kdcdcuuuuuucdcdk
    kdccdcwwwwcdccdk
    kXWubdcwwcdbuWXk
    kXWuvbdccdbvuWXk
    kXWuWWbddbWWuWXk
    kXWuwwcddcwwuWXk
    kXWuvcdbbdcvuWXk
    kXWucdbWWbdcuWXk
    kdccdbwwwwbdccdk
    kdcdbuuuuuubdcdk
    kdaccWWWWWWccadk
    kddddXXXXXXddddk
    kkkkkkkkkkkkkkkk
    """,
    -8,
    -8,
)

KEG = drawn(
    """
    ..kkkkkkkkkk..
    .kqrRSRRrRrqk.
    .kcddddddccbk.
    kqrRSRRRrRRrqk
    kqrRSRRPrRRrqk
    kqrRSRPQrRRrqk
    kqrRSPQQPRRrqk
    kqrRPQ##QPRrqk
    kqrRPQ##QPRrqk
    kqrRSPQQPRRrqk
    kqrRSRRRrRRrqk
    .kcddddddccbk.
    .kqrRSRRrRrqk.
    ..kkkkkkkkkk..
    """,
    -7,
    -7,
)


def orb(x: float, y: float) -> str | None:
    """A ball of glass in three steel claws, which show it spinning."""
    reach, third = math.hypot(x, y), (math.atan2(y, x) * 3 / math.tau + 0.26) % 1
    if reach > 6.1:
        return "k" if reach < 7.1 else None
    if reach > 3.6 and abs(third - 0.5) < 0.042 * (reach - 2):
        return "5" if reach > 5 else "4"
    if reach > 3.2 and abs(third - 0.5) < 0.042 * reach:
        return "a"
    return "d" if reach < 3.2 else "c" if reach < 5 else "b"


ORB = computed(7, orb)
GLOSS = drawn(".## ##. #..", -3, -3)


def halo(body: Drawing) -> Drawing:
    return recoloured({point: it for point, it in outlined(body).items() if point not in body}, "k", "#")


def make() -> Image.Image:
    rows = [
        ((body, PLAIN), (body, CLOTH), (halo(body), PLAIN), (gloss, PLAIN))
        for body, gloss in ((CRATE, {}), (ORB, GLOSS), (KEG, {}))
    ]
    return sheet([[image(layer, CELL, ORIGIN, colours) for layer, colours in row] for row in rows], CELL)

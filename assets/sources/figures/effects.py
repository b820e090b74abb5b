"""Small animations, one a row. Those in cloth's greys take their colour from the game."""

import math

from PIL import Image

from pixels import sheet

from .drawing import Drawing, computed, drawn, image, outlined, strip, turned

CELL = (32, 32)
ORIGIN = (16, 16)

PUFF = strip(
    """
    ....... ....... ..dd... ..dd... .dd.... .d.....
    ....... ..dd... .ddddd. .dddc.d .dc...d .......
    ..dd... .ddddc. dddddcc ddcc.dc ......c ......c
    ..ddc.. .dddcc. ddddccb .cc..cb c...... .......
    ...cc.. ..dccb. .cdccbb ...dc.. ...cc.. .......
    ....... ...cb.. ..ccbb. ..ccb.. ...b... ...b...
    ....... ....... ....... ....... ....... .......
    """,
    -3,
    -3,
)

STAR = strip(
    """
    ......... ....d.... ....c.... ....b....
    ....d.... ....d.... .c..d..c. .........
    ...ddd... ..c.d.c.. ......... .........
    ..ddddd.. ...ddd... ......... .........
    .ddddddd. dddd.dddd cd.....dc b.......b
    ..ddddd.. ...ddd... ......... .........
    ...ddd... ..c.d.c.. ......... .........
    ....d.... ....d.... .c..d..c. .........
    ......... ....d.... ....c.... ....b....
    """,
    -4,
    -4,
)

FLAME = strip(
    """
    ....... ...o... ....o.. ..o.... ....... .......
    ...o... ...oo.. ...oo.. ..oo... ...n... .......
    ...oo.. ..oOo.. ..oOo.. ..oOo.. ...on.. ...n...
    ..oOo.. ..OPOo. .oOPo.. ..oOOo. ..noo.. ...m...
    .oOPOo. .oPQPo. .oPPOo. ..oPOo. ..nOn.. ..mn...
    .OPQPO. oOPQPOo .oPQPo. ...oo.. ...n... .......
    .OQ#QO. .OPQPO. ..OPO.. ....... ....... .......
    ..PQP.. ..oOo.. ...o... ....... ....... .......
    """,
    -3,
    -5,
)

# Thrown to the right.
SPLASH = strip(
    """
    ............. ............. .........S... ...........R.
    ............. ......SS..... .......RSR... .........r...
    ...S......... ....SRR...... .....r....... .............
    .SSR.S....... ..SRRr...SS.. ..........RS. ............R
    SZZSSSS...... .RSSRRRSRRR.. ...r..rR..rR. .......r.....
    .SSRR........ ..RRrr....... ............. .............
    ...R.R....... ....rRRS..... ......r.RS... .............
    ............. .......R..... ........rR... ..........r..
    """,
    -1,
    -4,
)

BOMB = drawn(
    """
    ..PQQP..
    .PQ#Q1O.
    PQ##Q1PO
    Q###11PO
    QQQ11QPO
    P111QQPo
    .OPPPPo.
    ..OOoo..
    """,
    -4,
    -4,
)


# The hook points to the right, and its origin is where it touches. It is open, and then closed.
CLAWS = strip(
    """
    ....5554. .........
    ...54..5. ....554..
    ...4..... ...54.55.
    GG443.... GG443..5.
    gG55555#. gG55555#.
    gg332.... gg332..4.
    ...3..... ...33.44.
    ...33..4. ....334..
    ....3344. .........
    """,
    -7,
    -4,
)
LINKS = [drawn(".555. 4...4 .333.", -2, -1), drawn("45554", -2, 0)]


# It points to the right, and the game holds it by the grip.
SWORD = drawn(
    """
    ....G..................
    ....G5555555555555555..
    GvwwH#################5
    ....G4444444444444444..
    ....g..................
    """,
    -12,
    -2,
)


def sword_arc(frame: int) -> Drawing:
    """A crescent, which thins from its upper end."""

    def symbol_at(x: float, y: float) -> str | None:
        depth = 24 - math.hypot(x + 9, y)
        width = (1 - (y / 15) ** 2) * (6, 5, 3, 1.6)[frame] * (1 + y / 30)
        return (
            None if not 0 < depth < width else "#" if depth < 2 - frame / 2 else "K" if depth < 3.5 else "J"
        )

    return computed(15, symbol_at)


def cloud(frame: int) -> Drawing:
    """Three balls of smoke that swell, then shrink and drift apart."""
    size, apart = (0.55, 0.85, 1.0, 0.9, 0.7, 0.48, 0.26)[frame], 0.6 + 0.2 * frame

    def symbol_at(x: float, y: float) -> str | None:
        for centre_x, centre_y, radius in ((-3, 2, 4.2), (3.5, 1.5, 4.6), (0, -2.5, 5.2)):
            across, down = (x - centre_x * apart) / (radius * size), (y - centre_y * apart) / (radius * size)
            if math.hypot(across, down) < 1:
                from_light = math.hypot(across + 0.3, down + 0.4)
                return "d" if from_light < 0.6 else "c" if from_light < 1.05 else "b"
        return None

    return computed(10, symbol_at)


def ring(frame: int, flatness: float) -> Drawing:
    """It widens, thins, and breaks into dashes."""
    radius, width = (5, 9, 12, 14, 15)[frame], (2, 2, 1.6, 1.2, 1.1)[frame]

    def symbol_at(x: float, y: float) -> str | None:
        outside = math.hypot(x, y * flatness) > radius
        inside = math.hypot(x / (radius - width), y / max(0.1, radius / flatness - width * 0.7)) < 1
        gap = (math.atan2(y * flatness, x) * 4 / math.pi + 0.2) % 1 < (frame - 2) * 0.3
        return None if outside or inside or gap else "d" if frame < 3 else "c"

    return computed(16, symbol_at)


def tumbling(piece: Drawing) -> list[Drawing]:
    return [turned(piece, eighths) for eighths in range(0, 8, 2)]


def make() -> Image.Image:
    rows = [
        PUFF,
        [cloud(frame) for frame in range(7)],
        STAR,
        FLAME,
        SPLASH,
        [ring(frame, 1) for frame in range(5)],
        [ring(frame, 3) for frame in range(5)],
        tumbling(outlined(BOMB)),
        strip("... H.. .H. ..H \n gGH .G. .G. .G. \n ... ..g .g. g..", -1, -1),
        tumbling(drawn("HSSR GRRr", -2, -1)),
        tumbling(drawn(".98. 9887 .776", -2, -1)),
        [outlined(it) for it in (*CLAWS, *LINKS)],
        [outlined(SWORD), *map(sword_arc, range(4))],
        # Stretched into lines and specks.
        [drawn("#")],
    ]
    return sheet([[image(frame, CELL, ORIGIN) for frame in row] for row in rows], CELL)

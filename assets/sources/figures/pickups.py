"""The flask, armour and fury, the stand that every pickup floats over, the jump pad, the spawn shield and the flag."""

import math

from PIL import Image

from pixels import sheet

from .drawing import CLOTH, Drawing, computed, drawn, image, moved, outlined, recoloured, stacked, strip

CELL = (40, 40)
ORIGIN = (20, 20)

FLASKS = strip(
    """
    ....XXW.... ....XXW.... ....XXW.... ....XXW....
    ....WWw.... ....WWw.... ....WWw.... ....WWw....
    ...55443... ...55443... ...55443... ...55443...
    ....513.... ....513.... ....513.... ....5S3....
    ..5511133.. ..5511133.. ..551S133.. ..5511133..
    .5#SSS1113. .5#SSSSSS3. .5#11SSSS3. .5#SSSSSS3.
    5#SSRZRSSR3 5#SRRZRSRr3 5#SSSZRRRr3 5#SRRZRRRr3
    5SRRRZRRRr3 5SRRRZRRRr3 5SRRRZRRRr3 5SRRRZRRRr3
    4SRZZ#ZZRr3 4SRZZ#ZZRr3 4SRZZ#ZZRr3 4SRZZ#ZZRr3
    4RRRRZRRSr3 4RRRRZRRrr3 4RRRRZRRrr3 4RRRRZRRrr3
    .4RRRZRrr3. .4RRRZRrr3. .4RRRZRrr3. .4RRRZRSr3.
    ..4rrrrr3.. ..4rrrrr3.. ..4rrrrr3.. ..4rrrrr3..
    ...33332... ...33332... ...33332... ...33332...
    """,
    -5,
    -7,
)

ARMOUR = drawn(
    """
    .554.....433.
    5#5543334443.
    5554G#5G44332
    .44G5#554G32.
    ..45#554432..
    ..45#544332..
    ..455544332..
    ...4554432...
    ...GGHGGgg...
    ..455444332..
    ..44.443.22..
    """,
    -6,
    -6,
)
# A burning skull.
FURIES = strip(
    """
    ...o...o... .....o...o.
    ..oO..oO.o. .o..oO..oo.
    .oOPooOPoo. .ooOPOooOo.
    .oOZZZZZOo. .oOZZZZZOo.
    oOZZZZZZzOo oOZZZZZZzOo
    oZZkkZkkzzo oZZkkZkkzzo
    nZZSkZkSzzn nZZPkZkPzzn
    nzZZZkZZzyn nzZZZkZZzyn
    .nzZZZZzyn. .nzZZZZzyn.
    ..nZkZkzn.. ..nZkZkzn..
    ...zzyyy... ...zzyyy...
    """,
    -5,
    -6,
)

# The origin is on the floor.
STAND = drawn(
    """
    GHHGGGGGGGGGGg
    .f7888888776f.
    ...67777666...
    .789998888776.
    """,
    -7,
    -4,
)


PAD = drawn(
    """
    ..4JKKKKKKKKKKJ4..
    .33ijJJJJJJJJji33.
    432222222222222231
    """,
    -9,
    -3,
)
CHEVRON = drawn("....KK.... ..KKJJKK.. KKJJ..JJKK JJ......JJ", -5, 0)


def jump_pad(frame: int) -> Drawing:
    """A plate, and arrows that rise from it and fade."""
    plate = {(x, y): symbol for (x, y), symbol in outlined(PAD).items() if y < 0}
    lower, upper = (moved(CHEVRON, 0, -8 - 3 * frame // 2 - 6 * step) for step in (0, 1))
    return stacked(recoloured(upper, "KJ", "Jj" if frame < 2 else "ji"), lower, plate)


def shield(frame: int) -> Drawing:
    """An oval of light, with two glints that circle it."""

    def symbol_at(x: float, y: float) -> str | None:
        reach = math.hypot(x / 14, y / 18)
        glint = (math.atan2(y, x) / math.pi - frame / 8 + 0.01) % 1
        if 0.935 < reach <= 1:
            return "#" if glint > 0.8 else "K" if glint > 0.55 else "j"
        if 0.87 < reach <= 1 and glint > 0.7:
            return "J"
        return "i" if 0.8 < reach <= 1 and (x + y) % 2 < 1 else None

    return computed(20, symbol_at)


POLE = drawn(".H. HGg .g. " + ".W. " * 27, -1, -20)


def flag_cloth(frame: int) -> Drawing:
    """A swallowtail that ripples away from its pole. The game dyes it."""
    cloth = {}
    for x in range(17):
        phase = math.tau * (x / 14 - frame / 6)
        lift = round(math.sin(phase) * min(x / 6, 1.4))
        shade = "d" if math.cos(phase) > 0.3 else "c" if math.cos(phase) > -0.6 else "b"
        for y in range(11):
            if x < 13 + abs(y - 5):
                is_emblem = abs(x - 6) + abs(y - 5) in (2, 3)
                cloth[2 + x, y - 15 + lift] = "a" if is_emblem else shade
    return recoloured(outlined(cloth), "k", "a")


def make() -> Image.Image:
    pickups = [outlined(it) for it in (*FLASKS, ARMOUR, *FURIES)]
    stand = {(x, y): symbol for (x, y), symbol in outlined(STAND).items() if y < 0}
    rows = [
        [image(it, CELL, ORIGIN) for it in pickups],
        [image(it, CELL, ORIGIN) for it in (stand, *map(jump_pad, range(4)))],
        [image(shield(frame), CELL, ORIGIN) for frame in range(8)],
        [
            image(outlined(moved(POLE, 0, 1)), CELL, ORIGIN),
            *(image(flag_cloth(frame), CELL, ORIGIN, CLOTH) for frame in range(6)),
        ],
    ]
    return sheet(rows, CELL)

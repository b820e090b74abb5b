"""One-way platforms: thin and light on top, so that they read as something to jump through."""

from PIL import Image

from pixels import INK, IRON, MOSS, Colour, picture, ramp, rgb

from .brush import glowing
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look

PLANKS = """
    5555555555555554 5555555555555554
    4444434444444442 4444444443344442
    3j33333223333j31 3j32233333333j31
    3333223333333331 3333333333223331
    2222222222222221 2222222222222221
    ################ ################
    ......#21#...... ................
    .......##....... ................
"""
LOGS = """
    5555g55555gG5555 5GGg555555555554
    44443444l4gg4443 4ggg4444l4444443
    33233333l3g33332 33g33223l3333332
    22222122l2222221 22222222l2212221
    #111####l#111### ##1111##l###111#
    .###...#l####... ..####.#l#..###.
    ........#....... ...g....#.......
    ................ ...g............
"""
GRATING = """
    5555555555555555 5555555555555555
    4444444444444443 4j4444444444j443
    #3####3##3####3# #3####3##3####3#
    .#3##3#..#3##3#. .#3##3#..#3##3#.
    ###22######22### ###22######22###
    3333333333333332 3333333333333332
    ################ ################
    ................ ................
"""
FROSTED = """
    ssssssssssssssss ssssssssssssssss
    SssS44SSssssS443 4SSsssS444SsssS3
    3SS33333SSS33j31 3j33SS333333S331
    3333223333333331 3333333333223331
    2222222222222221 2222222222222221
    #####S########## ###########S#S##
    .....S.......... ...........S....
    ................ ...........S....
"""
# A left end, drawn over a span: where it ends in the air, and where it meets the ground.
ENDS = """
    #kkk#........... kkk#............
    #kjJ#........... kjJ#............
    #jJJ#........... jJJ#............
    #jkJ#........... jkJ#............
    #jJJ#........... jJJ#............
    #jJJ#........... jJ######3221#...
    .#jJ#........... jJ#...#3221#....
    .#jJ#........... jJ#..#3221#.....
    ..##............ jJ#.#3221#......
    ................ jJ##3221#.......
    ................ jJ#3221#........
    ................ jJ3221#.........
    ................ kJ221#..........
    ................ jJ11#...........
    ................ jJ##............
    ................ ##..............
"""
OAK = ramp(0x3A2420, 0x5C3C2C, 0x80583C, 0xA87E54, 0xDCBC8C)
TIMBERS = {
    KEEP: (PLANKS, OAK),
    DEPTHS: (LOGS, ramp(0x3A281C, 0x5E4028, 0x8A6238, 0xB88C52, 0xE4C484)),
    FOUNDRY: (GRATING, ramp(0x2A2C38, 0x464C5C, 0x6C7486, 0x9AA2B0, 0xD0D0D4)),
    SPIRE: (FROSTED, OAK),
}
FITTINGS: dict[str, Colour] = {
    "#": INK,
    "k": IRON[5],
    "j": IRON[3],
    "J": IRON[2],
    "g": MOSS[3],
    "G": MOSS[4],
    "l": rgb(0xA89C7C),
    "s": rgb(0xFFFFFF),
    "S": rgb(0xB4C0E0),
}


def pair(text: str, look: Look) -> list[Image.Image]:
    """Two pictures that are written side by side."""
    colours = FITTINGS | dict(zip("12345", TIMBERS[look][1], strict=True))
    # The top shines by itself, so that a platform shows in the darkest corner.
    colours["5"] = glowing(colours["5"])
    return [picture(" ".join(text.split()[side::2]), colours) for side in (0, 1)]


def spans(look: Look) -> list[Image.Image]:
    return pair(TIMBERS[look][0], look)


def ends(look: Look) -> list[Image.Image]:
    return pair(ENDS, look)

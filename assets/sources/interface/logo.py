"""The game's name in heavy letters that glow like iron in a forge, with a flame on the I."""

import random

from PIL import Image

from pixels import FIRE, IRON, Colour, picture

from .glyphs import Dots, read_strips
from .icons import COLOURS, outlined

LETTERS = read_strips("""
C              I        N                D               E
....#######.## ######## ######....###### ###########.... ##############
..############ ######## ######....###### #############.. ##############
.#####...##### ..####.. ..#####.....##.. ..####...#####. ..####.....###
.####......### ..####.. ..#####.....##.. ..####....####. ..####......##
####........## ..####.. ..######....##.. ..####.....#### ..####.......#
####.........# ..####.. ..######....##.. ..####.....#### ..####........
####.......... ..####.. ..##.####...##.. ..####.....#### ..####....#...
####.......... ..####.. ..##.####...##.. ..####.....#### ..####...##...
####.......... ..####.. ..##..####..##.. ..####.....#### ..#########...
####.......... ..####.. ..##..####..##.. ..####.....#### ..#########...
####.......... ..####.. ..##...####.##.. ..####.....#### ..####...##...
####.......... ..####.. ..##...####.##.. ..####.....#### ..####....#...
####.......... ..####.. ..##....######.. ..####.....#### ..####........
####.........# ..####.. ..##....######.. ..####.....#### ..####.......#
.####.......## ..####.. ..##.....#####.. ..####....####. ..####......##
.#####....#### ..####.. ..##.....#####.. ..####...#####. ..####.....###
..###########. ######## ######....####.. #############.. ##############
....#######... ######## ######.....###.. ###########.... ##############

R                K                P
###########..... ########..###### ###########...
#############... ########..###### #############.
..####...#####.. ..####.....###.. ..####...#####
..####....####.. ..####....###... ..####....####
..####....####.. ..####...###.... ..####....####
..####....####.. ..####..###..... ..####....####
..####....####.. ..####.###...... ..####....####
..####...####... ..########...... ..####....####
..##########.... ..########...... ..####...#####
..#########..... ..#########..... ..###########.
..####..####.... ..####.#####.... ..#########...
..####..####.... ..####..####.... ..####........
..####...####... ..####...####... ..####........
..####...####... ..####...####... ..####........
..####....####.. ..####....####.. ..####........
..####....####.. ..####....####.. ..####........
########...##### ########...##### ########......
########....#### ########....#### ########......
""")
FLAME = """
    ....m...
    ....mm..
    ...mnm..
    .m.mnm..
    .mmnnm.m
    .mnonmmm
    mnnoonnm
    mnopoonm
    mnoppon.
    .noppon.
    ..oppo..
"""
SIZE = (158, 34)
TOP, DEPTH = 12, 3
# From the highlight to the side, and the face from top to bottom.
HOT = (FIRE[5], FIRE[1], FIRE[0], (FIRE[4], FIRE[4], FIRE[3], FIRE[3], FIRE[2]))
COLD = (IRON[5], IRON[2], IRON[1], (IRON[4], IRON[4], IRON[3], IRON[3], FIRE[2]))
Metal = tuple[Colour, Colour, Colour, tuple[Colour, ...]]


def emboss(image: Image.Image, dots: Dots, metal: Metal) -> None:
    highlight, edge, side, face = metal
    for depth in range(DEPTH, 0, -1):
        for x, y in dots:
            image.putpixel((x, y + depth), edge if depth == 1 else side)
    for x, y in dots:
        # Every other pixel changes colour a row early, which dithers the bands.
        band = min((y - TOP + (x + y) % 2) // 4, len(face) - 1)
        is_lit = (x, y - 1) not in dots or ((x - 1, y) not in dots and band < 2)
        image.putpixel((x, y), highlight if is_lit and band < 4 else face[band])


def logo() -> Image.Image:
    image = Image.new("RGBA", SIZE)
    left = 0
    for word, metal in (("CINDER", HOT), ("KEEP", COLD)):
        for character in word:
            letter = LETTERS[character]
            emboss(image, letter.moved(left, TOP), metal)
            if character == "I":
                image.alpha_composite(picture(FLAME, COLOURS), (left, 0))
            left += letter.width + 1
    image = outlined(image.crop((0, 0, left - 1, TOP + 18 + DEPTH)))
    sparks = random.Random(7)
    for x in range(5, 90, 8):
        spot = (x + sparks.randrange(5), sparks.randrange(2, TOP - 2))
        if image.getchannel("A").getpixel(spot) == 0:
            image.putpixel(spot, sparks.choice(FIRE[2:5]))
    return image

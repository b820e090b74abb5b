"""Crates and orbs being handled, and striking things."""

from random import Random

from .instruments import GLASS, WOOD, clack, grit, noise, ring, thump, tone, whoosh, wobble
from .room import in_room
from .track import Track, glide


def grab(random: Random) -> Track:
    """A gauntlet closes, and a hum takes up the weight."""
    hum = (tone(glide(260, 587, 0.04), 0.22) * wobble(0.3, 28, 0.22)).struck(0.02).driven(1.4)
    return in_room(clack(random, 820, 0.06).at(0.7) + thump(200, 120, 0.07).at(0.5) + hum.at(0.7), 0.15, 0.32)


def throw(random: Random) -> Track:
    air = (whoosh(random, 2600, 450, 0.3) * wobble(0.35, 19, 0.3)).at(1)
    release = tone(glide(587, 180, 0.06), 0.18).struck(0.004).at(0.4) + thump(210, 90, 0.1).at(0.45)
    return in_room(release + air, 0.15, 0.42)


def crate_knock(random: Random) -> Track:
    """A hollow box, and a loose board that follows it."""
    box = ring(WOOD, 196, 0.15).at(1) + ring(WOOD, 311, 0.1).at(0.7) + thump(170, 85, 0.1).at(0.5)
    slap = noise(random, 0.04).band(1100, 1.2).struck().at(0.7)
    rattle = ring(WOOD, 470, 0.06).at(0.3, 0.035) + grit(random, 900, 0.1).band(2200).struck().at(0.2)
    return in_room((box + slap).driven(1.6) + rattle, 0.14, 0.28)


def orb_knock(random: Random) -> Track:
    glass = ring(GLASS, 880, 0.26).at(0.8) + ring(GLASS, 1390, 0.12).at(0.35)
    return in_room(glass + thump(330, 170, 0.07).at(0.8) + clack(random, 2100, 0.03).at(0.4), 0.16, 0.36)

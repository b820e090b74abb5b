"""Crates and orbs being handled, and striking things."""

from random import Random

from .reverb import reverb
from .synth import GLASS, WOOD, clack, grit, lfo, noise, ring, thump, tone, whoosh
from .track import Track, glide


def grab(random: Random) -> Track:
    """A gauntlet closes, and a hum takes up the weight."""
    hum = (tone(glide(260, 587, 0.04), 0.22) * lfo(0.3, 28, 0.22)).decayed(0.02).saturated(1.4)
    return reverb(clack(random, 820, 0.06).at(0.7) + thump(200, 120, 0.07).at(0.5) + hum.at(0.7), 0.15, 0.32)


def throw(random: Random) -> Track:
    air = (whoosh(random, 2600, 450, 0.3) * lfo(0.35, 19, 0.3)).at(1)
    release = tone(glide(587, 180, 0.06), 0.18).decayed(0.004).at(0.4) + thump(210, 90, 0.1).at(0.45)
    return reverb(release + air, 0.15, 0.42)


def crate_knock(random: Random) -> Track:
    """A hollow box, and a loose board that follows it."""
    box = ring(WOOD, 196, 0.15).at(1) + ring(WOOD, 311, 0.1).at(0.7) + thump(170, 85, 0.1).at(0.5)
    slap = noise(random, 0.04).bandpass(1100, 1.2).decayed().at(0.7)
    rattle = ring(WOOD, 470, 0.06).at(0.3, 0.035) + grit(random, 900, 0.1).bandpass(2200).decayed().at(0.2)
    return reverb((box + slap).saturated(1.6) + rattle, 0.14, 0.28)


def orb_knock(random: Random) -> Track:
    glass = ring(GLASS, 880, 0.26).at(0.8) + ring(GLASS, 1390, 0.12).at(0.35)
    return reverb(glass + thump(330, 170, 0.07).at(0.8) + clack(random, 2100, 0.03).at(0.4), 0.16, 0.36)

"""Weapons, and what their shots strike. Each has its own register, to stand out in a fight."""

from random import Random

from .reverb import reverb
from .synth import GLASS, IRON, WOOD, clack, grit, lfo, noise, ring, saw, thump, tone, whoosh
from .track import Track, glide, mix


def rifle(random: Random) -> Track:
    """A dry crack, short enough to stay apart from the next."""
    crack = noise(random, 0.03).highpass(2200).decayed(0.0002).at(0.8)
    bark = noise(random, 0.15).bandpass(glide(2600, 650, 0.02), 1.1).decayed().at(1)
    shot = (crack + bark + thump(330, 95, 0.12).at(0.3)).saturated(3.6).lowpass(9000)
    return reverb(shot + clack(random, 1750, 0.05).at(0.12, 0.055), 0.2, 0.45)


def scattergun(random: Random) -> Track:
    """A wide boom, and the pump."""
    crack = noise(random, 0.05).highpass(1500).decayed(0.0002).at(0.7)
    boom = noise(random, 0.42).lowpass(glide(6000, 650, 0.05), 1.0).decayed().at(1)
    pellets = grit(random, 900, 0.22).bandpass(3200).decayed().at(0.35, 0.01)
    shot = (crack + boom + pellets + thump(210, 52, 0.3).at(0.3)).saturated(5).lowpass(8500)
    slide = whoosh(random, 1200, 2600, 0.08).at(0.06, 0.33)
    pump = clack(random, 780, 0.07).at(0.2, 0.32) + slide + clack(random, 1080, 0.09).at(0.28, 0.43)
    return reverb(shot + pump, 0.26, 0.85)


def lance(random: Random) -> Track:
    """A falling whine over breaking ice."""
    pitch = glide(3400, 190, 0.05, 0.55)
    beam = (saw(pitch, 0.55) + saw(pitch * 1.51, 0.55) * 0.6).lowpass(glide(9000, 900, 0.11), 2.5)
    snap = noise(random, 0.05).highpass(3500).decayed(0.0002).at(0.8)
    dry = (beam * lfo(0.35, 47, 0.55)).decayed().at(1) + snap + thump(260, 60, 0.25).at(0.35)
    shot = dry.saturated(2.2)
    frost = mix(
        ring(GLASS, hertz, 0.7).at(0.13, 0.02 + 0.03 * place)
        for place, hertz in enumerate((3520, 2637, 4186, 2349))
    )
    mist = noise(random, 0.8).bandpass(glide(8000, 4500, 0.3), 3).decayed(0.04).at(0.18)
    return reverb(shot + frost + mist, 0.34, 1.05)


def firebomb(random: Random) -> Track:
    """A hollow tube, and a flame leaving it."""
    tube = noise(random, 0.2).bandpass(glide(520, 270, 0.04), 9).decayed().at(0.9)
    pop = (thump(520, 130, 0.2).at(0.7) + tube + clack(random, 620, 0.05).at(0.4)).saturated(2)
    flame = (whoosh(random, 500, 1900, 0.36) * lfo(0.4, 28, 0.36)).at(0.4, 0.025)
    fuse = grit(random, 260, 0.4).bandpass(4200, 1.5).decayed(0.02).at(0.2, 0.04)
    return reverb(pop + flame + fuse, 0.2, 0.55)


def blast(random: Random) -> Track:
    crack = noise(random, 0.07).highpass(900).decayed(0.0002).at(0.7)
    fireball = noise(random, 1.0).lowpass(glide(4500, 420, 0.1), 1.1).decayed().at(1)
    rumble = (noise(random, 1.5).lowpass(170, 1.2) * lfo(0.35, 11, 1.5)).decayed(0.03).at(0.3)
    boom = (crack + fireball + rumble + thump(150, 38, 0.7).at(0.25)).saturated(6).lowpass(8000)
    rubble = grit(random, glide(420, 25, 0.25), 1.2)
    rubble = (rubble.bandpass(1300, 3).at(1) + rubble.bandpass(3400, 2).at(0.7)).faded(0.1, 1.0).at(0.2, 0.12)
    return reverb(boom + rubble, 0.3, 1.6)


def ricochet(random: Random) -> Track:
    """A bullet chipping stone."""
    chip = noise(random, 0.045).bandpass(2700, 1.3).decayed(0.0002).at(1) + ring(WOOD, 610, 0.05).at(0.5)
    whine = tone(glide(4300, 2300, 0.07) * lfo(0.02, 90, 0.45), 0.18).decayed(0.01).at(0.13, 0.008)
    crumbs = grit(random, 300, 0.18).bandpass(4200, 1.5).decayed().at(0.35, 0.02)
    return reverb((chip + whine + crumbs).saturated(1.8), 0.2, 0.3)


def switch(random: Random) -> Track:
    leather = whoosh(random, 900, 2200, 0.09).at(0.3)
    latch = clack(random, 1350, 0.09).at(1, 0.075) + ring(WOOD, 260, 0.07).at(0.5, 0.075)
    return reverb(clack(random, 900, 0.05).at(0.5) + leather + latch, 0.1, 0.26)


def overheat(random: Random) -> Track:
    """The bolt seizes, and steam escapes."""
    seize = clack(random, 480, 0.22).at(1) + thump(200, 90, 0.1).at(0.3)
    hiss = noise(random, 0.8).bandpass(glide(6500, 3000, 0.35), 1.6).lowpass(7500)
    steam = hiss.faded(0.03, 0.72).at(0.5, 0.02)
    whistle = tone(glide(1900, 1050, 0.3) * lfo(0.012, 19, 1.8), 0.6).faded(0.04, 0.5).at(0.11, 0.03)
    return reverb(seize + steam + whistle, 0.14, 0.9)


def cooled(random: Random) -> Track:
    """The bolt comes free."""
    bolt = clack(random, 1200, 0.04).at(0.6) + clack(random, 1600, 0.05).at(0.8, 0.06)
    return reverb(bolt + ring(IRON, 1760, 0.3).at(0.7, 0.06), 0.14, 0.4)


def slash(random: Random) -> Track:
    edge = ring(IRON, 3100, 0.12).faded(0.03, 0.05).at(0.15, 0.02)
    return reverb(whoosh(random, 3800, 700, 0.18).at(1) + edge, 0.1, 0.24)


def clash(random: Random) -> Track:
    """Iron glances off: a thin ring with no weight behind it."""
    return reverb(ring(IRON, 1900, 0.22).at(1) + clack(random, 2600, 0.03).at(0.5), 0.14, 0.3)

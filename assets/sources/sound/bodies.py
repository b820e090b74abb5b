"""Armoured characters moving, and coming to harm."""

from random import Random

from .exact import note
from .reverb import reverb
from .synth import GLASS, IRON, WOOD, bubble, clack, grit, grunt, lfo, noise, ring, thump, tone, whoosh
from .track import Track, glide, mix


def _mail(random: Random, seconds: float) -> Track:
    links = grit(random, 700, seconds)
    return mix(links.bandpass(hertz, 22).at(1) for hertz in (3900, 5300, 7100)).decayed(0.006)


def _boot(random: Random, hertz: float, seconds: float) -> Track:
    sole = noise(random, seconds * 0.7).bandpass(hertz * 5, 1.2).decayed(0.001).at(0.8)
    sand = grit(random, 1500, seconds).bandpass(2600, 0.9).decayed(0.003).at(0.3)
    return thump(hertz * 1.6, hertz * 0.7, seconds).at(0.3) + sole + sand


def _flesh(random: Random, seconds: float) -> Track:
    slap = noise(random, seconds / 2).bandpass(glide(2000, 500, seconds / 10), 1.4).decayed().at(1)
    return (slap + thump(220, 75, seconds).at(0.4)).saturated(2.5)


def left_step(random: Random) -> Track:
    return reverb(_boot(random, 135, 0.075) + _mail(random, 0.08).at(0.1, 0.015), 0.12, 0.17)


def right_step(random: Random) -> Track:
    return reverb(_boot(random, 160, 0.07) + _mail(random, 0.08).at(0.13, 0.02), 0.12, 0.17)


def jump(random: Random) -> Track:
    spring = tone(glide(150, 400, 0.07), 0.16).decayed(0.008).saturated(1.5).at(0.35)
    air = whoosh(random, 450, 1900, 0.17).at(0.6) + _mail(random, 0.14).at(0.16, 0.02)
    return reverb(_boot(random, 170, 0.05).at(0.7) + spring + air, 0.1, 0.26)


def double_jump(random: Random) -> Track:
    """A beat of air, higher than the jump's."""
    lift = tone(glide(300, 900, 0.08), 0.24).decayed(0.01).at(0.45)
    air = (whoosh(random, 700, 3800, 0.24) * lfo(0.45, 34, 0.24)).at(1)
    puff = noise(random, 0.07).lowpass(700).decayed(0.003).at(0.6)
    return reverb(puff + lift + air, 0.2, 0.38)


def land(random: Random) -> Track:
    boots = _boot(random, 100, 0.15).at(1) + _boot(random, 130, 0.08).at(0.55, 0.028)
    return reverb(boots.saturated(1.6) + _mail(random, 0.2).at(0.2, 0.015), 0.14, 0.3)


def hurt(random: Random) -> Track:
    cry = grunt(random, glide(205, 110, 0.09), (glide(680, 480, 0.08), 1150, 2500), 0.2)
    return reverb(_flesh(random, 0.13).at(1) + cry.at(0.65, 0.015), 0.12, 0.34)


def death(random: Random) -> Track:
    """A last cry, and armour falling apart."""
    vowel = (glide(780, 400, 0.25), glide(1300, 800, 0.25), 2500)
    cry = grunt(random, glide(220, 62, 0.22), vowel, 0.52).at(0.6, 0.02)
    crunch = grit(random, 1100, 0.2).bandpass(1500, 1.2).decayed().at(0.7)
    falls = ((0.22, 700, 0.32), (0.34, 1130, 0.24), (0.43, 860, 0.17), (0.5, 1400, 0.1))
    armour = mix(clack(random, hertz, 0.15).at(level, delay) for delay, hertz, level in falls)
    blow = (_flesh(random, 0.28).at(1) + crunch).saturated(1.6)
    return reverb(blow + cry + armour + thump(130, 55, 0.2).at(0.3, 0.22), 0.22, 0.95)


def spawn(random: Random) -> Track:
    """Embers gathering into a body."""
    flare = whoosh(random, 250, 2600, 0.36).at(0.6) + thump(190, 80, 0.25).at(0.45)
    chord = mix(
        (tone(glide(note(name) * 0.75, note(name), 0.04), 0.6) * lfo(0.3, 13, 0.6))
        .decayed(0.07)
        .at(0.35, 0.04 * place)
        for place, name in enumerate(("D4", "A4", "D5"))
    )
    sparks = grit(random, 120, 0.5).bandpass(5200, 8).decayed(0.05).at(0.2, 0.08)
    return reverb(flare + chord + sparks + ring(GLASS, note("A5"), 0.5).at(0.2, 0.16), 0.35, 0.85)


def spikes(random: Random) -> Track:
    scrape = noise(random, 0.13).bandpass(glide(3000, 7000, 0.04), 4).decayed(0.003).at(0.8)
    blades = ring(IRON, 2150, 0.33).at(0.55, 0.008) + ring(IRON, 2480, 0.25).at(0.35, 0.03)
    stab = _flesh(random, 0.14).at(0.6, 0.012) + ring(WOOD, 340, 0.06).at(0.4, 0.012)
    return reverb(scrape + blades + stab, 0.18, 0.45)


def burn(random: Random) -> Track:
    """Lava: a flare, a sizzle and thick bubbles."""
    flare = noise(random, 0.3).lowpass(glide(1300, 250, 0.07), 1.5).decayed(0.012).at(0.8)
    fat = noise(random, 0.5).at(0.25) + grit(random, 1800, 0.5).at(1)
    sizzle = fat.bandpass(4200, 0.9).lowpass(7500).faded(0.01, 0.46).at(0.8)
    bubbles = mix(bubble(hertz).at(0.35, delay) for delay, hertz in ((0.03, 150), (0.14, 220), (0.25, 170)))
    return reverb(flare + sizzle + bubbles, 0.12, 0.56)

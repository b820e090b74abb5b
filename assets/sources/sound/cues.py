"""Pickups and announcements. All tunes are in D, so that any two harmonise."""

from random import Random

from .exact import note
from .reverb import reverb
from .synth import BRONZE, GLASS, IRON, WOOD, Partials, bubble, clack, drum, horn, noise, ring, thump, whoosh
from .track import Track, mix


def _run(material: Partials, notes: str, gap: float, seconds: float) -> Track:
    return mix(
        ring(material, note(name), seconds).at(1, gap * place) for place, name in enumerate(notes.split())
    )


def _horns(*chords: tuple[str, float]) -> Track:
    """Each chord for so many seconds, one after another."""
    played, start = [], 0.0
    for notes, seconds in chords:
        played.append(mix(horn(note(name), seconds + 0.03) for name in notes.split()).at(1, start))
        start += seconds
    return mix(played)


def hit_confirm(random: Random) -> Track:
    """A pitched tick, which stands out of the weapons' noise."""
    tick = ring(WOOD, note("A6"), 0.11).at(1) + noise(random, 0.012).bandpass(5000).decayed().at(0.5)
    return (tick + thump(620, 380, 0.04).at(0.4)).saturated(1.5).lasting(0.12)


def kill_confirm(random: Random) -> Track:
    anvil = clack(random, note("D5"), 0.12).at(0.7) + thump(240, 90, 0.16).at(0.4)
    chime = ring(GLASS, note("A5"), 0.25).at(0.7) + _run(GLASS, "D6 A6", 0.005, 0.6).at(1, 0.075)
    return reverb(anvil + chime, 0.2, 0.7)


def health(random: Random) -> Track:
    """A cork, a gulp and a rising chime."""
    cork = noise(random, 0.04).bandpass(1100, 5).decayed().at(0.6)
    gulp = bubble(260).at(0.7, 0.01) + bubble(350).at(0.6, 0.07)
    return reverb(cork + gulp + _run(GLASS, "D5 F#5 A5 D6", 0.055, 0.4).at(0.8, 0.05), 0.25, 0.7)


def weapon_pickup(random: Random) -> Track:
    grab = thump(230, 110, 0.1).at(0.35) + clack(random, 640, 0.09).at(0.8)
    rack = whoosh(random, 1500, 4200, 0.11).at(0.35, 0.03) + clack(random, 1020, 0.12).at(1, 0.13)
    gleam = _run(IRON, "D6 A6", 0.04, 0.33).at(0.4, 0.13)
    return reverb((grab + rack + gleam).saturated(1.5), 0.18, 0.52)


def pickup_return(random: Random) -> Track:
    shimmer = _run(GLASS, "A5 D6 E6 A6", 0.04, 0.3).faded(0.1, 0).at(1, 0.04)
    return reverb(whoosh(random, 900, 5000, 0.25).at(0.3) + shimmer, 0.4, 0.6)


def countdown(random: Random) -> Track:
    return reverb(ring(BRONZE, note("A4"), 0.45).at(1) + drum(random, 0.2).at(0.45), 0.22, 0.55)


def round_start(random: Random) -> Track:
    """The keep's bell, and a call to arms."""
    call = _horns(("A3 D3", 0.13), ("D3 A3 D4 A4", 0.75)).at(0.8)
    bell = ring(BRONZE, note("D5"), 1.3).at(0.7, 0.13)
    return reverb(call + bell + drum(random, 0.2).at(0.5) + drum(random, 0.6).at(0.9, 0.13), 0.3, 1.5)


def victory(random: Random) -> Track:
    fanfare = _horns(
        ("D4 A3", 0.13), ("F#4 D4", 0.13), ("A4 F#4", 0.26), ("B4 G4 G3", 0.2), ("C#5 A4 A3", 0.2),
        ("D5 A4 F#4 D3", 0.95),
    )  # fmt: skip
    drums = mix(drum(random, 0.4).at(level, delay) for delay, level in ((0, 0.5), (0.52, 0.4), (0.92, 0.8)))
    cymbal = noise(random, 1.1).highpass(5000).decayed(0.004).at(0.2, 0.92)
    sparkle = _run(GLASS, "D6 F#6 A6 D7", 0.07, 0.6).at(0.2, 0.95)
    return reverb(fanfare + drums + cymbal + sparkle, 0.32, 2.3)


def defeat(random: Random) -> Track:
    lament = _horns(("A3 F3", 0.34), ("G3 Eb3", 0.34), ("F3 D3 A2 D2", 1.1)).lowpass(2200).at(1)
    knell = ring(BRONZE, note("D4"), 1.5).at(0.55, 0.68)
    return reverb(lament + knell + drum(random, 0.4).at(0.4) + drum(random, 0.8).at(0.7, 0.68), 0.35, 2.3)


def _swallowed(random: Random) -> Track:
    """A goal's whirl takes a prop."""
    return whoosh(random, 3200, 300, 0.3).at(0.6) + thump(190, 60, 0.3).at(0.7)


def goal_for(random: Random) -> Track:
    call = _horns(("A4 D4", 0.1), ("D5 A4 F#4", 0.45)).at(0.9, 0.04)
    sparkle = _run(GLASS, "D6 F#6 A6 D7", 0.05, 0.45).at(0.4, 0.14)
    return reverb(_swallowed(random) + call + sparkle + drum(random, 0.3).at(0.5, 0.14), 0.3, 1.1)


def goal_against(random: Random) -> Track:
    groan = _horns(("Eb3 A3", 0.18), ("D3 G#3 D2", 0.45)).lowpass(1900).at(0.9, 0.04)
    return reverb(_swallowed(random) + groan + ring(BRONZE, note("D4"), 0.8).at(0.5, 0.22), 0.3, 1.1)


def goal_elsewhere(random: Random) -> Track:
    """Between two other sides."""
    return reverb(_swallowed(random) + ring(BRONZE, note("A5"), 0.55).at(0.6, 0.05), 0.3, 0.8)


def chat(random: Random) -> Track:
    quill = whoosh(random, 2500, 4500, 0.05).at(0.15)
    return reverb(quill + _run(WOOD, "E5 A5", 0.07, 0.18).at(1), 0.15, 0.32)


def click(random: Random) -> Track:
    latch = ring(WOOD, 720, 0.06).at(1) + clack(random, 1900, 0.03).at(0.45) + thump(260, 160, 0.04).at(0.4)
    return reverb(latch, 0.06, 0.11)


def fury(random: Random) -> Track:
    """Two low horns a tritone apart, over a drum."""
    return reverb(
        horn(note("D3"), 0.5).at(1) + horn(note("G#3"), 0.4).at(0.7, 0.1) + drum(random, 0.25).at(0.7),
        0.2,
        0.6,
    )


def alarm(random: Random) -> Track:
    """Three quick strokes of a bell."""
    return reverb(_run(BRONZE, "D5 D5 D5", 0.13, 0.3).at(1) + drum(random, 0.2).at(0.4), 0.2, 0.65)

"""The chain hook."""

from random import Random

from .reverb import reverb
from .synth import IRON, clack, grit, ring, thump, whoosh
from .track import Track, mix


def _rattle(random: Random, links: int, gap: float) -> Track:
    """Links that run out one after another, and fade."""
    return mix(
        ring(IRON, 2300 + 900 * random.random(), 0.04).at(1 - link / links, link * gap)
        for link in range(links)
    )


def hook_throw(random: Random) -> Track:
    return reverb(whoosh(random, 900, 2800, 0.16).at(0.7) + _rattle(random, 9, 0.017).at(0.6), 0.12, 0.26)


def hook_catch(random: Random) -> Track:
    """Iron bites, and the chain snaps taut."""
    bite = clack(random, 620, 0.09).at(1) + thump(190, 80, 0.09).at(0.7)
    chips = grit(random, 1200, 0.1).bandpass(2600).decayed().at(0.3)
    return reverb((bite + chips).saturated(1.8) + _rattle(random, 4, 0.022).at(0.25, 0.04), 0.14, 0.28)

"""The ambient loop: the dungeon's air and its torches."""

from random import Random

from .exact import sine
from .reverb import echoes
from .synth import grit, lfo, noise
from .track import Track, count

LOOP_SECONDS = 9
OVERLAP_SECONDS = 1
# For the filters to settle.
LEAD_IN_SECONDS = 0.5
SECONDS = LEAD_IN_SECONDS + LOOP_SECONDS + OVERLAP_SECONDS


def ambience(random: Random) -> Track:
    """A seamless loop."""
    gusts = lfo(0.22, 1 / LOOP_SECONDS, SECONDS) * lfo(0.1, 3 / LOOP_SECONDS, SECONDS)
    air = noise(random, SECONDS)
    draught = air.lowpass(130).at(0.25) + (air.bandpass(gusts * 390, 5) * gusts).at(0.2)
    flicker = Track(0.4 + abs(x) for x in noise(random, SECONDS).lowpass(7).at(1.5).samples)
    flames = (noise(random, SECONDS).bandpass(800, 0.5).lowpass(2500) * flicker).at(0.12)
    crackle = grit(random, flicker * 34, SECONDS).bandpass(3300, 1.1).at(0.6)
    pops = grit(random, 3, SECONDS).bandpass(1150, 4).at(0.6)
    return _looped(draught + flames + crackle + pops + echoes(crackle + pops, 0.8) * 0.3)


def _looped(track: Track) -> Track:
    """Crossfades what follows the loop's end into its start, at equal power."""
    samples = track.highpass(30).samples[count(LEAD_IN_SECONDS) :]
    loop, after, overlap = (
        samples[: count(LOOP_SECONDS)],
        samples[count(LOOP_SECONDS) :],
        count(OVERLAP_SECONDS),
    )
    for step in range(overlap):
        turns = step / overlap / 4
        loop[step] = loop[step] * sine(turns) + after[step] * sine(turns + 0.25)
    return Track(loop)

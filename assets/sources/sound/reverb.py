"""A Schroeder reverb that sounds like a stone hall."""

from .exact import from_decibels
from .track import RATE, Track, mix

# In samples, and prime, so that the echoes do not pile up on one pitch.
COMB_DELAYS = (743, 941, 1163, 1327, 1559, 1801)
ALL_PASS_DELAYS = (241, 107, 43)
# The low-pass coefficient in each comb filter, which dulls the tail.
BRIGHTNESS = 0.6


def reverb(dry: Track, wet: float, seconds: float) -> Track:
    """`dry` with echoes that have died away when the result ends, after `seconds`."""
    dry = dry.lasting(seconds)
    return (dry + echoes(dry, seconds) * wet).faded(0, seconds / 4)


def echoes(dry: Track, seconds: float) -> Track:
    """The wet signal alone, which dies away in `seconds`."""
    sent = dry.highpass(180).lowpass(5500)
    for delay in ALL_PASS_DELAYS:
        sent = _all_pass(sent, delay)
    return mix(_comb(sent, delay, seconds) for delay in COMB_DELAYS) * 0.5


def _all_pass(track: Track, delay: int) -> Track:
    line, result = [0.0] * delay, []
    for sample in track.samples:
        line.append(sample + 0.6 * line[-delay])
        result.append(line[-delay - 1] - 0.6 * line[-1])
    return Track(result)


def _comb(track: Track, delay: int, seconds: float) -> Track:
    line, dulled, feedback = [0.0] * delay, 0.0, from_decibels(-42 * delay / RATE / seconds)
    for sample in track.samples:
        dulled += BRIGHTNESS * (line[-delay] - dulled)
        line.append(sample + feedback * dulled)
    return Track(line[:-delay])

"""The echo of a stone hall."""

from .exact import from_decibels
from .track import RATE, Track, mix

# In samples, and prime, so that the echoes do not pile up on one pitch.
WALLS = (743, 941, 1163, 1327, 1559, 1801)
SCATTER = (241, 107, 43)
# The share of each echo's change that the stone returns, which dulls the tail.
BRIGHTNESS = 0.6


def in_room(dry: Track, wet: float, seconds: float) -> Track:
    """`dry` with echoes that have died away when the result ends, after `seconds`."""
    dry = dry.lasting(seconds)
    return (dry + echoes(dry, seconds) * wet).faded(0, seconds / 4)


def echoes(dry: Track, seconds: float) -> Track:
    """Only what the walls return, which dies away in `seconds`."""
    sent = dry.high(180).low(5500)
    for delay in SCATTER:
        sent = _scattered(sent, delay)
    return mix(_between_walls(sent, delay, seconds) for delay in WALLS) * 0.5


def _scattered(track: Track, delay: int) -> Track:
    line, result = [0.0] * delay, []
    for sample in track.samples:
        line.append(sample + 0.6 * line[-delay])
        result.append(line[-delay - 1] - 0.6 * line[-1])
    return Track(result)


def _between_walls(track: Track, delay: int, seconds: float) -> Track:
    line, dulled, feedback = [0.0] * delay, 0.0, from_decibels(-42 * delay / RATE / seconds)
    for sample in track.samples:
        dulled += BRIGHTNESS * (line[-delay] - dulled)
        line.append(sample + feedback * dulled)
    return Track(line[:-delay])

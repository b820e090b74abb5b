"""The oscillators, noise and instruments that the effects are layered from."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from .exact import sine
from .track import RATE, Track, Value, count, glide, mix, per_sample

# Each partial's pitch, level and length, as shares of the first's.
Partials = tuple[tuple[float, float, float], ...]
IRON: Partials = ((1, 1, 1), (1.47, 0.8, 0.8), (2.09, 0.7, 0.6), (2.76, 0.5, 0.5), (3.93, 0.35, 0.3))
GLASS: Partials = ((1, 1, 1), (1.004, 0.4, 0.9), (2, 0.25, 0.6), (3.01, 0.12, 0.35), (5.4, 0.07, 0.15))
WOOD: Partials = ((1, 1, 1), (2.57, 0.45, 0.5), (4.2, 0.2, 0.3))
BRONZE: Partials = (
    (1, 1, 1),
    (0.5, 0.5, 1),
    (1.007, 0.4, 0.9),
    (1.19, 0.55, 0.7),
    (1.5, 0.3, 0.6),
    (2, 0.7, 0.6),
    (2.66, 0.35, 0.4),
    (3.01, 0.35, 0.3),
    (4.17, 0.25, 0.2),
    (5.43, 0.15, 0.12),
)


def _phases(hertz: Value, seconds: float) -> Iterator[tuple[float, float]]:
    phase = 0.0
    for now in islice(per_sample(hertz), count(seconds)):
        yield phase, now / RATE
        phase = (phase + now / RATE) % 1.0


def tone(hertz: Value, seconds: float) -> Track:
    return Track(sine(phase) for phase, _ in _phases(hertz, seconds))


def saw(hertz: Value, seconds: float) -> Track:
    """A sawtooth whose edge is smoothed over two samples (PolyBLEP), or it would alias."""

    def sample(phase: float, step: float) -> float:
        after, before = max(0.0, 1 - phase / step), max(0.0, 1 - (1 - phase) / step)
        return 2 * phase - 1 + after * after - before * before

    return Track(sample(phase, step) for phase, step in _phases(hertz, seconds))


def lfo(depth: float, hertz: Value, seconds: float) -> Track:
    """A factor that swings around 1."""
    return Track(1 + depth * x for x in tone(hertz, seconds).samples)


def noise(random: Random, seconds: float) -> Track:
    return Track(2 * random.random() - 1 for _ in range(count(seconds)))


def grit(random: Random, per_second: Value, seconds: float) -> Track:
    """Scattered ticks, a few of them strong: gravel, sparks or embers, once filtered."""

    def tick() -> float:
        size = 2 * random.random() - 1
        return size * size * size

    rates = islice(per_sample(per_second), count(seconds))
    return Track(tick() if random.random() * RATE < rate else 0.0 for rate in rates)


def thump(start_hertz: float, end_hertz: float, seconds: float) -> Track:
    return tone(glide(start_hertz, end_hertz, seconds / 9), seconds).decayed().saturated(1.8)


def ring(material: Partials, hertz: float, seconds: float) -> Track:
    return mix(
        tone(hertz * pitch, seconds * length).decayed() * level
        for pitch, level, length in material
        if hertz * pitch < 0.4 * RATE
    )


def clack(random: Random, hertz: float, seconds: float) -> Track:
    """Two parts of a mechanism meeting."""
    return ring(IRON, hertz, seconds).at(0.7) + noise(random, 0.035).bandpass(hertz * 2, 0.8).decayed().at(1)


def whoosh(random: Random, start_hertz: float, end_hertz: float, seconds: float) -> Track:
    air = noise(random, seconds).bandpass(glide(start_hertz, end_hertz, seconds / 2), 1.8)
    return air.lowpass(6000).faded(seconds * 0.2, seconds * 0.8)


def bubble(hertz: float) -> Track:
    return tone(glide(hertz, hertz * 2.4, 0.06), 0.09).decayed(0.004)


def grunt(random: Random, hertz: Track, vowel: tuple[Value, Value, Value], seconds: float) -> Track:
    """A rough voice, with the vowel's three formants."""
    throat = saw(hertz * lfo(0.035, 31, seconds), seconds) + noise(random, seconds) * 0.3
    mouth = mix(
        throat.bandpass(formant, 6).at(level) for formant, level in zip(vowel, (1, 0.6, 0.2), strict=True)
    )
    return mouth.saturated(2).lowpass(3800).faded(0.012, seconds * 0.75)


def horn(hertz: float, seconds: float) -> Track:
    """It scoops up to its note, and brightens as the breath builds."""
    pitch = glide(hertz * 0.965, hertz, 0.018, seconds) * lfo(0.003, 5.3, seconds)
    reeds = saw(pitch, seconds) + saw(pitch * 1.004, seconds) * 0.5
    breath = glide(hertz * 1.2, hertz * 7, 0.035, seconds) * glide(1, 0.45, 0.5, seconds)
    return reeds.lowpass(breath, 1.0).faded(0.015, max(0.05, seconds * 0.55))


def drum(random: Random, seconds: float) -> Track:
    return thump(150, 62, seconds).at(1) + noise(random, seconds / 3).lowpass(900).decayed().at(0.5)

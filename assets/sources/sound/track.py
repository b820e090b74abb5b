"""A buffer of samples, with its envelopes and filters."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import chain, repeat, zip_longest

from .exact import exp, from_decibels, sine

RATE = 32_000


def count(seconds: float) -> int:
    return round(seconds * RATE)


class Track:
    """Sound, or a value that changes with time. Adding two mixes them."""

    def __init__(self, samples: Iterable[float]) -> None:
        self.samples = list(samples)

    def __add__(self, other: Track) -> Track:
        return Track(a + b for a, b in zip_longest(self.samples, other.samples, fillvalue=0.0))

    def __mul__(self, gain: Value) -> Track:
        return Track(a * b for a, b in zip(self.samples, per_sample(gain), strict=False))

    def peak(self) -> float:
        return max(map(abs, self.samples))

    def at(self, level: float, delay: float = 0.0) -> Track:
        """Scaled to peak at `level`, and starting `delay` seconds later."""
        return Track(chain(repeat(0.0, count(delay)), (self * (level / self.peak())).samples))

    def lasting(self, seconds: float) -> Track:
        """Cut off, or padded with silence."""
        return Track((self.samples + [0.0] * count(seconds))[: count(seconds)])

    def faded(self, rise: float, fall: float) -> Track:
        """Eased in from silence and out to it, over so many seconds."""
        samples = self.samples.copy()
        for seconds in (rise, fall):
            steps = min(count(seconds), len(samples))
            for step in range(steps):
                samples[step] *= 0.5 - 0.5 * sine(0.25 + step / steps / 2)
            samples.reverse()
        return Track(samples)

    def decayed(self, rise: float = 0.0005) -> Track:
        """With a short attack, and an exponential decay over its whole length."""
        length = len(self.samples) / RATE
        return (self * glide(1, 0, length / 5.5, length)).faded(rise, length / 5)

    def saturated(self, drive: float) -> Track:
        """Soft-clipped, which thickens it and lets small speakers hint at its bass."""
        return Track(x / math.sqrt(1 + x * x) for x in self.at(drive).samples)

    def lowpass(self, hertz: Value, resonance: float = 0.7) -> Track:
        return Track(low for low, _, _ in self._filter(hertz, resonance))

    def bandpass(self, hertz: Value, resonance: float = 1.0) -> Track:
        return Track(band for _, band, _ in self._filter(hertz, resonance))

    def highpass(self, hertz: Value, resonance: float = 0.7) -> Track:
        return Track(high for _, _, high in self._filter(hertz, resonance))

    def _filter(self, hertz: Value, resonance: float) -> Iterator[tuple[float, float, float]]:
        """A state-variable filter, which stays stable however fast it is swept."""
        damping, first, second, tuned_to, slope = 1 / resonance, 0.0, 0.0, 0.0, 0.0
        for sample, cutoff in zip(self.samples, per_sample(hertz), strict=False):
            if cutoff != tuned_to:
                tuned_to, slope = cutoff, sine(cutoff / RATE / 2) / sine(cutoff / RATE / 2 + 0.25)
            high = (sample - (damping + slope) * first - second) / (1 + slope * (damping + slope))
            band = slope * high + first
            low = slope * band + second
            first, second = slope * high + band, slope * band + low
            yield low, band, high

    def loudness(self) -> float:
        """The RMS of its loudest tenth of a second, without the bass that ears are less sensitive to."""
        window, energy, most = count(0.1), 0.0, 0.0
        squares = [x * x for x in self.highpass(150, 0.5).samples]
        for entering, leaving in zip(squares, chain(repeat(0.0, window), squares), strict=False):
            energy += entering - leaving
            most = max(most, energy)
        return math.sqrt(most / window)

    def normalised(self, decibels: float) -> Track:
        return self * (from_decibels(decibels) / self.loudness())


Value = float | Track


def per_sample(value: Value) -> Iterator[float]:
    """A value for every sample, without end."""
    if isinstance(value, Track):
        return chain(value.samples, repeat(value.samples[-1]))
    return repeat(value)


def glide(start: float, end: float, lag: float, seconds: float = 0.0) -> Track:
    """A value that closes on `end` by a factor of e every `lag` seconds."""
    values, gap, keep = [], start - end, exp(-1 / (lag * RATE))
    for _ in range(count(seconds or 6 * lag)):
        values.append(end + gap)
        gap *= keep
    return Track(values)


def mix(tracks: Iterable[Track]) -> Track:
    return sum(tracks, Track([]))

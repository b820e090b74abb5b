"""Sine and exp from basic arithmetic, since the C library's results differ between machines."""

import math


def sine(turns: float) -> float:
    folded = abs((turns - 0.25) % 1.0 - 0.5) - 0.25
    x = folded * math.tau
    square = x * x
    return x * (1 - square / 6 * (1 - square / 20 * (1 - square / 42 * (1 - square / 72))))


def exp(power: float) -> float:
    x = power / 64
    result = 1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5))))
    for _ in range(6):
        result *= result
    return result


def from_decibels(decibels: float) -> float:
    return exp(decibels * 0.11512925464970229)


def note(name: str) -> float:
    """The hertz of a note such as `A4` or `F#3`."""
    semitone = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"].index(name[:-1])
    return 440 * exp((semitone - 9 + 12 * (int(name[-1]) - 4)) * 0.05776226504666211)

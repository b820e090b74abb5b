"""The firebomb's explosion: a flash, then balls of fire that swell, cool to smoke and break up."""

import math
import random
from dataclasses import dataclass

from PIL import Image

from pixels import sheet

from .drawing import Drawing, computed, image

RADIUS = 48
FRAMES = 10
# From cold to hot.
FIRE = "mnoOPQ#"
SMOKE = "678"


@dataclass(frozen=True)
class Billow:
    x: float
    y: float
    radius: float
    heat: float


def billows(age: float) -> list[Billow]:
    """From back to front. `age` runs from 0 to 1."""
    rng = random.Random(4)
    swell = 1 - (1 - age) ** 5 * 0.35
    result = []
    for count, reach, size, heat in ((15, 29, 8, 0.7), (9, 20, 12, 0.95), (4, 8, 14, 1.2)):
        for at in range(count):
            angle = (at + rng.uniform(-0.3, 0.3)) * math.tau / count
            far = reach * rng.uniform(0.85, 1.12) * (swell + 0.1 * age)
            radius = size * rng.uniform(0.8, 1.15) * swell * (1 - age**3 * rng.uniform(0.4, 0.9))
            warmth = heat + rng.uniform(-0.06, 0.06) - age * (0.35 + heat * 0.75)
            result.append(Billow(far * math.cos(angle), far * math.sin(angle) - 6 * age**2, radius, warmth))
    return result


def fireball(age: float) -> Drawing:
    front_first = billows(age)[::-1]
    hollow = max(0.0, age - 0.45) * 2.6

    def symbol_at(x: float, y: float) -> str | None:
        # Ripples, so that no ball is round.
        x, y = x + 1.1 * math.sin(y * 0.5 + age * 7), y + 1.1 * math.sin(x * 0.45 - age * 5)
        for ball in front_first:
            across, down = (x - ball.x) / ball.radius, (y - ball.y) / ball.radius
            if math.hypot(across, down) > 1 or math.hypot(across - 0.3, down - 0.7) < hollow:
                continue
            from_light = math.hypot(across + 0.2, down + 0.3)
            shade = 1 if from_light < 0.55 else 0 if from_light < 0.95 else -1
            level = min(round(ball.heat * 5.2), len(FIRE) - 2)
            return FIRE[level + shade] if level > 0 else SMOKE[1 + shade]
        return None

    return computed(RADIUS, symbol_at)


def flash(x: float, y: float) -> str | None:
    spike = abs(math.atan2(y, x) * 5 / math.pi % 1 - 0.5) * 2
    reach = math.hypot(x, y) / (20 + (10 + 5 * math.sin(3 * math.atan2(y, x))) * spike**2)
    return "#" if reach < 0.75 else "Q" if reach < 0.9 else "P" if reach < 1 else None


def make() -> Image.Image:
    frames = [computed(RADIUS, flash)] + [fireball(frame / (FRAMES - 1.5)) for frame in range(FRAMES - 1)]
    cell = (2 * RADIUS, 2 * RADIUS)
    return sheet([[image(frame, cell, (RADIUS, RADIUS)) for frame in frames]], cell)

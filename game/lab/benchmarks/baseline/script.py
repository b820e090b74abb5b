"""What a scripted player does. `cinderkeep-lab swarm` follows the same timings."""

import math
import random
from collections.abc import Iterator

# Direction, jump, fire and weapon.
Buttons = tuple[int, int, int, int]


def play(seed: int) -> Iterator[tuple[Buttons, tuple[int, int]]]:
    """Yield (buttons, aim) for each tick: a seeded player who never rests for long.

    Picks left/right/stop (45/45/10 %) every 0.3-1.5 s, jumps every 0.5-1.5 s, clicks
    fire every 0.2-0.6 s, asks for a weapon every 2-4 s and moves the aim on every tick.
    """
    rng = random.Random(seed)
    due = dict.fromkeys(("walk", "jump", "fire", "weapon", "aim"), 0)
    angle = rng.uniform(0, math.tau)
    direction = fire = weapon = jump_until = fire_until = tick = 0
    spin = 0.0

    def every(name: str, low: int, high: int) -> bool:
        if tick < due[name]:
            return False
        due[name] = tick + rng.randint(low, high)
        return True

    while True:
        if every("walk", 15, 75):
            direction = rng.choices((-1, 1, 0), (45, 45, 10))[0]
        if every("jump", 25, 75):
            jump_until = tick + 8
        if every("fire", 10, 30):
            fire_until = tick + 5
        if every("weapon", 100, 200):
            weapon = rng.randint(2, 5)  # pistol, shotgun, grenade, laser: if it is owned
        if every("aim", 10, 50):
            spin = rng.uniform(-0.12, 0.12)
        if (tick < fire_until) != fire & 1:
            fire = (fire + 1) & 0x3F  # counts presses and releases; odd is held
        angle += spin
        aim = round(200 * math.cos(angle)), round(200 * math.sin(angle))
        yield (direction, int(tick < jump_until), fire, weapon), aim
        tick += 1

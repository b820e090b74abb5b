"""The sound effects, as mono 16-bit WAV files that are already at their levels in the mix."""

import io
import wave
from array import array
from collections.abc import Callable
from random import Random

from . import bodies, cues, dungeon, hook, props, weapons
from .track import RATE, Track

Recipe = Callable[[Random], Track]

# How loud each is at its loudest, in decibels below full scale. What happens often is quiet.
EFFECTS: dict[Recipe, float] = {
    weapons.rifle: -18,
    weapons.scattergun: -14.5,
    weapons.lance: -15,
    weapons.firebomb: -17,
    weapons.blast: -12.5,
    weapons.ricochet: -28,
    weapons.slash: -21,
    weapons.clash: -24,
    weapons.switch: -27,
    weapons.overheat: -21,
    weapons.cooled: -25,
    bodies.left_step: -34,
    bodies.right_step: -34,
    bodies.jump: -28,
    bodies.double_jump: -26,
    bodies.land: -27,
    bodies.hurt: -19,
    bodies.death: -16,
    bodies.spawn: -21,
    bodies.spikes: -20,
    bodies.burn: -22,
    hook.hook_throw: -27,
    hook.hook_catch: -23,
    props.grab: -22,
    props.throw: -21,
    props.crate_knock: -25,
    props.orb_knock: -27,
    cues.goal_for: -16,
    cues.goal_against: -17,
    cues.goal_elsewhere: -23,
    cues.hit_confirm: -19,
    cues.kill_confirm: -16,
    cues.health: -20,
    cues.weapon_pickup: -20,
    cues.pickup_return: -27,
    cues.fury: -18,
    cues.alarm: -17,
    cues.countdown: -20,
    cues.round_start: -16,
    cues.victory: -16,
    cues.defeat: -17,
    cues.chat: -26,
    cues.click: -29,
}
AMBIENCE_DECIBELS = -38


def make() -> dict[str, bytes]:
    tracks = {
        # Without DC offset, and silent at both ends, so that starting and stopping cannot click.
        recipe: _render(recipe).highpass(28).faded(0.0003, 0.01).normalised(decibels)
        for recipe, decibels in EFFECTS.items()
    }
    tracks[dungeon.ambience] = _render(dungeon.ambience).normalised(AMBIENCE_DECIBELS)
    return {f"sound/{recipe.__name__}.wav": _wav(recipe.__name__, track) for recipe, track in tracks.items()}


def _render(recipe: Recipe) -> Track:
    return recipe(Random(recipe.__name__))


def _wav(name: str, track: Track) -> bytes:
    if track.peak() > 0.95:
        raise ValueError(f"{name} peaks at {track.peak():.2f} of full scale: make it quieter")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, len(track.samples), "NONE", ""))
        writer.writeframes(array("h", (round(x * 32767) for x in track.samples)).tobytes())
    return file.getvalue()

"""Everything that moves: the knight, the weapons, the pickups, the props, the goals and the effects."""

from PIL import Image

from . import blast, effects, goals, knight, pickups, props, weapons


def make() -> dict[str, Image.Image | bytes]:
    return {
        "art/figures/knight.png": knight.make(),
        "art/figures/weapons.png": weapons.make(),
        "art/figures/pickups.png": pickups.make(),
        "art/figures/effects.png": effects.make(),
        "art/figures/blast.png": blast.make(),
        "art/figures/props.png": props.make(),
        "art/figures/gate.png": goals.make_gate(),
        "art/figures/whirl.png": goals.make_whirl(),
    }

"""Everything that moves: the knight, the weapons, the pickups and the effects."""

from PIL import Image

from . import blast, effects, knight, pickups, weapons


def make() -> dict[str, Image.Image | bytes]:
    return {
        "art/figures/knight.png": knight.make(),
        "art/figures/weapons.png": weapons.make(),
        "art/figures/pickups.png": pickups.make(),
        "art/figures/effects.png": effects.make(),
        "art/figures/blast.png": blast.make(),
    }

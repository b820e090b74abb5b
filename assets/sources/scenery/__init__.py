"""Two pictures for each look of a map: a sheet of tiles and decoration, and the backdrop's layers."""

from collections.abc import Sequence

from PIL import Image

from pixels import WHITE, sheet

from . import banners, fixtures, ground, hangings, hazards, platforms, props, supports, torches, walls
from .layers import depths, foundry, keep, spire
from .looks import DEPTHS, FOUNDRY, KEEP, SPIRE, Look

LAYERS = {KEEP: keep.layers, DEPTHS: depths.layers, FOUNDRY: foundry.layers, SPIRE: spire.layers}


def stacked(strips: Sequence[Sequence[Image.Image]]) -> Image.Image:
    """Each strip's frames side by side, and the strips one below the other."""
    rows = [sheet([frames], frames[0].size) for frames in strips]
    image = Image.new("RGBA", (max(row.width for row in rows), sum(row.height for row in rows)))
    top = 0
    for row in rows:
        image.paste(row, (0, top))
        top += row.height
    return image


def pieces(look: Look) -> Image.Image:
    """In the order of the client's `scenery/atlas.rs`."""
    return stacked(
        [
            [ground.autotiles(look)],
            [walls.autotiles(look)],
            hazards.lava_surface(),
            hazards.lava_body(),
            [hazards.lava_bed()],
            hazards.spikes(),
            [hazards.plating()],
            platforms.spans(look),
            platforms.ends(look),
            supports.pillar(look),
            [supports.post(look)],
            torches.sconce(look),
            torches.brazier(look),
            banners.frames(look),
            fixtures.variants(look),
            props.on_floors(look),
            props.on_ceilings(look),
            [props.cobweb()],
            [hangings.link(look)],
            hangings.ends(look),
            [Image.new("RGBA", (1, 1), WHITE)],
        ]
    )


def make() -> dict[str, Image.Image | bytes]:
    files: dict[str, Image.Image | bytes] = {}
    for look, layers in LAYERS.items():
        files[f"art/scenery/{look.name}.png"] = pieces(look)
        files[f"art/scenery/{look.name}-layers.png"] = stacked([[layer] for layer in layers()])
    return files

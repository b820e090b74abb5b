"""Writes the art, the font and the sounds into `assets`, or checks that they are up to date."""

import argparse
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

ASSETS = Path(__file__).resolve().parent.parent
# Each is a package whose `make()` gives its files, by their paths in `assets`.
PARTS = ("scenery", "figures", "interface", "sound", "tilesets")

Asset = Image.Image | bytes


def made(parts: list[str]) -> Iterator[tuple[Path, Asset]]:
    for part in parts:
        for name, asset in importlib.import_module(part).make().items():
            yield ASSETS / name, asset


def is_current(path: Path, asset: Asset) -> bool:
    if not path.exists():
        return False
    if isinstance(asset, bytes):
        return path.read_bytes() == asset
    # Compare pixels, since compressors differ between machines.
    with Image.open(path) as saved:
        return (saved.size, saved.convert(asset.mode).tobytes()) == (asset.size, asset.tobytes())


def indexed(image: Image.Image) -> Image.Image:
    """The same pixels with a palette, which halves the file. Pillow's own conversion is not exact."""
    pixels = image.convert("RGBA").tobytes()
    colours = [pixels[at : at + 4] for at in range(0, len(pixels), 4)]
    palette = {colour: index for index, colour in enumerate(sorted(set(colours)))}
    if len(palette) > 256:
        return image
    result = Image.frombytes("P", image.size, bytes(palette[colour] for colour in colours))
    result.putpalette(b"".join(palette), "RGBA")
    return result


def write(path: Path, asset: Asset) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(asset, bytes):
        path.write_bytes(asset)
    else:
        indexed(asset).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="make one part")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is outdated")
    flags = parser.parse_args()
    assets = made([flags.only] if flags.only else list(PARTS))
    outdated = [(path, asset) for path, asset in assets if not is_current(path, asset)]
    for path, asset in outdated:
        print(path.relative_to(ASSETS))
        if not flags.check:
            write(path, asset)
    if flags.check and outdated:
        sys.exit("these files differ from their sources: run assets/sources/make.py")


if __name__ == "__main__":
    main()

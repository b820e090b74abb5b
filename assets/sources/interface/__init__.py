"""The typeface, the logo, the icons and the frame of panels."""

from PIL import Image

from .glyphs import all_glyphs
from .icons import icons
from .logo import logo
from .panel import frame
from .truetype import font


def make() -> dict[str, Image.Image | bytes]:
    glyphs = all_glyphs()
    outlines = {character: glyph.outlined() for character, glyph in glyphs.items()}
    return {
        "font/cinder.ttf": font("Cinder", glyphs),
        "font/cinder-outline.ttf": font("Cinder Outline", outlines),
        "art/interface/icons.png": icons(),
        "art/interface/logo.png": logo(),
        "art/interface/frame.png": frame(),
    }

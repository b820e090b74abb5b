"""Lava, spikes and plating, which are the same in every look so that they are known at once."""

from PIL import Image

from pixels import BLOOD, FIRE, GOLD, INK, IRON, Colour, picture, rgb

from .brush import FRAMES, TILE, glowing, hashed, noise, shaded, tone, wave

WIDTH = 4 * TILE
MOLTEN = (rgb(0x7A1812), FIRE[1], rgb(0xC23416), FIRE[2], rgb(0xF46A1E), FIRE[3], FIRE[4], FIRE[5])


def heat(x: int, y: int, frame: int) -> float:
    """Dark crust between bright veins, which churn in a loop."""
    turn = frame / FRAMES
    across, down = x + 1.6 * wave(turn + y / 16), y + 1.3 * wave(turn + x / 32 + 0.25)
    vein = abs(noise(across / 8, down / 4, (WIDTH // 8, 8), 31) - 0.5)
    return 4.9 - 9 * vein


def lava_body() -> list[Image.Image]:
    def body(frame: int) -> Image.Image:
        return shaded((WIDTH, 2 * TILE), lambda x, y: glowing(tone(MOLTEN, heat(x, y, frame))))

    return [body(frame) for frame in range(FRAMES)]


def lava_surface() -> list[Image.Image]:
    def colour_at(x: int, y: int, frame: int) -> Colour | None:
        turn = frame / FRAMES
        depth = y - round(2.2 + 0.9 * wave(x / 32 + turn) + 0.7 * wave(3 * x / WIDTH - turn))
        if depth < 0:
            return None
        return glowing(
            tone(MOLTEN, max(heat(x, y, frame), (7.4, 6.5, 6.1)[depth] if depth < 3 else 7 - depth / 2))
        )

    def surface(frame: int) -> Image.Image:
        image = shaded((WIDTH, TILE), lambda x, y: colour_at(x, y, frame))
        for bubble in range(5):
            rise = (frame + 3 * bubble) % FRAMES
            x, y = 13 * bubble + int(6 * hashed(bubble)), 11 - rise
            image.paste(glowing(FIRE[4]), (x, y, x + 1 + (rise > 2), y + 1 + (rise > 4)))
        return image

    return [surface(frame) for frame in range(FRAMES)]


def lava_bed() -> Image.Image:
    """Hides the rim of the ground under lava."""
    crust = (glowing(rgb(0x1C0C10)), glowing(rgb(0x34100F)), glowing(MOLTEN[0]), glowing(MOLTEN[2]))

    def colour_at(x: int, y: int) -> Colour | None:
        if y > 7 + 3 * noise(x / 4, 0, (WIDTH // 4, 1), 32):
            return None
        crack = abs(noise(x / 4, y / 4, (WIDTH // 4, 8), 33) - 0.5)
        return tone(crust, 3.9 - y / 3.5 - 7 * crack * min(1, y / 2))

    return shaded((WIDTH, TILE), colour_at)


SPIKES = """
    ...#.......#....
    ..#t#.....#t#...
    ..#t#.....#t#...
    ..#t#.....#u#...
    ..#wu#....#wu#..
    ..#wu#....#wm#..
    .#wwu#...#wwm#..
    .#wlm#...#wlm#..
    .#wlmd#..#wlmd#.
    .#wlmd#..#wlmd#.
    #wllmd#.#wllmd#.
    #wlmmd#.#wlmmd#.
    #wlmmdd##wlmmdd#
    #llmddd##llmddd#
    lmmmdddmlmmmdddm
    ################
"""


def spikes() -> list[Image.Image]:
    steel = {"#": INK, "w": glowing(IRON[5]), "l": glowing(IRON[4]), "m": IRON[3], "d": IRON[1]}
    return [picture(SPIKES, steel | {"t": glowing(BLOOD[3]), "u": glowing(BLOOD[2])})]


def plating() -> Image.Image:
    """Polished brass over ground that the hook cannot catch."""

    def colour_at(x: int, y: int) -> Colour:
        if TILE - 1 in (x, y):
            return INK
        if x in (2, 12) and y in (2, 12):
            return GOLD[3]
        if x in (3, 13) and y in (3, 13) or TILE - 2 in (x, y):
            return GOLD[0]
        return GOLD[2] if 0 in (x, y) or x + y in (9, 10, 11, 14) else GOLD[1]

    return shaded((TILE, TILE), colour_at)

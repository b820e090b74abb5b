"""The knight's poses, one a column. The client's `figure/knight.rs` names the columns and rows."""

from dataclasses import dataclass, field

from PIL import Image

from pixels import sheet

from .armour import CAPE_FLYING, CAPE_HANGING, CAPE_LIFTED, CRESTS, EYES, HELM, SLUMP, STRIDE, TORSO
from .drawing import CLOTH, PLAIN, Drawing, Point, image, moved, outlined, recoloured, stacked, turned

CELL = (40, 44)
ORIGIN = (20, 24)
REACH, STRIKE, BEAR, PUSH, LEAVE, TRAIL, PASS, LIFT = STRIDE
AT_REST, LIFTED = 0, 3


@dataclass(frozen=True)
class Pose:
    legs: Drawing
    cape: Drawing = field(default_factory=dict)
    torso: Point = (0, 0)
    head: Point = (0, 0)
    crest: int = AT_REST
    eighths_turned: int = 0

    def figure(self, crest: list[Drawing]) -> Drawing:
        body = stacked(
            outlined(moved(self.cape, *self.torso)),
            outlined(self.legs | moved(TORSO, *self.torso)),
        )
        head = moved(HELM | crest[self.crest], *self.head)
        return turned(stacked(outlined(head), body, head), self.eighths_turned)

    def eyes(self, eyes: Drawing) -> Drawing:
        return turned(moved(eyes, *self.head), self.eighths_turned)


def legs(near: Drawing, far: Drawing, apart: int = 1, down: int = 0) -> Drawing:
    shaded = recoloured(far, "bcdwWX", "abcvwW")
    return moved(moved(shaded, apart, 0) | moved(near, -apart - 1, 0), 0, down)


def idle() -> list[Pose]:
    """A breath, which the head follows a frame late."""
    stance = legs(BEAR, BEAR, apart=2)
    return [
        Pose(stance, CAPE_HANGING[torso], (0, torso), (0, head))
        for torso, head in ((0, 0), (1, 0), (1, 1), (0, 1))
    ]


def run(backwards: bool) -> list[Pose]:
    poses = []
    for frame in range(8):
        step = -frame % 8 if backwards else frame
        bob = (-1, 0, 1, 0)[step % 4]
        stride = legs(STRIDE[step], STRIDE[(step + 4) % 8], apart=0, down=min(bob, 0))
        if backwards:
            poses.append(Pose(stride, CAPE_HANGING[frame // 2 % 2], (0, bob), (-1, bob)))
        else:
            poses.append(Pose(stride, CAPE_FLYING[frame % 4], (0, bob), (1, bob), 1 + frame // 2 % 2))
    return poses


def airborne() -> list[Pose]:
    """Rising, at the top, and two frames of falling."""
    return [
        Pose(legs(PUSH, LIFT, apart=0), CAPE_HANGING[0], (0, -1), (0, -1)),
        Pose(legs(PASS, LIFT, down=-1), CAPE_FLYING[1], (0, -1), (0, -1), 1),
        Pose(legs(PUSH, STRIKE, apart=0), CAPE_LIFTED[0], (0, -1), (0, -1), LIFTED),
        Pose(legs(PUSH, REACH, apart=0), CAPE_LIFTED[1], (0, -1), (0, -1), 2),
    ]


def landing() -> list[Pose]:
    stance = legs(BEAR, BEAR, apart=3)
    return [Pose(stance, CAPE_FLYING[2], (0, 2), (1, 4), 1), Pose(stance, CAPE_HANGING[1], (0, 1), (0, 2))]


def somersault() -> list[Pose]:
    tucked = legs(PASS, LIFT, down=-1)
    return [Pose(tucked, CAPE_HANGING[0], (0, 0), (1, 4), 1, eighths) for eighths in range(1, 8)]


def make() -> Image.Image:
    poses = idle() + run(False) + run(True) + airborne() + landing() + somersault()
    rows = []
    for crest in CRESTS:
        loose_helm = moved(HELM | crest[AT_REST], 0, 7)
        figures = [pose.figure(crest) for pose in poses] + [outlined(it) for it in (*SLUMP, loose_helm)]
        for layer in (PLAIN, CLOTH):
            rows.append([image(figure, CELL, ORIGIN, layer) for figure in figures])
    rows += [[image(pose.eyes(eyes), CELL, ORIGIN) for pose in poses] for eyes in EYES]
    return sheet(rows, CELL)

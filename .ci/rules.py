#!/usr/bin/env python3
"""Checks what each crate may depend on and contain, without building anything."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from workspace import LICENCES, ROOT, Workspace, folder_of

NETWORK = {"tokio", "quinn", "quinn-proto", "quinn-udp", "socket2", "mio"}
GRAPHICS = {"macroquad", "miniquad"}
FORBIDDEN = {
    "cinderkeep-engine": NETWORK | GRAPHICS,
    "cinderkeep-sim": NETWORK | GRAPHICS,
    "cinderkeep-host": GRAPHICS,
    "cinderkeep-lab": GRAPHICS,
    "cinderkeep-server": GRAPHICS,
    "cinderkeep": {"cinderkeep-server"},
}

# The second form is an import in braces.
INPUT_OR_OUTPUT = re.compile(
    r"\bstd::(?:\{[^;]*?)?\b(?:net|fs|thread|process|env|os)\b"
    r"|\b(?:Instant|SystemTime|UNIX_EPOCH)\b"
    r"|\bstd(?:in|out|err)\b|\b(?:e?print(?:ln)?|dbg)!"
)
# What parry's `enhanced-determinism` would turn on for its arithmetic.
DETERMINISTIC = {"glam": {"libm", "scalar-math"}, "simba": {"libm_force"}}
LAG_COMPENSATION = "lag-compensation"
PROGRAMS = ("cinderkeep", "cinderkeep-lab", "cinderkeep-server")
MAY_BE_UNSAFE = {
    "game/client/src/audio/device/alsa.rs",
    "game/client/src/platform/gui.rs",
    "game/client/src/platform/windows.rs",
}
BESIDE_THE_CRATES = {"Cargo.toml", "Cargo.lock", "README.md", "docs", *LICENCES}


def code(path: Path) -> str:
    return re.sub(r"(?m)^\s*//.*", "", path.read_text(encoding="utf-8"))


def forbidden_dependencies(workspace: Workspace) -> Iterator[str]:
    engine = workspace.root / "engine"
    game = {name for name, package in workspace.members.items() if engine not in folder_of(package).parents}
    for member in sorted(FORBIDDEN.keys() | (workspace.members.keys() - game)):
        forbidden = FORBIDDEN.get(member, set()) | (set() if member in game else game)
        for name, way in workspace.dependencies(member).items():
            if name in forbidden:
                yield f"{member} must not depend on {name}: {' -> '.join(way)}"


def input_or_output_in_the_core(workspace: Workspace) -> Iterator[str]:
    for path in sorted((folder_of(workspace.members["cinderkeep-engine"]) / "src").rglob("*.rs")):
        for found in INPUT_OR_OUTPUT.findall(code(path)):
            yield f"the core does no I/O, but {path.relative_to(workspace.root)} names `{found}`"


def misplaced_lag_compensation(by_default: Workspace) -> Iterator[str]:
    if LAG_COMPENSATION in by_default.features_on("cinderkeep-engine"):
        yield f"{LAG_COMPENSATION} is on unasked: see `cargo tree --workspace -e features -i cinderkeep-engine`"
    for program in PROGRAMS:
        forwarded = by_default.members[program]["features"].get(LAG_COMPENSATION, [])
        if f"cinderkeep-engine/{LAG_COMPENSATION}" not in forwarded:
            yield f"{program} must forward {LAG_COMPENSATION}"


def misplaced_determinism(workspace: Workspace) -> Iterator[str]:
    """Cargo gives a crate's features to all its users, and Rapier fails to build if parry alone has this one."""
    for name, package in workspace.members.items():
        for dependency in package["dependencies"]:
            if dependency["name"] == "parry2d" and "enhanced-determinism" in dependency["features"]:
                yield f"{name} must not turn on parry2d/enhanced-determinism, which breaks a plain rapier2d"
    declared = {
        it["name"]: it for it in workspace.members["cinderkeep-engine"]["dependencies"] if not it["kind"]
    }
    for crate, features in DETERMINISTIC.items():
        for feature in sorted(features - set(declared.get(crate, {}).get("features", []))):
            yield f"cinderkeep-engine must turn on {crate}/{feature} to be deterministic"
    # Features reach parry only through a version that both depend on.
    for user, crate in [("glamx", "glam"), ("parry2d", "simba")]:
        if required_series(workspace, user, crate) != required_series(workspace, "cinderkeep-engine", crate):
            yield f"cinderkeep-engine must use the version of {crate} that {user} does to be deterministic"


def required_series(workspace: Workspace, user: str, crate: str) -> set[str]:
    """The major and minor versions of `crate` that `user` asks for."""
    packages = (package for package in workspace.packages.values() if package["name"] == user)
    wanted = (it for package in packages for it in package["dependencies"] if it["name"] == crate)
    return {".".join(re.findall(r"\d+", it["req"])[:2]) for it in wanted}


def room_for_unsafe_code(workspace: Workspace) -> Iterator[str]:
    shared = tomllib.loads((workspace.root / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]
    for name, package in workspace.members.items():
        lints = tomllib.loads(Path(package["manifest_path"]).read_text(encoding="utf-8")).get("lints", {})
        level = (
            (shared.get("lints", {}) if lints.get("workspace") else lints).get("rust", {}).get("unsafe_code")
        )
        wanted = "deny" if name == "cinderkeep" else "forbid"
        if level != wanted:
            yield f"{name} must {wanted} unsafe_code"
    for name in workspace.files():
        if (
            name.endswith(".rs")
            and name not in MAY_BE_UNSAFE
            and "unsafe_code" in code(workspace.root / name)
        ):
            yield f"only the files in MAY_BE_UNSAFE may allow unsafe_code, not {name}"


def strays_in_the_root(workspace: Workspace) -> Iterator[str]:
    crates = {
        folder_of(package).relative_to(workspace.root).parts[0] for package in workspace.members.values()
    }
    for name in sorted({name.split("/")[0] for name in workspace.files()} - crates - BESIDE_THE_CRATES):
        if not name.startswith("."):
            yield f"{name} does not belong in the root"


def missing_licences(workspace: Workspace) -> Iterator[str]:
    """A package holds only its own folder, and a checkout on Windows turns a link into a line of text."""
    for name, package in workspace.members.items():
        for licence in LICENCES if package["publish"] is None else ():
            copy, original = folder_of(package) / licence, workspace.root / licence
            if copy.is_symlink() or not copy.is_file() or copy.read_bytes() != original.read_bytes():
                yield f"{name} needs a copy of {licence}"


def breaches(root: Path, *cargo_flags: str) -> list[str]:
    everything = Workspace("--all-features", *cargo_flags, root=root)
    return [
        *forbidden_dependencies(everything),
        *input_or_output_in_the_core(everything),
        *misplaced_lag_compensation(Workspace(*cargo_flags, root=root)),
        *misplaced_determinism(everything),
        *room_for_unsafe_code(everything),
        *strays_in_the_root(everything),
        *missing_licences(everything),
    ]


if __name__ == "__main__":
    if found := breaches(ROOT, "--locked"):
        sys.exit("\n".join(f"error: {breach}" for breach in found))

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
WITHOUT_IO = ("cinderkeep-directory", "cinderkeep-engine", "cinderkeep-session", "cinderkeep-host")
# No crate in the folder `engine` may depend on one outside it either.
FORBIDDEN = dict.fromkeys(WITHOUT_IO, NETWORK | GRAPHICS) | {
    "cinderkeep-files": NETWORK | GRAPHICS,
    "cinderkeep-web": NETWORK | GRAPHICS,
    "cinderkeep-sim": NETWORK | GRAPHICS,
    "cinderkeep-lab": GRAPHICS,
    "cinderkeep-native": GRAPHICS,
    "cinderkeep-server": GRAPHICS,
    "cinderkeep": {"cinderkeep-server"},
}

# The core's top-level modules, lowest layer first. Each may use only those in earlier layers.
CORE_LAYERS = [
    {"primitives"},
    {"config", "networked", "rpc"},
    {"state"},
    {"hits"},
    {"input"},
    {"simulation", "present"},
    {"wire", "replay"},
    {"coding"},
    {"client", "server"},
    {"sandbox"},
    {"diagnostics", "host", "internal", "transport"},
]

# It also matches an import in braces. The address types are allowed, as `core::net`.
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
    "engine/web/src/imports.rs",
    "game/client/src/platform/browser/page.rs",
    "game/client/src/platform/desktop/audio_output/alsa.rs",
    "game/client/src/platform/desktop/windows.rs",
    "game/client/src/platform/graphics.rs",
}
HIDDEN_ITEM = re.compile(
    r"#\[doc\(hidden\)\]\s*(?:#\[[^\]]*\]\s*)*(?:(?:pub|const|async|fn|mod|enum|struct|use) |\w+::)*(\w+)"
)
ON_THE_PUBLIC_API = re.compile(r"game/(?!lab/)|server/|engine/quic/examples/")
BESIDE_THE_CRATES = {"Cargo.toml", "Cargo.lock", "README.md", "docs", *LICENCES}


def code(path: Path) -> str:
    return re.sub(r"(?m)^\s*//.*", "", path.read_text(encoding="utf-8"))


def forbidden_dependencies(workspace: Workspace) -> Iterator[str]:
    engine = workspace.root / "engine"
    game = {name for name, package in workspace.members.items() if engine not in folder_of(package).parents}
    for member in sorted(FORBIDDEN.keys() | (workspace.members.keys() - game)):
        forbidden = FORBIDDEN.get(member, set()) | (set() if member in game else game)
        for name, chain in workspace.dependencies(member).items():
            if name in forbidden:
                yield f"{member} must not depend on {name}: {' -> '.join(chain)}"


def input_or_output(workspace: Workspace) -> Iterator[str]:
    for crate in WITHOUT_IO:
        sources = sorted((folder_of(workspace.members[crate]) / "src").rglob("*.rs"))
        for path in (it for it in sources if it.name != "tests.rs"):
            for found in INPUT_OR_OUTPUT.findall(code(path)):
                yield f"{crate} does no I/O, but {path.relative_to(workspace.root)} names `{found}`"


def names_at_the_root(path: Path, source: Path) -> Iterator[str]:
    """The first name in each path from the crate's root: `a` and `C` for `crate::{a::{B}, C}`."""
    depth = len(path.relative_to(source).parts) - (path.name == "mod.rs")
    root = rf"(?<![\w:])(?:crate::|(?:super::){{{depth}}})"
    for rest in re.findall(rf"{root}(\w+|\{{[^;]*)", code(path)):
        nesting = 0
        for token in re.findall(r"[{}]|(?<![\w:])\w+", rest):
            nesting += {"{": 1, "}": -1}.get(token, 0)
            if nesting <= 1:
                yield token


def upward_imports(workspace: Workspace) -> Iterator[str]:
    source = folder_of(workspace.members["cinderkeep-engine"]) / "src"
    layers = {module: index for index, layer in enumerate(CORE_LAYERS) for module in layer}
    # A name that lib.rs re-exports counts as its module's.
    homes = {module: module for module in layers}
    for module, names in re.findall(r"pub use (\w+)::([^;]*)", code(source / "lib.rs")):
        if module in layers:
            homes |= dict.fromkeys(re.findall(r"\b[A-Z]\w*", names), module)
    for path in sorted(set(source.rglob("*.rs")) - {source / "lib.rs"}):
        own, file = path.relative_to(source).parts[0].removesuffix(".rs"), path.relative_to(workspace.root)
        if own not in layers:
            yield f"{file} is in none of CORE_LAYERS"
            continue
        for name in sorted(homes.keys() & names_at_the_root(path, source)):
            if homes[name] != own and layers[homes[name]] >= layers[own]:
                yield f"{own} must not use {homes[name]}, which is not below it, but {file} names `{name}`"


def uses_of_hidden_items(workspace: Workspace) -> Iterator[str]:
    """It goes by name alone, so a hidden item needs a name that nothing in the game has."""
    files = [name for name in workspace.files() if name.endswith(".rs")]
    engine = "\n".join(code(workspace.root / it) for it in files if re.match(r"engine/\w+/src/", it))
    hidden = "|".join(sorted(set(HIDDEN_ITEM.findall(engine))))
    use = re.compile(
        rf"(?:\.|::)({hidden})\b(?<!\.internal)|\buse cinderkeep_[^;]*?\b({hidden})\b|\b(internal)::"
    )
    for name in filter(ON_THE_PUBLIC_API.match, files):
        for item in sorted({"".join(found) for found in use.findall(code(workspace.root / name))}):
            yield f"{name} must use only the engine's public API, but names `{item}`"


def misplaced_lag_compensation(by_default: Workspace) -> Iterator[str]:
    if LAG_COMPENSATION in by_default.features_on("cinderkeep-engine"):
        yield f"{LAG_COMPENSATION} is on by default: see `cargo tree --workspace -e features -i cinderkeep-engine`"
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


def allowed_unsafe_code(workspace: Workspace) -> Iterator[str]:
    shared = tomllib.loads((workspace.root / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]
    for name, package in workspace.members.items():
        lints = tomllib.loads(Path(package["manifest_path"]).read_text(encoding="utf-8")).get("lints", {})
        level = (
            (shared.get("lints", {}) if lints.get("workspace") else lints).get("rust", {}).get("unsafe_code")
        )
        wanted = "deny" if name in ("cinderkeep", "cinderkeep-web") else "forbid"
        if level != wanted:
            yield f"{name} must {wanted} unsafe_code"
    for name in workspace.files():
        if (
            name.endswith(".rs")
            and name not in MAY_BE_UNSAFE
            and "unsafe_code" in code(workspace.root / name)
        ):
            yield f"only the files in MAY_BE_UNSAFE may allow unsafe_code, not {name}"


def stray_files_in_the_root(workspace: Workspace) -> Iterator[str]:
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
        *input_or_output(everything),
        *upward_imports(everything),
        *uses_of_hidden_items(everything),
        *misplaced_lag_compensation(Workspace(*cargo_flags, root=root)),
        *misplaced_determinism(everything),
        *allowed_unsafe_code(everything),
        *stray_files_in_the_root(everything),
        *missing_licences(everything),
    ]


if __name__ == "__main__":
    if found := breaches(ROOT, "--locked"):
        sys.exit("\n".join(f"error: {breach}" for breach in found))

#!/usr/bin/env python3
"""Packs the client and the server, stripped and with lag compensation, and the browser client into an archive.

The archive needs no Rust. Prints the archive's path.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from notices import third_party_notices
from workspace import LICENCES, ROOT, Workspace, output

PROGRAMS = ("cinderkeep", "cinderkeep-server")
BROWSER_SELECTION = ["--locked", "--target=wasm32-unknown-unknown", "--package=cinderkeep"]
# Compilers' own libraries, which Windows does not come with.
RUNTIME_DLLS = (b"vcruntime140.dll", b"libgcc_s_seh-1.dll", b"libwinpthread-1.dll")
MINGW_NOTICE = Path("/usr/share/doc/mingw-w64-common/copyright")


def build(selection: list[str], target: str) -> None:
    settings = ["--config=profile.release.strip=true"]
    if target.endswith("-windows-msvc"):
        settings.append(f"--config=target.{target}.rustflags=['-Ctarget-feature=+crt-static']")
    output("cargo", "build", "--release", *settings, *selection)


def copy_programs(built: Path, folder: Path, is_windows: bool) -> None:
    for name in PROGRAMS:
        program = Path(shutil.copy(built / (f"{name}.exe" if is_windows else name), folder))
        content = program.read_bytes().lower()
        for dll in RUNTIME_DLLS:
            if dll in content:
                raise SystemExit(f"error: {program.name} needs {dll.decode()}; is RUSTFLAGS set?")


def launcher(program: str) -> str:
    """The console of a double-clicked program closes with it, and would take its error along."""
    return f'@"%~dp0{program}.exe" %*\n@if %errorlevel% neq 0 pause\n'


def texts(workspace: Workspace, selection: list[str], target: str) -> dict[str, str]:
    """Everything in the archive but the programs, by file name."""
    system = "windows" if "-windows-" in target else "macos" if "-apple-" in target else "linux"
    sysroot = Path(output("rustc", "--print=sysroot").strip())
    sources = {f"licences/{name}.txt": ROOT / name for name in LICENCES}
    sources["licences/rust-standard-library.html"] = sysroot / "share/doc/rust/COPYRIGHT-library.html"
    if target.endswith("-windows-gnu"):
        sources["licences/mingw-w64-runtime.txt"] = MINGW_NOTICE
    for source in sources.values():
        if not source.is_file():
            raise SystemExit(f"error: the archive needs the notice {source}, which is missing")
    files = {name: source.read_text(encoding="utf-8") for name, source in sources.items()}
    files["licences/third-party.txt"] = third_party_notices(workspace, selection)
    files["licences/third-party-web.txt"] = third_party_notices(workspace, BROWSER_SELECTION)
    readme, starting = (ROOT / ".ci/archive" / f"{name}.txt" for name in ("readme", system))
    files["README.txt"] = readme.read_text(encoding="utf-8").format(
        version=workspace.members["cinderkeep"]["version"], starting=starting.read_text(encoding="utf-8")
    )
    if system == "windows":
        files |= {"play.cmd": launcher("cinderkeep"), "serve.cmd": launcher("cinderkeep-server")}
    return files


def pack(target: str) -> str:
    workspace, is_windows = Workspace("--locked"), "-windows-" in target
    selection = ["--locked", f"--target={target}", "--features=lag-compensation"]
    selection += [f"--package={program}" for program in PROGRAMS]
    files = texts(workspace, selection, target)
    build(selection, target)
    # Windows would find its own bash, which is not the one on PATH.
    output(shutil.which("bash") or "bash", "game/web/build")
    name = f"cinderkeep-{workspace.members['cinderkeep']['version']}-{target}"
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging, name)
        (folder / "licences").mkdir(parents=True)
        copy_programs(workspace.target_folder / target / "release", folder, is_windows)
        shutil.copytree(ROOT / "target/web", folder / "web")
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8", newline="\r\n" if is_windows else "\n")
        archive = workspace.target_folder / "dist" / name
        return shutil.make_archive(str(archive), "zip" if is_windows else "gztar", staging, name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--target", help="a Rust target, such as x86_64-pc-windows-gnu (default: this machine)"
    )
    print(pack(parser.parse_args().target or output("rustc", "--print=host-tuple").strip()))

"""The notices that the licences of linked crates require beside a built program."""

import re
from collections import defaultdict
from pathlib import Path

from workspace import ROOT, Json, Workspace, folder_of, output

INTRODUCTION = """\
These programs contain the crates below, unchanged. The source of each is published in Rust's package
registry under that name and version. Where a crate offers a choice of licences, any one applies.
"""
NOTICE = re.compile(r"(.*[-_])?(un)?(licen[cs]e|copying|copyright|notice)", re.IGNORECASE)
NOT_LINKED = {"benches", "examples", "tests"}
# Notices whose file names NOTICE does not match.
FONT_NOTICES = {"epaint_default_fonts": "fonts/*.txt"}
# Fonts that a crate embeds under the MIT licence, and has no notice for.
FONT_COPYRIGHTS = {"macroquad": "The font ProggyClean: Copyright (c) 2004, 2005 Tristan Grimmer"}


def linked_crates(workspace: Workspace, selection: list[str]) -> list[Json]:
    # `cargo metadata` would also list what only other members, or the build itself, need.
    tree = output("cargo", "tree", *selection, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    foreign = [package for package in workspace.packages.values() if package["source"]]
    return [package for package in foreign if (package["name"], f"v{package['version']}") in linked]


def notice_files(crate: Json) -> list[Path]:
    folder = folder_of(crate)
    files = {path for path in folder.rglob("*") if NOTICE.match(path.name) and path.suffix != ".rs"}
    if pattern := FONT_NOTICES.get(crate["name"]):
        files.update(folder.glob(pattern))
    return sorted(
        path for path in files if path.is_file() and NOT_LINKED.isdisjoint(path.relative_to(folder).parts)
    )


def mit_licence(copyright: str) -> str:
    _, terms = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8").split("\n", 1)
    return f"{copyright}\n{terms}"


def standard_notice(crate: Json) -> str:
    """For a crate that names its licence and does not hold the text."""
    choices = re.split(r" OR |/", crate["license"] or "")
    if "Apache-2.0" in choices:
        return "Used under the Apache License, Version 2.0, which is in LICENSE-APACHE.txt."
    if "BSL-1.0" in choices:
        return "Used under the Boost Software License 1.0, which asks for no notice with a compiled program."
    if "MIT" in choices:
        return mit_licence(
            f"Copyright (c) {', '.join(crate['authors']) or 'the authors of ' + crate['name']}"
        )
    raise SystemExit(f"error: {crate['name']} holds no text of its licence, {crate['license']}")


def third_party_notices(workspace: Workspace, selection: list[str]) -> str:
    """`selection` is the flags that chose the build's packages, features and target."""
    crates_by_text: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(workspace, selection):
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in notice_files(crate)]
        texts = texts or [standard_notice(crate)]
        if copyright := FONT_COPYRIGHTS.get(crate["name"]):
            texts.append(mit_licence(copyright))
        for text in dict.fromkeys(text.strip("\n") for text in texts):
            label = f"{crate['name']} {crate['version']} ({crate['license']}) {crate['repository'] or ''}"
            crates_by_text[text].append(label.strip())
    sections = ["\n".join(["=" * 80, *crates, "-" * 80, text, ""]) for text, crates in crates_by_text.items()]
    return "\n".join([INTRODUCTION, *sections])

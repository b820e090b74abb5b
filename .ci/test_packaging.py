"""Checks Docker's build context and the release workflow, neither of which can be run here."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from workspace import ROOT, Workspace, folder_of

WILDCARDS = {"**/": "(.*/)?", "*": "[^/]*"}


def is_in_context(name: str) -> bool:
    """By Docker's rule: the last pattern that matches the file, or a folder above it, decides."""
    is_sent = True
    for line in (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines():
        parts = re.split(r"(\*\*/|\*)", line.removeprefix("!"))
        pattern = "".join(WILDCARDS.get(part, re.escape(part)) for part in parts)
        if line and not line.startswith("#") and re.fullmatch(f"{pattern}(/.*)?", name):
            is_sent = line.startswith("!")
    return is_sent


class BuildContext(unittest.TestCase):
    def test_no_key_or_config_is_in_it_wherever_a_server_was_run(self) -> None:
        self.assertFalse((ROOT / "server/Dockerfile.dockerignore").exists(), "it would take precedence")
        for folder in [
            "",
            "fleet/",
            "server/",
            "server/fleet/",
            "server/src/",
            "assets/maps/",
            "assets/art/",
            "game/data/",
            "game/web/page/",
        ]:
            for name in ["identity.toml", "admin-secret.toml", "server.toml"]:
                self.assertFalse(is_in_context(folder + name), folder + name)
        self.assertFalse(any(map(is_in_context, [".env", ".git/config", "server/secret", "target/debug/x"])))

    def test_no_exception_has_a_wildcard_in_a_folders_name_which_only_buildkit_follows(self) -> None:
        self.assertNotRegex((ROOT / ".dockerignore").read_text(encoding="utf-8"), r"(?m)^!.*\*.*/")

    def test_it_has_the_sources_of_the_server_and_the_bundle_and_cargo_can_load_it(self) -> None:
        workspace = Workspace("--locked")
        context = {name for name in workspace.files() if is_in_context(name)}
        programs = ("cinderkeep", "cinderkeep-server")
        crates = workspace.members.keys() & {
            it for name in programs for it in (name, *workspace.dependencies(name))
        }
        others = [
            "assets/art",
            "assets/font",
            "assets/maps",
            "assets/sound",
            "engine/web/scripts",
            "game/web",
        ]
        folders = [
            *(ROOT / it for it in others),
            *(folder_of(workspace.members[it]) / "src" for it in crates),
        ]
        needed = {name for name in workspace.files() if any(it in (ROOT / name).parents for it in folders)}
        self.assertEqual(needed - context, set())
        with tempfile.TemporaryDirectory() as copy:
            for name in context:
                Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(ROOT / name, Path(copy, name))
            loaded = Workspace("--locked", "--offline", root=Path(copy))
        self.assertEqual(loaded.members.keys(), workspace.members.keys())


class ReleaseWorkflow(unittest.TestCase):
    text = (ROOT / ".github/workflows/release.yml").read_text(encoding="utf-8")

    def test_no_job_runs_on_an_ubuntu_that_github_is_retiring(self) -> None:
        years = [int(year) for year in re.findall(r"ubuntu-(\d+)\.04", self.text)]
        self.assertGreaterEqual(min(years), 24)

    def test_linux_is_built_in_a_container_with_a_glibc_no_newer_than_ubuntu_22_04s(self) -> None:
        self.assertIn("container: ${{ matrix.container }}", self.text)
        minors = re.findall(r"-linux-gnu\n +container: \S+/manylinux_2_(\d+)_", self.text)
        self.assertEqual(len(minors), self.text.count("-linux-gnu"))
        self.assertLessEqual(max(map(int, minors)), 35)

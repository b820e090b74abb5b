"""What Cargo and Git say about a checkout."""

import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LICENCES = ("LICENSE-APACHE", "LICENSE-MIT")

Json = dict[str, Any]


def output(*command: str, folder: Path = ROOT) -> str:
    """What `command` prints. If it fails, so does this program."""
    ended = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if ended.returncode:
        raise SystemExit(f"error: `{' '.join(command)}` failed")
    return ended.stdout


def folder_of(package: Json) -> Path:
    return Path(package["manifest_path"]).parent


class Workspace:
    """The graph of crates for every platform at once, with the features that `flags` turn on."""

    def __init__(self, *flags: str, root: Path = ROOT) -> None:
        metadata = json.loads(output("cargo", "metadata", "--format-version=1", *flags, folder=root))
        self.root = root
        self.target_folder = Path(metadata["target_directory"])
        self.packages: dict[str, Json] = {package["id"]: package for package in metadata["packages"]}
        self.members = {self.packages[id]["name"]: self.packages[id] for id in metadata["workspace_members"]}
        self._nodes: dict[str, Json] = {node["id"]: node for node in metadata["resolve"]["nodes"]}

    def features_on(self, member: str) -> list[str]:
        return list(self._nodes[self.members[member]["id"]]["features"])

    def dependencies(self, member: str) -> dict[str, list[str]]:
        """Each crate that `member` or its tests need, however indirectly, with a shortest chain to it."""
        start = self.members[member]["id"]
        chains, queue = {start: [member]}, [start]
        for id in queue:
            for edge in self._nodes[id]["deps"]:
                is_built = id == start or any(kind["kind"] != "dev" for kind in edge["dep_kinds"])
                if is_built and edge["pkg"] not in chains:
                    chains[edge["pkg"]] = [*chains[id], self.packages[edge["pkg"]]["name"]]
                    queue.append(edge["pkg"])
        return {chain[-1]: chain for id, chain in chains.items() if id != start}

    def files(self) -> list[str]:
        """The files that Git does not ignore, relative to the root and with forward slashes."""
        listed = output(
            "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=self.root
        )
        return [name for name in listed.split("\0") if (self.root / name).is_file()]

"""Starts a peer's server."""

import contextlib
import itertools
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from baseline.protocol import SERVER, Peer
from linux import die_with_parent

START_TIMEOUT_S = 20


def without_hearts(image: bytes) -> bytes:
    """A map file less its health pickups: in DDNet they freeze players, often for good."""
    layer_item, tile_layer, game_flag, heart = 5, 2, 1, 198
    types, items, blocks, items_size, data_size = struct.unpack_from("<5i", image, 16)
    offsets_at = 36 + 12 * types + 4 * items
    items_at = offsets_at + 8 * blocks
    data_at = items_at + items_size
    edges = (*struct.unpack_from(f"<{blocks}i", image, offsets_at), data_size)
    data = [image[data_at + a : data_at + b] for a, b in itertools.pairwise(edges)]
    for offset in struct.unpack_from(f"<{items}i", image, 36 + 12 * types):
        key, size = struct.unpack_from("<2i", image, items_at + offset)
        item = struct.unpack_from(f"<{size // 4}i", image, items_at + offset + 8)
        if key >> 16 == layer_item and item[1] == tile_layer and item[6] & game_flag:
            tiles = bytearray(zlib.decompress(data[item[14]]))
            tiles[::4] = tiles[::4].replace(bytes((heart,)), b"\0")
            data[item[14]] = zlib.compress(tiles)
    *offsets, data_size = itertools.accumulate(map(len, data), initial=0)
    head = bytearray(image[:data_at])
    struct.pack_into(f"<{blocks}i", head, offsets_at, *offsets)
    struct.pack_into("<i", head, 8, data_at + data_size - 16)
    struct.pack_into("<i", head, 32, data_size)
    return bytes(head) + b"".join(data)


@contextlib.contextmanager
def server(peer: Peer, map_name: str, settings: list[str]) -> Iterator[int]:
    """Start the server from a private folder, so that no other configuration is read."""
    settings = [
        "sv_register 0",
        f"bindaddr {SERVER[0]}",
        f"sv_port {SERVER[1]}",
        f"sv_map {map_name}",
        *settings,
    ]
    image = Path(peer.data, "maps", f"{map_name}.map").read_bytes()
    with tempfile.TemporaryDirectory(prefix="peer-baseline-") as name:
        home = Path(name)
        (home / "storage.cfg").write_text(f"add_path {home}\n")
        (home / "maps").mkdir()
        (home / "maps" / f"{map_name}.map").write_bytes(image if peer.v7 else without_hearts(image))
        with open(home / "log", "wb") as log:
            child = subprocess.Popen(
                [peer.binary, *settings],
                cwd=home,
                env={"HOME": name},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=die_with_parent,
            )
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while f":{SERVER[1]:04X} 00000000:0000" not in Path("/proc/self/net/udp").read_text():
                if child.poll() is not None or time.monotonic() > deadline:
                    sys.exit("the server did not start:\n" + (home / "log").read_text()[-2000:])
                time.sleep(0.05)
            yield child.pid
        finally:
            child.kill()
            child.wait()

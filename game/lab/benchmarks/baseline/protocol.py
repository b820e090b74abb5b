"""The wire protocols of Teeworlds 0.7 and DDNet."""

import dataclasses
import itertools
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

SERVER = ("127.0.0.1", 8303)
TICK_S = 0.02
TILE = 32


@dataclasses.dataclass(frozen=True)
class Peer:
    """One server and the constants of its native wire protocol."""

    package: str
    binary: str
    data: str
    max_players: int
    v7: bool  # protocol 0.7; otherwise 0.6 with DDNet's extensions
    control_flag: int
    compressed_flag: int
    size_bits: int  # low bits of a chunk's size held in its second header byte
    con_ready: int
    snap: int  # multi-part; +1 is an empty snapshot, +2 a single-part one
    ready: int  # +1 is enter game, +2 is input
    kill: int
    character: int
    attack_field: int
    item_sizes: tuple[int, ...]  # ints per snapshot item, by type; 0: the size is sent


PEERS = {
    "teeworlds": Peer(
        "teeworlds-server",
        "/usr/games/teeworlds-server",
        "/usr/share/games/teeworlds/data",
        max_players=16,
        v7=True,
        control_flag=1,
        compressed_flag=4,
        size_bits=6,
        con_ready=5,
        snap=6,
        ready=18,
        kill=5,
        character=10,
        attack_field=20,
        item_sizes=(0, 10, 6, 5, 3, 3, 3, 2, 4, 15, 22, 3, 4, 58, 5, 32, 2, 2, 2, 2, 3, 3, 7),
    ),
    "ddnet": Peer(
        "ddnet-server",
        "/usr/games/DDNet-Server",
        "/usr/share/games/ddnet/data",
        max_players=64,
        v7=False,
        control_flag=4,
        compressed_flag=32,
        size_bits=4,
        con_ready=4,
        snap=5,
        ready=14,
        kill=4,
        character=9,
        attack_field=21,
        item_sizes=(0, 10, 6, 5, 4, 3, 8, 4, 15, 22, 5, 17, 3, 2, 2, 2, 2, 3, 3, 3, 3),
    ),
}
CONNECT, CONNECT_ACCEPT, ACCEPT, CLOSE, TOKEN = 1, 2, 3, 4, 5  # control messages
INFO, MAP_CHANGE, READY_TO_ENTER = 1, 2, 8  # the same in both protocols


def pack(*values: int | str | bytes) -> bytes:
    """Ints as sign-and-six-bits varints, strings zero-terminated, bytes as they are."""
    out = bytearray()
    for value in values:
        if isinstance(value, str):
            out += value.encode() + b"\0"
        elif isinstance(value, bytes):
            out += value
        else:
            sign, value = (0x40, ~value) if value < 0 else (0, value)
            byte, value = sign | value & 0x3F, value >> 6
            while value:
                out.append(byte | 0x80)
                byte, value = value & 0x7F, value >> 7
            out.append(byte)
    return bytes(out)


def read_ints(stream: Iterator[int]) -> Iterator[int]:
    """Yield varints from a byte iterator, consuming no more than is asked for."""
    for first in stream:
        byte, value, shift = first, first & 0x3F, 6
        while byte & 0x80:
            byte = next(stream)
            value |= (byte & 0x7F) << shift
            shift += 7
        yield ~value if first & 0x40 else value


class Huffman:
    """The protocol's static code; its byte weights are read from the installed server."""

    END = 256

    def __init__(self, binary: str) -> None:
        image = Path(binary).read_bytes()
        start = image.find(struct.pack("=3I", 1 << 30, 4545, 2657))
        if start < 0:
            sys.exit(f"no Huffman table in {binary}: unsupported version")
        nodes = [(w, s) for s, w in enumerate(struct.unpack_from("=256I", image, start) + (1,))]
        children: dict[int, tuple[int, int]] = {}
        while len(nodes) > 1:
            nodes.sort(key=lambda node: -node[0])
            (w0, zero), (w1, one) = nodes.pop(), nodes.pop()
            parent = self.END + 1 + len(children)
            children[parent] = (zero, one)
            nodes.append((w0 + w1, parent))
        self.root = nodes[0][1]
        self.codes = {self.root: (0, 0)}  # node -> (bits, length), lowest bit first
        for parent in reversed(children):
            bits, length = self.codes[parent]
            for bit, child in enumerate(children[parent]):
                self.codes[child] = (bits | bit << length, length + 1)
        self.steps = {n: [self._step(children, n, b) for b in range(256)] for n in children}

    def _step(self, children: dict[int, tuple[int, int]], node: int, byte: int) -> tuple[bytes, int | None]:
        out = bytearray()
        for shift in range(8):
            node = children[node][byte >> shift & 1]
            if node == self.END:
                return bytes(out), None
            if node < self.END:
                out.append(node)
                node = self.root
        return bytes(out), node

    def encode(self, data: bytes) -> bytes:
        value = size = 0
        for symbol in (*data, self.END):
            bits, length = self.codes[symbol]
            value |= bits << size
            size += length
        return value.to_bytes(size // 8 + 1, "little")

    def decode(self, data: bytes) -> Iterator[int]:
        """A lazy byte iterator: most bots read no further than a snapshot's header."""

        def pieces(node: int) -> Iterator[bytes]:
            for byte in data:
                text, following = self.steps[node][byte]
                yield text
                if following is None:
                    return
                node = following

        return itertools.chain.from_iterable(pieces(self.root))

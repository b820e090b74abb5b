"""Scripted clients for Teeworlds and DDNet."""

import collections
import heapq
import itertools
import math
import selectors
import socket
import struct
import time
import uuid
from collections.abc import Callable, Iterator

from baseline.protocol import (
    ACCEPT,
    CLOSE,
    CONNECT,
    CONNECT_ACCEPT,
    INFO,
    MAP_CHANGE,
    READY_TO_ENTER,
    SERVER,
    TICK_S,
    TOKEN,
    Huffman,
    Peer,
    pack,
    read_ints,
)
from baseline.script import Buttons, play

JOIN_GAP_S = 0.1
OBSERVERS = 8  # bots whose snapshots are fully decoded, after the timed window

# A snapshot's tick, its baseline's, its checksum and its delta.
Recorded = tuple[int, int, int | None, bytes]


class Bot:
    """A minimal client: joins, sends input and acknowledges snapshots."""

    def __init__(self, index: int, peer: Peer, huffman: Huffman, seed: int, ack_delay: float) -> None:
        self.index, self.peer, self.huffman, self.ack_delay = index, peer, huffman, ack_delay
        self.sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.sock.bind((f"127.0.1.{index + 1}", 0))  # one address each: per-address limits
        self.sock.connect(SERVER)
        self.sock.setblocking(False)
        self.script = play(seed * 1000 + index)
        self.token = b"\xff" * 4
        self.sequence = self.ack = self.idle_ticks = 0
        self.buttons: Buttons | None = None
        self.latest: tuple[int, float] | None = None  # a snapshot's tick and arrival time
        self.acked_tick = -1
        self.unacked: collections.deque[tuple[int, float]] = collections.deque()
        self.parts_tick: int | None = None
        self.parts: dict[int, bytes] = {}
        self.count: collections.Counter[str] = collections.Counter()
        self.recorded: list[Recorded] = []
        # One at a time: DDNet stacks players who spawn together, and they jam.
        self.join_at = time.monotonic() + JOIN_GAP_S * index

    def join(self) -> None:
        self.join_at = math.inf
        if self.peer.v7:
            self.send_control(TOKEN, self.own_token())
        else:
            self.send_control(CONNECT, b"TKEN")

    def own_token(self) -> bytes:
        return struct.pack(">I", self.index + 1).ljust(512, b"\0")

    def send_packet(self, flags: int, chunks: int, body: bytes) -> None:
        if not self.peer.v7:
            body += self.token
        if chunks and len(packed := self.huffman.encode(body)) < len(body):
            flags, body = flags | self.peer.compressed_flag, packed
        head = bytes((flags << 2 | self.ack >> 8, self.ack & 0xFF, chunks))
        size = self.sock.send(head + (self.token if self.peer.v7 else b"") + body)
        self.count["up_bytes"] += size
        self.count["up_packets"] += 1

    def send_control(self, kind: int, extra: bytes = b"") -> None:
        self.send_packet(self.peer.control_flag, 0, bytes((kind,)) + extra)

    def send(self, kind: int, *values: int | str | bytes, system: bool = True, vital: bool = True) -> None:
        body = pack(kind << 1 | system, *values)
        high, low = divmod(len(body), 1 << self.peer.size_bits)
        head: tuple[int, ...] = (high, low)
        if vital:
            self.sequence = (self.sequence + 1) % 1024
            head = (0x40 | high, self.sequence >> 2 & 0xC0 | low, self.sequence & 0xFF)
        self.send_packet(0, 1, bytes(head) + body)

    def receive(self) -> None:
        packet = self.sock.recv(2048)
        self.count["down_bytes"] += len(packet)
        self.count["down_packets"] += 1
        flags, body = packet[0] >> 2, packet[7 if self.peer.v7 else 3 :]
        stream = self.huffman.decode(body) if flags & self.peer.compressed_flag else iter(body)
        if flags & self.peer.control_flag:
            self.on_control(next(stream), bytes(stream))
            return
        bits = self.peer.size_bits
        for left in reversed(range(packet[2])):
            first, second = next(stream), next(stream)
            sequence = (second & 0xC0) << 2 | next(stream) if first & 0x40 else None
            chunk: Iterator[int] = itertools.islice(stream, (first & 0x3F) << bits | second & (1 << bits) - 1)
            if left:
                chunk = iter(bytes(chunk))  # so that the next chunk starts in the right place
            if sequence is not None:
                if sequence != (self.ack + 1) % 1024:
                    continue
                self.ack = sequence
            self.on_message(chunk)

    def on_control(self, kind: int, extra: bytes) -> None:
        if kind == CLOSE:
            raise ConnectionError(f"bot {self.index} was dropped: {extra!r}")
        if kind == TOKEN:
            self.token = extra[:4]
            self.send_control(CONNECT, self.own_token())
        elif kind == CONNECT_ACCEPT and self.peer.v7:
            self.send(INFO, "0.7 802f1be60a05665f", "", 0x0705)
        elif kind == CONNECT_ACCEPT:
            self.token = extra[4:8]
            self.send_control(ACCEPT)
            # Without its version DDNet would treat us as an old client that sees 16 players.
            space = uuid.UUID("e05ddaaa-c4e6-4cfb-b642-5d48e80c0029")
            name = uuid.uuid3(space, "clientver@ddnet.tw").bytes
            self.send(0, name, uuid.uuid4().bytes, 16040, "baseline bot")
            self.send(INFO, "0.6 626fce9a778df4d4", "")

    def on_message(self, stream: Iterator[int]) -> None:
        ints, peer = read_ints(stream), self.peer
        kind, system = divmod(next(ints), 2)
        if not system:
            if kind == READY_TO_ENTER:
                self.send(peer.ready + 1)
            elif kind == peer.kill:
                self.count["deaths"] += 1
        elif kind == MAP_CHANGE:
            self.send(peer.ready)
        elif kind == peer.con_ready:
            who = (f"bot{self.index}", "", -1)
            if peer.v7:
                skin = ("standard", "", "", "standard", "standard", "standard")
                self.send(27, *who, *skin, *[0] * 12, system=False)
            else:
                self.send(20, *who, "default", 0, 0, 0, system=False)
        elif peer.snap <= kind <= peer.snap + 2:
            self.on_snapshot(kind - peer.snap, ints, stream)

    def on_snapshot(self, form: int, ints: Iterator[int], stream: Iterator[int]) -> None:
        tick, age = next(ints), next(ints)
        total, part = (next(ints), next(ints)) if form == 0 else (1, 0)
        crc, _size = (None, 0) if form == 1 else (next(ints), next(ints))
        if tick != self.parts_tick:
            self.parts_tick, self.parts = tick, {}
        self.parts[part] = bytes(stream) if self.index < OBSERVERS else b""
        if len(self.parts) < total:
            return
        self.latest = (tick, time.monotonic())
        self.unacked.append(self.latest)
        self.count["snapshots"] += 1
        if tick - age >= 0:
            self.count["deltas"] += 1
            self.count["delta_age"] += age
        if self.index < OBSERVERS:
            delta = b"".join(self.parts[n] for n in range(total))
            self.recorded.append((tick, tick - age, crc, delta))

    def step(self, now: float) -> None:
        """One client tick. Like the real client: send on a button change, else at 25 Hz."""
        if now >= self.join_at:
            self.join()
        if not self.latest:
            return
        while self.unacked and self.unacked[0][1] + self.ack_delay <= now:
            self.acked_tick = self.unacked.popleft()[0]
        buttons, aim = next(self.script)
        self.idle_ticks += 1
        if buttons == self.buttons and self.idle_ticks < 2:
            return
        self.buttons, self.idle_ticks = buttons, 0
        direction, jump, fire, weapon = buttons
        target = self.latest[0] + int((now - self.latest[1]) / TICK_S) + 2
        flags, tail = (0, (0,)) if self.peer.v7 else (1, ())
        self.send(
            self.peer.ready + 2,
            self.acked_tick,
            target,
            40,
            direction,
            *aim,
            jump,
            fire,
            0,
            flags,
            weapon,
            0,
            0,
            *tail,
            vital=False,
        )


class Swarm:
    """Runs the bots, their ticks spread evenly over the server's 20 ms."""

    def __init__(self, bots: list[Bot]) -> None:
        self.bots, self.selector = bots, selectors.DefaultSelector()
        now = time.monotonic()
        self.due = [(now + TICK_S * bot.index / len(bots), bot.index) for bot in bots]
        for bot in bots:
            self.selector.register(bot.sock, selectors.EVENT_READ, bot)

    def run(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        end = time.monotonic() + seconds
        while (now := time.monotonic()) < end and not until():
            while self.due[0][0] <= now:
                when, index = self.due[0]
                heapq.heapreplace(self.due, (when + TICK_S, index))
                self.bots[index].step(now)
            for key, _ in self.selector.select(self.due[0][0] - time.monotonic()):
                key.data.receive()

"""Measures `cinderkeep-server` from outside, under the swarm or its own bots."""

import contextlib
import dataclasses
import json
import os
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from linux import cpu_ms, die_with_parent, memory_kib

Figures = dict[str, float]

JOIN_TIMEOUT_S = 40
WARMUP_S = 4  # as the peers get
CROWD_WARMUP_S = 12  # a room that shed snapshots while a crowd joined has recovered by then
ENDLESS = "--score-limit 0 --time-limit 0 --warm-up 0"


class BenchmarkError(Exception):
    """A run gave no figure that can be trusted."""


@dataclasses.dataclass(frozen=True)
class Server:
    pid: int
    address: str
    metrics_address: str

    def metrics(self) -> Figures:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.metrics_address}/metrics", timeout=10) as page:
            lines = [line.rpartition(" ") for line in page.read().decode().splitlines() if line[0] != "#"]
        return {name.removeprefix("cinderkeep_"): float(value) for name, _, value in lines}

    def wait_for(self, metric: str, count: int) -> None:
        deadline = time.monotonic() + JOIN_TIMEOUT_S
        while (reached := self.metrics()[metric]) < count:
            if time.monotonic() > deadline:
                raise BenchmarkError(
                    f"the server has {reached:.0f} of {count} {metric} after {JOIN_TIMEOUT_S} s"
                )
            time.sleep(0.1)

    def measure(self, seconds: int, tick_rate: int, warm_up_s: int = WARMUP_S) -> Figures:
        """What the whole process costs over a window that follows the warm-up."""
        time.sleep(warm_up_s)
        first = self.metrics()
        start, cpu_before = time.monotonic(), cpu_ms(self.pid)[2]
        time.sleep(seconds)
        cpu = (cpu_ms(self.pid)[2] - cpu_before) / (time.monotonic() - start)
        memory, last = memory_kib(self.pid), self.metrics()

        def growth(name: str) -> float:
            return last.get(name, 0) - first.get(name, 0)

        ticks, late, sent = map(growth, ("ticks_total", "late_ticks_total", "sent_bytes_total"))
        labels = {room: f'{{room="{room}"}}' for room in ("crowd", "friends")}
        # Metrics are up to half a second old, so the ticks in them tell what time they cover.
        covered_s = ticks / last["rooms_awake"] / tick_rate
        if abs(covered_s - seconds) > 1:
            raise BenchmarkError(f"the server counted {covered_s:.1f} s of ticks in {seconds} s")
        return {
            "cpu_ms_per_s": cpu,
            "down_bytes_per_s": sent / covered_s / max(last["players"], 1),
            "memory_mib": memory["VmRSS"] / 1024,
            "private_memory_mib": memory["RssAnon"] / 1024,
            "peak_memory_mib": memory["VmHWM"] / 1024,
            "on_time_percent": 100 * (1 - late / ticks),
            "shed_percent": 100 * growth("shed_ticks_total") / ticks,
        } | {
            f"{room}_on_time_percent": 100 * (1 - growth(f"room_late_ticks_total{label}") / count)
            for room, label in labels.items()
            if (count := growth(f"room_ticks_total{label}"))
        }


@dataclasses.dataclass(frozen=True)
class Programs:
    """Where the built programs are, and how long each timed window is."""

    folder: Path
    seconds: int

    def lab(self, flags: str) -> Figures:
        with self.start_lab(flags) as lab:
            return report_of(lab)

    def start_lab(self, flags: str) -> "subprocess.Popen[str]":
        command = [str(self.folder / "cinderkeep-lab"), *flags.split(), "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=die_with_parent)

    @contextlib.contextmanager
    def serve(self, flags: str, config: str, one_core: bool) -> Iterator[Server]:
        def prepare() -> None:
            die_with_parent()
            if one_core:
                os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

        with tempfile.TemporaryDirectory(prefix="cinderkeep-benchmark-") as home:
            Path(home, "server.toml").write_text(f"version = 1\nlan = false\n{config}")
            command = [str(self.folder / "cinderkeep-server"), "--config", f"{home}/server.toml"]
            command += ["--data-dir", home, "--bind", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]
            command += f"--log-level error {ENDLESS} {flags}".split()
            with subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, preexec_fn=prepare
            ) as child:
                try:
                    assert child.stdout
                    address, metrics = (child.stdout.readline().strip().rpartition(" ")[2] for _ in range(2))
                    if not metrics:
                        raise BenchmarkError("cinderkeep-server did not start")
                    yield Server(child.pid, address, metrics)
                finally:
                    child.kill()

    def swarm(
        self, players: int, map_name: str, rates: tuple[int, int], link: str = "", one_core: bool = False
    ) -> Figures:
        """One room of scripted players over QUIC. `rates` are its ticks and snapshots a second."""
        flags = f"--max-players {players} --map {map_name} --tick-rate {rates[0]} --snapshot-rate {rates[1]}"
        with self.serve(flags, "", one_core) as server:
            warm_up_s = CROWD_WARMUP_S if players > 256 else WARMUP_S
            playing = f"--players {players} --seconds {warm_up_s + self.seconds + 2}"
            faults = f"--link {link}" if link else ""
            with self.start_lab(f"swarm --connect {server.address} {playing} {faults}") as swarm:
                try:
                    server.wait_for("players", players)
                    figures = server.measure(self.seconds, rates[0], warm_up_s)
                    report = report_of(swarm)
                finally:
                    swarm.kill()
        return figures | {name: report[name] for name in ("characters_in_view", "snapshots_per_s")}

    def neighbours(self, crowd: int, friends: int) -> Figures:
        """An overloaded room beside a small one, both on `keep`, with the server on one core."""
        config = f"[pools]\n[rooms.crowd]\nmax_players = {crowd}\n[rooms.friends]\n"
        with self.serve("", config, one_core=True) as server, contextlib.ExitStack() as stack:
            swarms = {}
            for room, players in {"crowd": crowd, "friends": friends}.items():
                playing = f"--room {room} --players {players} --seconds {CROWD_WARMUP_S + self.seconds + 10}"
                swarms[room] = stack.enter_context(
                    self.start_lab(f"swarm --connect {server.address} {playing}")
                )
                stack.callback(swarms[room].kill)
            server.wait_for("players", crowd + friends)
            figures = server.measure(self.seconds, 60, CROWD_WARMUP_S)
            return figures | {
                f"{room}_snapshots_per_s": report_of(it)["snapshots_per_s"] for room, it in swarms.items()
            }

    def rooms(self, count: int, bots: int) -> Figures:
        """Rooms with only bots, all on one core."""
        tables = "".join(f"[rooms.room-{number}]\n" for number in range(count))
        config = f"max_rooms = {count}\nthreads = 1\nbots = {bots}\nalways_on = true\n[pools]\n{tables}"
        with self.serve("", config, one_core=True) as server:
            server.wait_for("bots", count * bots)
            return server.measure(self.seconds, 60)

    def frames(self, script: Path) -> Figures:
        """The client's frame rate, as its own script measures it."""
        settings = {"CLIENT": str(self.folder / "cinderkeep"), "DURATION": str(self.seconds)}
        run = subprocess.run(
            [script], env=os.environ | settings, stdout=subprocess.PIPE, text=True, check=False
        )
        if run.returncode or not (rates := re.search(r"frames a second: ([\d.]+), and ([\d.]+)", run.stdout)):
            raise BenchmarkError(f"{script.name} gave no frame rate")
        return {"frames_per_s": float(rates[1]), "worst_second": float(rates[2])}


def report_of(program: "subprocess.Popen[str]") -> Figures:
    """The numbers in the JSON object that a program prints, once it has ended well."""
    output, _ = program.communicate()
    if program.returncode:
        raise BenchmarkError(f"{program.args!r} failed: {output}")
    return {name: value for name, value in json.loads(output).items() if isinstance(value, int | float)}

#!/usr/bin/env python3
"""Measure Debian's Teeworlds 0.7.5 or DDNet 16.4 server under scripted players.

    apt-get install --no-install-recommends teeworlds-server teeworlds-data
    apt-get install --no-install-recommends ddnet-server ddnet-data   # --peer ddnet
    teeworlds_baseline.py --players 16 --seconds 30

Prints one JSON line. Exits 1 if "valid" is false: a player stood still, a
snapshot was not a delta, a checksum failed or the snapshot rate was off.

The process first moves into a new network namespace that has only loopback, and
refuses to run otherwise. The server does not register with any master server,
keeps its files in a temporary folder, and is ended by pid (or by the kernel, if
this script dies). Linux only; standard library only. Byte counts are UDP payload.
"""

import argparse
import collections
import hashlib
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

from baseline.bots import Bot, Swarm
from baseline.protocol import PEERS, Huffman
from baseline.server import server
from baseline.snapshots import verify
from linux import cpu_ms, isolate, memory_kib

JOIN_TIMEOUT_S = 20
WARMUP_S = 4  # the server keeps 3 s of snapshots, so its memory has settled by then


def measure(args: argparse.Namespace) -> dict[str, object]:
    peer = PEERS[args.peer]
    huffman = Huffman(peer.binary)
    settings = [f"sv_max_clients {peer.max_players}", f"sv_high_bandwidth {int(args.high_bandwidth)}"]
    if peer.v7:
        settings += ["sv_gametype dm", "sv_player_slots 16", "sv_scorelimit 0"]
    else:
        settings += ["sv_ipv4only 1"]
    with server(peer, args.map, settings) as pid:
        bots = [Bot(i, peer, huffman, args.seed, args.ack_delay_ms / 1000) for i in range(args.players)]
        swarm = Swarm(bots)
        swarm.run(JOIN_TIMEOUT_S, until=lambda: all(bot.latest for bot in bots))
        swarm.run(WARMUP_S)
        if not bots[0].latest or not all(bot.latest for bot in bots):
            sys.exit("not every bot entered the game")
        for bot in bots:
            bot.count.clear()
        first_tick, before, start = bots[0].latest[0], cpu_ms(pid), time.monotonic()
        swarm.run(args.seconds)
        after, seconds, memory = cpu_ms(pid), time.monotonic() - start, memory_kib(pid)

    user, system, cpu = ((b - a) / seconds for a, b in zip(before, after, strict=True))
    total = sum((bot.count for bot in bots), collections.Counter[str]())
    rate = {name: round(n / seconds / len(bots), 1) for name, n in total.items()}
    seen = verify(peer, bots, first_tick)
    version = subprocess.run(
        ["dpkg-query", "-Wf", "${Version}", peer.package], capture_output=True, text=True, check=False
    ).stdout
    return {
        **vars(args),
        "version": version,
        "binary_sha256": hashlib.sha256(Path(peer.binary).read_bytes()).hexdigest()[:12],
        "cpu_ms_per_s": round(cpu, 2),
        "cpu_ms_per_s_per_player": round(cpu / len(bots), 3),
        "utime_ms_per_s": round(user, 1),
        "stime_ms_per_s": round(system, 1),
        "rss_kib": memory["VmRSS"],
        "rss_anon_kib": memory["RssAnon"],
        **{
            f"{name}_per_client_s": rate.get(name, 0)
            for name in ("down_bytes", "down_packets", "up_bytes", "up_packets", "snapshots")
        },
        "delta_share": round(total["deltas"] / max(total["snapshots"], 1), 4),
        "delta_age_ticks": round(total["delta_age"] / max(total["deltas"], 1), 1),
        "deaths": bots[0].count["deaths"],
        **seen,
        "valid": (
            total["deltas"] == total["snapshots"]
            and abs(rate.get("snapshots", 0) / (50 if args.high_bandwidth else 25) - 1) < 0.03
            and seen["checksums_failed"] == 0
            and seen["players_seen_to_move_jump_aim_fire"] == len(bots)
        ),
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", choices=PEERS, default="teeworlds")
    parser.add_argument("--players", type=int, default=16, help="up to 16, or 64 on ddnet")
    parser.add_argument("--seconds", type=int, default=30, help="timed window, 5 to 600")
    parser.add_argument("--map", default="dm1")
    parser.add_argument("--high-bandwidth", action="store_true", help="50 snapshots/s, not 25")
    parser.add_argument(
        "--ack-delay-ms",
        type=int,
        default=0,
        help="acknowledge snapshots late, as over a link with this round trip",
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    peer = PEERS[args.peer]
    if not 1 <= args.players <= peer.max_players:
        parser.error(f"--players must be 1 to {peer.max_players} on {args.peer}")
    if not 5 <= args.seconds <= 600 or not 0 <= args.ack_delay_ms <= 1000:
        parser.error("--seconds must be 5 to 600, and --ack-delay-ms 0 to 1000")
    if not Path(peer.binary).exists():
        parser.error(f"install Debian's {peer.package} and {args.peer}-data")
    if not args.map.isalnum() or not Path(peer.data, "maps", args.map + ".map").exists():
        parser.error(f"no map {args.map!r} in {peer.data}/maps")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    isolate()
    result = measure(args)
    print(json.dumps(result))
    return 0 if result["valid"] else 1


if __name__ == "__main__":
    sys.exit(main())

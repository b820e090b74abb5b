#!/usr/bin/env python3
"""Measure Cinderkeep beside its peers, and put the figures and their plot in docs/performance.md.

    apt-get install --no-install-recommends {teeworlds,ddnet}-{server,data} xvfb xdotool libgl1-mesa-dri
    cargo build --release --workspace --features lag-compensation
    game/lab/benchmarks/run.py --before RELEASE/target/release --save

Everything runs in a new network namespace that has only loopback. Linux only.
"""

import argparse
import json
import os
import re
import signal
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plot
import tables
from cinderkeep import BenchmarkError, Figures, Programs, report_of
from linux import die_with_parent, isolate
from workloads import (
    BYTES,
    COMPARISONS,
    CPU,
    FAN_OUT_LINKS,
    MEMORY,
    MOTIONS,
    PEER_TICK_RATE,
    PRIVATE,
    REPLICATION_TARGETS,
    Comparison,
)

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SAVED = HERE / "figures.json"
PAGE = ROOT / "docs/performance.md"

Benchmark = Callable[[Programs], Figures]


def measure_peer(flags: str) -> Figures:
    command = [sys.executable, "teeworlds_baseline.py", *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=die_with_parent) as script:
        return report_of(script)


def beside_peer(case: Comparison, programs: Programs) -> Figures:
    flags = f"--peer {case.peer.lower()} --players {case.players} --seconds {programs.seconds}"
    flags += f" --ack-delay-ms {case.ack_delay_ms}" + " --high-bandwidth" * (case.snapshot_rate == 50)
    peer = measure_peer(flags)
    link = f"rtt={case.ack_delay_ms}" if case.ack_delay_ms else ""
    own = programs.swarm(case.players, case.map_name, (PEER_TICK_RATE, case.snapshot_rate), link)
    other = {
        CPU: peer["cpu_ms_per_s"],
        BYTES: peer["down_bytes_per_client_s"],
        MEMORY: peer["rss_kib"] / 1024,
        PRIVATE: peer["rss_anon_kib"] / 1024,
        "characters_in_view": peer["characters_in_view"],
        "snapshots_per_s": peer["snapshots_per_client_s"],
    }
    return paired(own, other, "peer")


def paired(own: Figures, other: Figures, prefix: str) -> Figures:
    """`own`, with the other's figures and our ratio to each."""
    ratios = {f"ratio_{name}": own[name] / value for name, value in other.items() if value and name in own}
    return own | {f"{prefix}_{name}": value for name, value in other.items()} | ratios


def summarise(runs: list[Figures]) -> Figures:
    """Each figure's median, and its least and greatest value."""
    summary: Figures = {"runs": len(runs)}
    for name in runs[0]:
        values = [run[name] for run in runs]
        summary |= {name: statistics.median(values), f"{name}_min": min(values), f"{name}_max": max(values)}
    return {name: round(value, 4) for name, value in summary.items()}


def benchmarks(before: Programs | None) -> dict[str, Benchmark]:
    def lab(flags: str) -> Benchmark:
        return lambda programs: programs.lab(flags)

    def beside_release(measure: Benchmark) -> Benchmark:
        return lambda programs: paired(measure(programs), measure(before) if before else {}, "before")

    return {
        **{f"peers/{name}": partial(beside_peer, case) for name, case in COMPARISONS.items()},
        **{
            f"replication/{motion}/{link}": lab(f"replication --workload {motion} --link {link}")
            for link in REPLICATION_TARGETS
            for motion in MOTIONS
        },
        **{
            f"fan-out/{link}": beside_release(lab(f"fan-out --link {link}"))
            for link in FAN_OUT_LINKS.values()
        },
        "scale/citadel": lambda programs: programs.swarm(1000, "citadel", (60, 30)),
        "scale/keep": lambda programs: programs.swarm(256, "keep", (60, 60)),
        "scale/256": beside_release(lambda programs: programs.swarm(256, "depths", (60, 60), one_core=True)),
        "scale/neighbour": lambda programs: programs.neighbours(512, 8),
        "scale/rooms": lambda programs: programs.rooms(100, 4),
        "scale/rollback": lab("rollback"),
        "scale/frames": beside_release(lambda programs: programs.frames(ROOT / "game/client/measure-frames")),
    }


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    system = f"Linux {os.uname().release.split('-')[0]}"
    return f"{os.cpu_count()} cores of {processor} under {system}"


def publish(figures: dict[str, Figures], hardware: str) -> None:
    """Rewrites the text between each pair of markers on the page, and its plot."""
    page = PAGE.read_text()
    for name, text in {"machine": f"Measured on {hardware}.", **tables.render(figures)}.items():
        before, mark, rest = page.partition(f"<!-- {name} -->\n")
        if not mark:
            sys.exit(f"{PAGE} has no <!-- {name} --> mark")
        page = f"{before}{mark}{text}\n{rest[rest.index('<!-- end -->') :]}"
    PAGE.write_text(page)
    PAGE.with_suffix(".svg").write_text(plot.draw(figures))


def main() -> None:
    known = benchmarks(None)
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="benchmarks:\n  " + "\n  ".join(known),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", help="benchmarks or their folders, such as peers (default: all)")
    parser.add_argument("--programs", type=Path, default=ROOT / "target/release", help="their folder")
    parser.add_argument(
        "--before", type=Path, help="the folder of the last release's programs, to run beside ours"
    )
    parser.add_argument("--runs", type=int, default=5, help="of each, for its median (default: 5)")
    parser.add_argument("--seconds", type=int, default=15, help="each timed window, 5 to 600 (default: 15)")
    parser.add_argument("--save", action="store_true", help="update figures.json, the page and its plot")
    parser.add_argument("--redraw", action="store_true", help="only make the page and plot from figures.json")
    args = parser.parse_args()
    saved = json.loads(SAVED.read_text()) if SAVED.exists() else {"figures": {}}
    if args.redraw:
        return publish(saved["figures"], saved["machine"])

    chosen = [] if args.names else list(known)
    for wanted in args.names:
        matching = [name for name in known if f"{name}/".startswith(wanted.rstrip("/") + "/")]
        chosen += matching or parser.error(f"no benchmark is called {wanted!r}: see --help")
    if not 5 <= args.seconds <= 600:
        parser.error("--seconds must be 5 to 600")
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    for program in ("cinderkeep-server", "cinderkeep-lab"):
        if not (args.programs / program).is_file():
            parser.error(f"no {program} in {args.programs}: build it as --help shows")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    programs = Programs(args.programs.resolve(), args.seconds)
    known = benchmarks(args.before and Programs(args.before.resolve(), args.seconds))
    os.chdir(HERE)
    isolate()
    hardware = machine()
    if args.save and not args.names:
        saved = {"machine": hardware, "figures": {}}
    elif args.save and saved.get("machine", hardware) != hardware:
        sys.exit(
            f"the saved figures are from {saved['machine']}: save all benchmarks, so as not to mix machines"
        )
    figures: dict[str, Figures] = {}
    for name in chosen:
        # Bytes in virtual time are the same in every run.
        runs = 1 if name.startswith("replication/") else args.runs
        try:
            figures[name] = summarise([known[name](programs) for _ in range(runs)])
        except (BenchmarkError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            continue
        print(name, json.dumps(figures[name]), file=sys.stderr)
        if args.save:
            saved = {"machine": hardware, "figures": saved["figures"] | figures}
            SAVED.write_text(json.dumps(saved, indent=1) + "\n")
    print("\n\n".join(tables.render(figures).values()))
    if args.save and figures:
        publish(saved["figures"], saved["machine"])
    if failed := [name for name in chosen if name not in figures]:
        sys.exit(f"no new figures for {', '.join(failed)}")


if __name__ == "__main__":
    main()

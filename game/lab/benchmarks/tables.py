"""Measured figures as Markdown tables, each beside its target."""

from collections.abc import Iterator

from cinderkeep import Figures
from workloads import (
    BYTES,
    COMPARISONS,
    CPU,
    FAN_OUT_LINKS,
    FAN_OUT_TARGET,
    MEMORY,
    MOTIONS,
    NETICK_CLAIM_MS,
    PUBLISHED,
    REPLICATION_TARGETS,
)

Rows = Iterator[list[str]]

# A rate further off than this share is not the rate that was to be compared.
RATE_TOLERANCE = 0.03


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"**missed:** {target}"


def keeps_rate(run: Figures, snapshots_per_s: int) -> bool:
    return abs(run["snapshots_per_s"] / snapshots_per_s - 1) < RATE_TOLERANCE


def peers(figures: dict[str, Figures]) -> Rows:
    yield ["players, snapshots", "figure", "Cinderkeep", "peer", "ratio", "target"]
    for name, case in COMPARISONS.items():
        if not (measured := figures.get(f"peers/{name}")):
            continue
        title = f"{case.title}: {case.peer}"
        for field, label, digits in (
            (CPU, "CPU, ms/s", 1),
            (BYTES, "Down, B/s a client", 0),
            (MEMORY, "Memory, MiB", 1),
            ("characters_in_view", f"Characters in view (ours on `{case.map_name}`)", 1),
            ("snapshots_per_s", "Snapshots a second", 1),
        ):
            own, other = measured[field], measured[f"peer_{field}"]
            target = ""
            if most := case.targets.get(field):
                target = verdict(f"≤ {most}", own <= most * other)
            elif field == "characters_in_view" and case.targets:
                target = verdict("≥ 1", own >= other)
            elif field == "snapshots_per_s":
                if keeps_rate(measured, case.snapshot_rate):
                    continue
                target = verdict("1", False)
            yield [title, label, f"{own:,.{digits}f}", f"{other:,.{digits}f}", f"{own / other:.2f}", target]
            title = ""


def replication(figures: dict[str, Figures]) -> Rows:
    yield ["kB/s", *(f"`{motion}`" for motion in MOTIONS), "target"]
    for link, targets in REPLICATION_TARGETS.items():
        runs = [figures.get(f"replication/{motion}/{link}") for motion in MOTIONS]
        if any(runs):
            is_met = all(
                run["kilobytes_per_s"] <= most and run["missed_states"] == 0
                for run, most in zip(runs, targets, strict=True)
                if run
            )
            cells = (f"{run['kilobytes_per_s']:.1f}" if run else "" for run in runs)
            yield [f"Cinderkeep, `{link}`", *cells, verdict("≤ " + " / ".join(map(str, targets)), is_met)]
    if any(name.startswith("replication/") for name in figures):
        yield from ([f"{name}, published", *map(str, rates), ""] for name, rates in PUBLISHED.items())


def fan_out(figures: dict[str, Figures]) -> Rows:
    yield ["link", "250 clients, ms a tick", "one client, ms", "ratio", "target"]
    for title, link in FAN_OUT_LINKS.items():
        if run := figures.get(f"fan-out/{link}"):
            times = run["times_one_client"]
            target = verdict(f"≤ {FAN_OUT_TARGET}", times <= FAN_OUT_TARGET) if link == "loss=0" else ""
            yield [title, f"{run['ms_per_tick']:.2f}", f"{run['one_client_ms']:.3f}", f"{times:.1f}", target]
    if any(name.startswith("fan-out/") for name in figures):
        yield ["Netick, as claimed", f"under {NETICK_CLAIM_MS}", "", "", ""]


def load(run: Figures) -> str:
    core = f"{run[CPU] / 10:.0f}% of a core"
    return f"{core}; {run['on_time_percent']:.2f}% of ticks on time; at most {run['peak_memory_mib']:.0f} MiB"


def scale(figures: dict[str, Figures]) -> Rows:
    yield ["benchmark", "load", "measured", "target"]
    if run := figures.get("scale/256"):
        seen = f"{run['snapshots_per_s']:.1f} snapshots a second; {run['characters_in_view']:.0f} in view"
        is_met = run["on_time_percent"] >= 99 and run["peak_memory_mib"] < 100 and keeps_rate(run, 60)
        target = verdict("One core; 99%; under 100 MiB", is_met)
        yield ["`scale/256`", "256 players on `depths`", f"{load(run)}; {seen}", target]
    if (many := figures.get("scale/density/160")) and (few := figures.get("scale/density/16")):
        each, alone = many[CPU] / 160, few[CPU] / 16
        seen = f"{many['characters_in_view']:.0f} and {few['characters_in_view']:.0f} in view"
        measured = f"{each:.2f} and {alone:.2f} ms/s a player, {each / alone:.2f}×; {seen}"
        target = verdict("≤ 1.5×, at the full rate", each <= 1.5 * alone and keeps_rate(many, 60))
        yield ["`scale/density`", "160 players on `depths`, and 16 on `keep`", measured, target]
    if run := figures.get("scale/rooms"):
        target = verdict("One process, one core", run["on_time_percent"] >= 99)
        yield ["`scale/rooms`", "100 rooms of 4 bots on `keep`", load(run), target]
    if run := figures.get("scale/rollback"):
        share = run["percent_of_frame"]
        measured = f"{run['median_ms']:.2f} ms, {share:.1f}% of a frame; 99% within {run['p99_ms']:.2f} ms"
        yield ["`scale/rollback`", "12 ticks of 16 players again", measured, verdict("Under 5%", share < 5)]
    if run := figures.get("scale/frames"):
        measured = (
            f"{run['frames_per_s']:.0f} frames a second, and {run['worst_second']:.0f} in the worst second"
        )
        target = verdict("60", run["frames_per_s"] >= 60)
        yield ["`scale/frames`", "The client with 16 players, 1280 × 720, software GL", measured, target]


def render(figures: dict[str, Figures]) -> dict[str, str]:
    """The tables that have a figure, by name."""
    tables = {}
    for name, table in {
        "peers": peers,
        "replication": replication,
        "fan-out": fan_out,
        "scale": scale,
    }.items():
        heading, *rows = table(figures)
        if rows:
            lines = (heading, ["---"] * len(heading), *rows)
            tables[name] = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return tables

"""Measured figures as Markdown tables, each beside its target."""

from collections.abc import Iterator

from cinderkeep import Figures
from workloads import (
    BYTES,
    COMPARISONS,
    CPU,
    DEPTHS_TARGET,
    FAN_OUT_LINKS,
    FAN_OUT_TARGET,
    FRAMES_TARGET,
    MEMORY,
    MOTIONS,
    NETICK_CLAIM_MS,
    PRIVATE,
    PUBLISHED,
    REPLICATION_TARGETS,
)

Rows = Iterator[list[str]]

# A rate further off than this share is not the rate that was to be compared.
RATE_TOLERANCE = 0.03


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"**missed:** {target}"


def spread(run: Figures, field: str, digits: int, scale: float = 1) -> str:
    """The median, with the least and the greatest if they differ."""
    median, least, most = (f"{run[field + end] * scale:,.{digits}f}" for end in ("", "_min", "_max"))
    return median if least == most else f"{median} ({least}–{most})"


def beside_release(run: Figures, field: str, digits: int, scale: float = 1) -> str:
    if f"ratio_{field}" not in run:
        return "the release was not run"
    return f"{spread(run, f'ratio_{field}', 2)}× the release's {run[f'before_{field}'] * scale:,.{digits}f}"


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
            (PRIVATE, "Private memory, MiB", 1),
            (MEMORY, "Resident memory, MiB", 1),
            ("characters_in_view", f"Characters in view (ours on `{case.map_name}`)", 1),
            ("snapshots_per_s", "Snapshots a second", 1),
        ):
            own, other = measured[field], measured[f"peer_{field}"]
            target = ""
            if most := case.targets.get(field):
                target = verdict(f"≤ {most}", measured[f"ratio_{field}"] <= most)
            elif field == "characters_in_view" and case.targets:
                target = verdict("≥ 1", own >= other)
            elif field == "snapshots_per_s":
                if keeps_rate(measured, case.snapshot_rate):
                    continue
                target = verdict("1", False)
            ratio = spread(measured, f"ratio_{field}", 2)
            yield [title, label, f"{own:,.{digits}f}", f"{other:,.{digits}f}", ratio, target]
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
    yield ["link", "ms a tick", "beside the release", "99th percentile, ms"]
    for title, link in FAN_OUT_LINKS.items():
        if run := figures.get(f"fan-out/{link}"):
            ratio, p99 = beside_release(run, "ms_per_tick", 2), spread(run, "p99_ms", 2)
            if link == "loss=0":
                ratio += "; " + verdict(
                    f"≤ {FAN_OUT_TARGET}×", run.get("ratio_ms_per_tick", 1) <= FAN_OUT_TARGET
                )
                p99 += "; " + verdict("within 2× the median", run["p99_ms"] <= 2 * run["ms_per_tick"])
            yield [title, spread(run, "ms_per_tick", 2), ratio, p99]
    if any(name.startswith("fan-out/") for name in figures):
        yield ["Netick, as claimed", f"under {NETICK_CLAIM_MS}", "", ""]


def load(run: Figures) -> str:
    core, on_time = spread(run, CPU, 0, 0.1), spread(run, "on_time_percent", 1)
    return f"{core}% of a core; {on_time}% of ticks on time; at most {run['peak_memory_mib']:.0f} MiB"


def crowd(run: Figures) -> str:
    shed = f"; {spread(run, 'shed_percent', 0)}% of ticks shed" * (run["shed_percent_max"] > 0)
    rate = spread(run, "snapshots_per_s", 1)
    return f"{load(run)}; {rate} snapshots a second{shed}; {run['characters_in_view']:.0f} in view"


def crowds(figures: dict[str, Figures]) -> Rows:
    if run := figures.get("scale/citadel"):
        targets = [
            verdict("≤ 1.2 cores", run[CPU] <= 1200),
            verdict("under 250 MiB", run["peak_memory_mib"] < 250),
            verdict("99% on time at 30/s", run["on_time_percent"] >= 99 and keeps_rate(run, 30)),
        ]
        yield [
            "`scale/citadel`",
            "1,000 players on `citadel`, 30 snapshots/s",
            crowd(run),
            "; ".join(targets),
        ]
    if run := figures.get("scale/keep"):
        target = verdict("99% on time at 60/s", run["on_time_percent"] >= 99 and keeps_rate(run, 60))
        yield ["`scale/keep`", "256 players on `keep`, all in view", crowd(run), target]
    if run := figures.get("scale/256"):
        measured = f"{crowd(run)}. The CPU is {beside_release(run, CPU, 0, 0.1)}%"
        target = verdict(
            f"≤ {DEPTHS_TARGET}×", run.get(f"ratio_{CPU}", 1) <= DEPTHS_TARGET and keeps_rate(run, 60)
        )
        yield ["`scale/256`", "256 players on `depths`, on one core", measured, target]
    if run := figures.get("scale/neighbour"):
        rooms = (
            f"the {size} room has {spread(run, f'{room}_on_time_percent', 1)}% of ticks on time"
            f" and {spread(run, f'{room}_snapshots_per_s', 1)} snapshots a second"
            for size, room in (("large", "crowd"), ("small", "friends"))
        )
        target = verdict("99% in the small one", run["friends_on_time_percent"] >= 99)
        yield [
            "`scale/neighbour`",
            "Rooms of 512 and of 8 on `keep`, on one core",
            "; ".join(rooms).capitalize(),
            target,
        ]


def scale(figures: dict[str, Figures]) -> Rows:
    yield ["benchmark", "load", "measured", "target"]
    yield from crowds(figures)
    if run := figures.get("scale/rooms"):
        target = verdict("One process, one core", run["on_time_percent"] >= 99)
        yield ["`scale/rooms`", "100 rooms of 4 bots on `keep`", load(run), target]
    if run := figures.get("scale/rollback"):
        share = run["percent_of_frame"]
        measured = f"{run['median_ms']:.2f} ms, {share:.1f}% of a frame; 99% within {run['p99_ms']:.2f} ms"
        yield ["`scale/rollback`", "12 ticks of 16 players again", measured, verdict("Under 5%", share < 5)]
    if run := figures.get("scale/frames"):
        measured = (
            f"{spread(run, 'frames_per_s', 0)} frames a second, {beside_release(run, 'frames_per_s', 0)}"
        )
        target = verdict(f"≥ {FRAMES_TARGET}×", run.get("ratio_frames_per_s", 1) >= FRAMES_TARGET)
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

"""Decodes what a peer sent, to prove that its players played."""

import collections
from collections.abc import Iterator

from baseline.bots import OBSERVERS, Bot, Recorded
from baseline.protocol import TILE, Peer, read_ints

# Each item's fields, by its type and id.
Items = dict[tuple[int, int], list[int]]


def replay(peer: Peer, recorded: list[Recorded]) -> Iterator[tuple[int, Items, bool]]:
    """Apply one bot's deltas; yield (tick, items, checksum matches) for each."""
    history: dict[int, Items] = {-1: {}}
    for tick, base, crc, delta in recorded:
        items = dict(history[base])
        history = {t: s for t, s in history.items() if t < 0 or t >= base}
        if delta:
            ints = read_ints(iter(delta))
            deleted, updated, _ = next(ints), next(ints), next(ints)
            for _ in range(deleted):
                items.pop(divmod(next(ints), 1 << 16), None)
            for _ in range(updated):
                key = kind, _ = next(ints), next(ints)
                size = peer.item_sizes[kind] if kind < len(peer.item_sizes) else 0
                old = items.get(key) or [0] * (size or next(ints))
                if key in items and not size:
                    next(ints)
                items[key] = [value + next(ints) for value in old]
        history[tick] = items
        total = sum(map(sum, items.values()))
        yield tick, items, crc is None or (total - crc) % (1 << 32) == 0


def verify(peer: Peer, bots: list[Bot], first_tick: int) -> dict[str, float]:
    """What the server's own snapshots say that the players did in the timed window."""
    tiles: dict[int, set[tuple[int, int]]] = collections.defaultdict(set)
    angles: dict[int, set[int]] = collections.defaultdict(set)
    shots: dict[int, set[int]] = collections.defaultdict(set)
    jumped: set[int] = set()
    count: collections.Counter[str] = collections.Counter()
    for bot in bots[:OBSERVERS]:
        for tick, items, crc_ok in replay(peer, bot.recorded):
            if tick <= first_tick:
                continue
            count.update(snapshots=1, bad=not crc_ok, items=len(items))
            for (kind, player), fields in items.items():
                if kind != peer.character:
                    continue
                count["characters"] += 1
                tiles[player].add((fields[1] // TILE, fields[2] // TILE))
                angles[player].add(fields[5])
                if fields[7]:
                    jumped.add(player)
                if fields[peer.attack_field] > first_tick:
                    shots[player].add(fields[peer.attack_field])
    active = [p for p in jumped if len(tiles[p]) >= 5 and len(angles[p]) >= 5 and shots[p]]
    visited = sorted(map(len, tiles.values()))
    checked = max(count["snapshots"], 1)
    return {
        "players_seen": len(tiles),
        "players_seen_to_move_jump_aim_fire": len(active),
        "median_tiles_visited": visited[len(visited) // 2] if visited else 0,
        "shots_seen": sum(map(len, shots.values())),
        "characters_in_view": round(count["characters"] / checked, 1),
        "items_per_snapshot": round(count["items"] / checked, 1),
        "checksums_checked": count["snapshots"],
        "checksums_failed": count["bad"],
    }

"""The workloads, their targets, and the figures that others have published."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Comparison:
    """A peer and our server under the same load. Targets are shares of the peer's figures."""

    title: str
    peer: str
    players: int
    snapshot_rate: int
    ack_delay_ms: int
    # With targets, our players must see at least as many characters on this map as the peer's do.
    map_name: str
    targets: dict[str, float]


CPU, BYTES, MEMORY, PRIVATE = "cpu_ms_per_s", "down_bytes_per_s", "memory_mib", "private_memory_mib"
PEER_TICK_RATE = 50
COMPARISONS = {
    "16-at-50": Comparison(
        "16 players, 50/s", "Teeworlds", 16, 50, 0, "keep", {CPU: 0.4, BYTES: 0.45, PRIVATE: 1}
    ),
    "16-at-25": Comparison("16 players, 25/s", "Teeworlds", 16, 25, 0, "keep", {CPU: 0.7, BYTES: 0.5}),
    "16-late": Comparison("16 players, 50/s, 100 ms late", "Teeworlds", 16, 50, 100, "keep", {BYTES: 0.4}),
    "64-apart": Comparison("64 players, 25/s", "DDNet", 64, 25, 0, "cells.tmx", {CPU: 0.3, BYTES: 0.2}),
    "64-fighting": Comparison("64 players, 25/s, fighting", "DDNet", 64, 25, 0, "foundry", {}),
}

MOTIONS = ("move-y", "all-axis", "wander")
# In kB/s, for each of the motions.
REPLICATION_TARGETS = {"rtt=0": (7, 20, 28), "rtt=100": (10, 32, 48)}
PUBLISHED = {
    "Photon Fusion": (26, 79, 85),
    "Netick": (27, 87, 96),
    "FishNet": (62, 103, 145),
    "Mirror": (267, 307, 459),
}

FAN_OUT_LINKS = {"No loss": "loss=0", "5% loss": "loss=5"}
# Shares of the last release's figures.
FAN_OUT_TARGET, DEPTHS_TARGET, FRAMES_TARGET = 0.33, 0.6, 1.25
NETICK_CLAIM_MS = 0.35

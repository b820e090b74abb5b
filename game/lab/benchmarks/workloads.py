"""What is measured, what it is held to, and what others have published."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Duel:
    """A peer and our server under the same load. Targets are shares of the peer's figures."""

    title: str
    peer: str
    players: int
    snapshot_rate: int
    ack_delay_ms: int
    # Where there are targets, one on which our players see at least as many characters as the peer's.
    level: str
    targets: dict[str, float]


CPU, BYTES, MEMORY = "cpu_ms_per_s", "down_bytes_per_s", "memory_mib"
PEER_TICK_RATE = 50
DUELS = {
    "16-at-50": Duel("16 players, 50/s", "Teeworlds", 16, 50, 0, "keep", {CPU: 0.5, BYTES: 0.5, MEMORY: 1}),
    "16-at-25": Duel("16 players, 25/s", "Teeworlds", 16, 25, 0, "keep", {CPU: 0.7, BYTES: 0.5}),
    "16-late": Duel("16 players, 50/s, 100 ms late", "Teeworlds", 16, 50, 100, "keep", {BYTES: 0.4}),
    "64-apart": Duel("64 players, 25/s", "DDNet", 64, 25, 0, "cells.tmx", {CPU: 0.3, BYTES: 0.2}),
    "64-fighting": Duel("64 players, 25/s, fighting", "DDNet", 64, 25, 0, "foundry", {}),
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
FAN_OUT_TARGET = 30
NETICK_CLAIM_MS = 0.35

//! What the engine's client and server take from each other.

use super::{Target, session};
use crate::parts::{self, Part, PartKind};
use crate::peers::{Action, FuzzClient, FuzzServer, Scenario, SeedPair, record};
use cinderkeep_engine::{ClientStatus, Netcode};

const NETCODES: u8 = Netcode::ALL.len() as u8;

pub(super) const SNAPSHOTS: Target = Target {
    name: "snapshots",
    focus: &[PartKind::Datagram, PartKind::State],
    run: run_client,
    seeds: || gameplay_seeds().map(|it| it.for_client).collect(),
};

pub(super) const INPUTS: Target = Target {
    name: "inputs",
    focus: &[PartKind::Datagram],
    run: run_server,
    seeds: || gameplay_seeds().map(|it| it.for_server).collect(),
};

pub(super) const CONTROL: Target = Target {
    name: "control",
    focus: &[PartKind::Message, PartKind::Stream, PartKind::Status],
    run: |parts| match parts.first().map(|part| part.kind) {
        Some(PartKind::Scenario) => run_server(parts),
        Some(PartKind::Stream | PartKind::Status) => session::run(&parts),
        _ => run_client(parts),
    },
    seeds: || control_seeds().flat_map(|it| [it.for_client, it.for_server]).chain(session::seeds()).collect(),
};

fn run_client(parts: Vec<Part>) -> bool {
    let mut client = FuzzClient::new("Ada");
    parts.into_iter().for_each(|part| client.feed(part));
    *client.client.status() == ClientStatus::Playing && client.client.scene().is_some()
}

fn run_server(parts: Vec<Part>) -> bool {
    let mut server =
        FuzzServer::new(Scenario::read(parts::first(&parts, PartKind::Scenario).unwrap_or_default()));
    parts.into_iter().for_each(|part| server.feed(part));
    server.has_applied_fuzzed_input()
}

/// Each netcode on a closed and an open map, and `snapshots` with reported hits too.
fn gameplay_seeds() -> impl Iterator<Item = SeedPair> {
    (0..2 * NETCODES + 2).map(|number| {
        let has_reported_hits = number >= 2 * NETCODES;
        let netcode = if has_reported_hits { 0 } else { number };
        let scenario = Scenario { netcode, map: number % 2, mode: number, has_reported_hits };
        record(scenario, 24, &[(12, Action::Arm)])
    })
}

/// Every kind of message, in each of the two families of netcodes.
fn control_seeds() -> impl Iterator<Item = SeedPair> {
    let scripts: [(u8, &[_]); 5] = [
        (0, &[(8, Action::Arm), (9, Action::Talk)]),
        (1, &[(5, Action::Switch), (6, Action::LookAround), (7, Action::Talk), (10, Action::Switch)]),
        (0, &[(7, Action::ChangeMap)]),
        (1, &[(7, Action::Reconnect)]),
        (2, &[]),
    ];
    (0..).zip(scripts).flat_map(|(number, (map, actions))| {
        [0, 1 + number % (NETCODES - 1)].map(|netcode| {
            record(Scenario { netcode, map, mode: number, has_reported_hits: true }, 24, actions)
        })
    })
}

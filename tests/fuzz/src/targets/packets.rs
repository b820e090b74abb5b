//! What the engine's client and server take from each other.

use super::{Reach, Target, shell};
use crate::parts::{self, Kind, Part};
use crate::session::{Act, Guest, Scenario, Tapes, Venue, record};
use cinderkeep_engine::{ClientStatus, Netcode};

const NETCODES: u8 = Netcode::ALL.len() as u8;

pub(super) const SNAPSHOTS: Target = Target {
    name: "snapshots",
    aims_at: &[Kind::Datagram, Kind::State],
    run: run_client,
    seeds: || fights().map(|it| it.for_client).collect(),
};

pub(super) const INPUTS: Target = Target {
    name: "inputs",
    aims_at: &[Kind::Datagram],
    run: run_server,
    seeds: || fights().map(|it| it.for_server).collect(),
};

pub(super) const CONTROL: Target = Target {
    name: "control",
    aims_at: &[Kind::Message, Kind::Stream, Kind::Status],
    run: |parts| match parts.first().map(|part| part.kind) {
        Some(Kind::Scenario) => run_server(parts),
        Some(Kind::Stream | Kind::Status) => shell::run(&parts),
        _ => run_client(parts),
    },
    seeds: || errands().flat_map(|it| [it.for_client, it.for_server]).chain(shell::seeds()).collect(),
};

fn run_client(parts: Vec<Part>) -> Reach {
    let mut guest = Guest::new("Ada");
    parts.into_iter().for_each(|part| guest.take(part));
    Reach::played_if(*guest.client.status() == ClientStatus::Playing && guest.client.scene().is_some())
}

fn run_server(parts: Vec<Part>) -> Reach {
    let mut venue = Venue::new(Scenario::read(parts::first(&parts, Kind::Scenario).unwrap_or_default()));
    parts.into_iter().for_each(|part| venue.take(part));
    Reach::played_if(venue.has_played_with_stranger())
}

/// Each netcode on a closed and an open map, and `snapshots` with reported hits too.
fn fights() -> impl Iterator<Item = Tapes> {
    (0..2 * NETCODES + 2).map(|number| {
        let has_reported_hits = number >= 2 * NETCODES;
        let netcode = if has_reported_hits { 0 } else { number };
        record(Scenario { netcode, map: number % 2, mode: number, has_reported_hits }, 24, &[(12, Act::Arm)])
    })
}

/// Every kind of message, in each of the two families of netcodes.
fn errands() -> impl Iterator<Item = Tapes> {
    let scripts: [(u8, &[_]); 5] = [
        (0, &[(8, Act::Arm), (9, Act::Talk)]),
        (1, &[(5, Act::Switch), (6, Act::LookAround), (7, Act::Talk), (10, Act::Switch)]),
        (0, &[(7, Act::ChangeMap)]),
        (1, &[(7, Act::Reconnect)]),
        (2, &[]),
    ];
    (0..).zip(scripts).flat_map(|(number, (map, acts))| {
        [0, 1 + number % (NETCODES - 1)]
            .map(|netcode| record(Scenario { netcode, map, mode: number, has_reported_hits: true }, 24, acts))
    })
}

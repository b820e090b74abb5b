//! Seeds: what an honest client and an honest server send each other.

use super::{Act, Guest, Scenario, Venue};
use crate::parts::{self, Kind, Part};
use cinderkeep_engine::Packet;

/// One match as an input for either end.
pub(crate) struct Tapes {
    pub for_client: Vec<u8>,
    pub for_server: Vec<u8>,
}

/// Plays `ticks`, with each of `acts` before the tick that it names.
pub(crate) fn record(scenario: Scenario, ticks: u32, acts: &[(u32, Act)]) -> Tapes {
    let (mut guest, mut venue) = (Guest::new("Ada"), Venue::new(scenario));
    let (mut down, mut up) = (Vec::new(), vec![scenario.part()]);
    for tick in 0..ticks {
        let acts = || acts.iter().filter(|(at, _)| *at == tick).map(|(_, act)| act.part());
        let sent = std::iter::from_fn(|| guest.poll_transmit()).filter_map(part_for_server);
        for part in sent.chain(acts()).chain([Kind::Wait.with([])]) {
            up.push(part.clone());
            venue.take(part);
        }
        let sent = venue.sent.drain(..).filter_map(Guest::part_for);
        for part in sent.chain([Kind::Wait.with([])]) {
            down.push(part.clone());
            guest.take(part);
        }
        // After the frame, so that nothing more goes out on a connection that is lost.
        for part in acts() {
            down.push(part.clone());
            guest.take(part);
        }
    }
    Tapes { for_client: parts::join(&down), for_server: parts::join(&up) }
}

fn part_for_server(packet: Packet) -> Option<Part> {
    match packet {
        Packet::Datagram(bytes) => Some(Kind::Datagram.with(bytes)),
        Packet::Message(bytes) => Some(Kind::Message.with(bytes)),
        Packet::Close(_) | Packet::Lost(_) => None,
    }
}

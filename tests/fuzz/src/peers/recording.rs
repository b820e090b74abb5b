//! Seeds: what an honest client and an honest server send each other.

use super::{Action, FuzzClient, FuzzServer, Scenario};
use crate::parts::{self, Part, PartKind};

/// One match as an input for either end.
pub(crate) struct SeedPair {
    pub for_client: Vec<u8>,
    pub for_server: Vec<u8>,
}

/// Plays `ticks`, with each of `actions` before the tick that it names.
pub(crate) fn record(scenario: Scenario, ticks: u32, actions: &[(u32, Action)]) -> SeedPair {
    let (mut client, mut server) = (FuzzClient::new("Ada"), FuzzServer::new(scenario));
    let (mut down, mut up) = (Vec::new(), vec![scenario.part()]);
    for tick in 0..ticks {
        let actions = || actions.iter().filter(|(at, _)| *at == tick).map(|(_, action)| action.part());
        let sent = std::iter::from_fn(|| client.poll_transmit()).filter_map(Part::of);
        for part in sent.chain(actions()).chain([PartKind::Wait.with([])]) {
            up.push(part.clone());
            server.feed(part);
        }
        let sent = server.sent.drain(..).filter_map(FuzzClient::part_for);
        // The actions come after the frame, so that nothing more goes out on a connection that is lost.
        for part in sent.chain([PartKind::Wait.with([])]).chain(actions()) {
            down.push(part.clone());
            client.feed(part);
        }
    }
    SeedPair { for_client: parts::join(&down), for_server: parts::join(&up) }
}

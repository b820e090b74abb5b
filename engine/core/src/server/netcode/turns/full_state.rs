//! Sends full states to clients that join, fall behind or desync.

use super::TurnServer;
use crate::Game;
use crate::rpc::MAX_RELIABLE_BYTES;
use crate::server::clients::Clients;
use crate::server::simulation::ServerSim;
use crate::simulation::game::Command;
use crate::wire::control::ControlMessage;
use crate::wire::full_state::{FullState, MAX_STATE_BYTES};

/// Sends the tick just simulated: `to_all` after an edit or a load, else to those who asked, at most once a second.
pub(super) fn send<G: Game>(
    server: &mut TurnServer,
    to_all: bool,
    clients: &mut Clients<G>,
    sim: &ServerSim<G>,
) {
    let TurnServer { streams, log, .. } = server;
    let (tick, now, mut encoded, mut too_large) = (sim.tick(), sim.tick_count(), None, Vec::new());
    let encode = |state: FullState| state.to_bytes(&sim.history, sim.schema());
    for (player, stream) in streams.iter_mut().filter(|(_, it)| to_all || it.is_state_due(now)) {
        let Some(client) = clients.connected.get_mut(player).filter(|it| !it.transfers.is_blocking()) else {
            continue;
        };
        let disputed =
            stream.disputed.filter(|it| stream.wants_state && (sim.oldest_tick()..=tick).contains(it));
        stream.note_state_sent(log, now + sim.rate().hz());
        client.begin_loading(Some(tick), now);

        let current = &*encoded.get_or_insert_with(|| {
            let (counters, inputs) = (sim.state().counters, log.last_inputs.clone());
            encode(FullState { tick, counters, offset: log.end(), inputs })
        });
        if current.len() > MAX_STATE_BYTES {
            too_large.push(*player);
            continue;
        }
        // A transport need buffer only one full state, and the repair matters more than its diagnosis.
        let disputed = disputed.map(|tick| encode(FullState { tick, ..FullState::default() }));
        let disputed = disputed.as_ref().filter(|it| it.len() + current.len() <= MAX_STATE_BYTES);
        for (bytes, end) in
            [(disputed, ControlMessage::EndOfDisputedState), (Some(current), ControlMessage::EndOfState)]
        {
            let Some(bytes) = bytes else { continue };
            let parts = bytes.chunks(MAX_RELIABLE_BYTES).map(|part| ControlMessage::StatePart(part.to_vec()));
            parts.chain([end]).for_each(|message| client.send(&message, &mut clients.outbox));
        }
    }
    if encoded.is_some() && !sim.state().peer_states.is_empty() {
        clients.commands.insert(0, Command::ResetPeerStates);
    }
    for player in too_large {
        clients.kick(player, "the world is over the 3 MB that this netcode can send", sim);
    }
}

//! From a valid hello to a place in the match.

use super::Server;
use super::clients::ClientState;
use super::handshakes::Newcomer;
use super::host::Acceptance;
use super::outbox::JoinRefusal;
use crate::{Game, PlayerId};
use std::time::Duration;

impl<G: Game> Server<G> {
    /// Gives a returning client its place back. Anyone else must first log in, if there is a host.
    pub(super) fn receive_hello(&mut self, newcomer: Newcomer, now: Duration) -> Result<(), JoinRefusal> {
        let Self { handshakes, clients, sim, netcode, .. } = self;
        if let Some(state) = clients.reclaim(newcomer.request.ticket, sim)? {
            netcode.add_client(clients.welcome(newcomer.connection, state, true, sim), sim);
            return Ok(());
        }
        handshakes.check_newcomer(&newcomer.request)?;
        let Some(hosted) = &mut sim.host else { return self.admit(newcomer).map(drop) };
        let answer = hosted.host.begin_login(&newcomer.request, newcomer.peer.clone());
        handshakes.await_login(newcomer, answer, now);
        self.finish_logins(now);
        Ok(())
    }

    pub(super) fn finish_logins(&mut self, now: Duration) {
        for (mut newcomer, acceptance) in self.handshakes.finish_logins(now, &mut self.clients.outbox) {
            let Acceptance { mut account, has_reservation } = acceptance;
            newcomer.origin.has_reservation = has_reservation;
            // The server may have begun to refuse newcomers meanwhile.
            let (connection, checked) =
                (newcomer.connection, self.handshakes.check_newcomer(&newcomer.request));
            match (checked.and_then(|()| self.admit(newcomer)), &mut self.sim.host) {
                (Ok(player), Some(hosted)) => {
                    hosted.host.admitted(player, &mut account);
                    hosted.accounts.insert(player, account);
                }
                (Ok(_), None) => {}
                (Err(refusal), _) => self.clients.outbox.refuse(connection, refusal),
            }
            self.netcode.forget_departed(&self.clients);
        }
    }

    /// Its place is taken from now on, however long its download lasts.
    fn admit(
        &mut self,
        Newcomer { connection, origin, request, .. }: Newcomer,
    ) -> Result<PlayerId, JoinRefusal> {
        let Self { clients, seating, sim, netcode, .. } = self;
        seating.make_room(origin, request.is_spectator, clients, sim)?;
        let player = clients.new_id();
        let state = ClientState::new(player, request, origin, sim.tick_count());
        netcode.add_client(clients.welcome(connection, state, false, sim), sim);
        Ok(player)
    }
}

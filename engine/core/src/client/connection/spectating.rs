//! Spectating, taking and giving up a seat, names and inactivity.

use crate::client::Client;
use crate::primitives::rate_limit::NAME_CHANGES;
use crate::wire::control::ControlMessage;
use crate::wire::spectating::SpectatorTarget;
use crate::{Area, Game, JoinRequest, PlayerId, RpcError};
use std::time::Duration;

const ACTIVITY_INTERVAL: Duration = Duration::from_secs(2);

impl<G: Game> Client<G> {
    /// Whether this client watches without a seat, or has asked to join so.
    pub fn is_spectating(&self) -> bool {
        self.joined.as_ref().map_or(self.request.is_spectator, |joined| joined.seat.is_spectator)
    }

    /// How many seats a spectator could take. It is zero for a player.
    pub fn free_seats(&self) -> u32 {
        self.joined.as_ref().filter(|_| self.is_spectating()).map_or(0, |joined| joined.seat.free_seats)
    }

    /// Asks for a seat, as a spectator who has been let in. A round trip later the client has a
    /// [player](Self::player) and a [first](crate::Scene::is_first) scene, or a [refusal](Self::poll_seat_refusal).
    pub fn take_seat(&mut self) {
        self.ask_to_switch(false);
    }

    /// Asks to go on as a spectator, and is answered as [`Self::take_seat`] is. To the rules, the player leaves.
    pub fn give_up_seat(&mut self) {
        self.ask_to_switch(true);
    }

    /// Replaces the name of the [`JoinRequest`]. The rules get it with this client's RPCs as a spectator, and when
    /// it next takes a seat. They hear nothing now, so a game renames a seated player with an RPC of its own.
    ///
    /// # Errors
    /// If the client is not in a match, or has changed its name over three times at once or once in 5 s.
    pub fn set_name(&mut self, name: &str) -> Result<(), RpcError> {
        let open = self.is_open();
        let joined = self.joined.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        if self.name_changes.take(1, NAME_CHANGES, joined.now()).is_err() {
            return Err(RpcError::TooFast);
        }
        self.request.name = JoinRequest::new(name).name;
        joined.send_control(&ControlMessage::Name(self.request.name.clone()));
        Ok(())
    }

    /// Why the server refused the last request to take or give up a seat. Each reason is returned once.
    pub fn poll_seat_refusal(&mut self) -> Option<String> {
        self.joined.as_mut()?.seat.refusal.take().map(|refusal| refusal.to_string())
    }

    /// Why the server has taken this client's seat, until it takes one again.
    pub fn seat_loss(&self) -> Option<String> {
        self.joined.as_ref()?.seat.loss.map(|loss| loss.to_string())
    }

    /// How long the player has left, in whole seconds, once they are near the
    /// [limit on inactivity](crate::ServerConfig::inactivity_limit).
    pub fn inactivity_warning(&self) -> Option<Duration> {
        self.joined.as_ref()?.seat.inactivity_warning.map(|seconds| Duration::from_secs(seconds.into()))
    }

    /// Tells the server that the player is there though no button or axis has moved, as when they aim or type.
    /// It may be called at every frame.
    pub fn report_activity(&mut self) {
        let open = self.is_open();
        if let Some(joined) = self.joined.as_mut().filter(|it| open && it.now() >= it.seat.next_activity_at) {
            joined.seat.next_activity_at = joined.now() + ACTIVITY_INTERVAL;
            joined.send_control(&ControlMessage::Active);
        }
    }

    /// While spectating, asks for what lies in `area`, or everywhere as at first. Make it the screen plus
    /// the distance that the camera can move in half a second. It may be called at every frame.
    pub fn watch_area(&mut self, area: Option<Area>) {
        self.spectator_target = area.map_or(SpectatorTarget::Everything, SpectatorTarget::Area);
    }

    /// While spectating, asks for the [view](Game::view) of `player`, or for everywhere while there is no such
    /// player. A spectator belongs to no group and reads no one's `owner_only` fields, whomever it follows.
    pub fn watch_player(&mut self, player: PlayerId) {
        self.spectator_target = SpectatorTarget::Player(player);
    }

    fn ask_to_switch(&mut self, to_spectator: bool) {
        let open = self.is_open();
        if let Some(joined) = self.joined.as_mut().filter(|_| open) {
            joined.send_control(&ControlMessage::WantSwitch { to_spectator });
        }
    }
}

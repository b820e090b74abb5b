//! Spectating, and the way to and from a seat.

use super::Client;
use crate::rate_limit::NAME_CHANGES;
use crate::spectating::{SeatLoss, SeatRefusal, Vantage};
use crate::wire::aside::Aside;
use crate::{Area, Game, JoinRequest, PlayerId, RpcError};
use std::time::Duration;

/// A camera moves at every frame, and the server need not hear of it that often.
const VANTAGE_INTERVAL: Duration = Duration::from_millis(100);
const ACTIVITY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Standing {
    pub is_spectator: bool,
    pub free_seats: u32,
    /// The newest that has not been asked for.
    pub refusal: Option<SeatRefusal>,
    /// Why the server made this client a spectator, for as long as it is one.
    pub loss: Option<SeatLoss>,
    pub inactivity_warning: Option<u32>,
    next_activity_at: Duration,
    told_vantage: Vantage,
    next_vantage_at: Duration,
}

impl Standing {
    pub fn new(is_spectator: bool) -> Self {
        Self { is_spectator, ..Self::default() }
    }

    /// What to tell the server of `vantage`, if it is time.
    pub fn news_of(&mut self, vantage: Vantage, now: Duration) -> Option<Aside> {
        (self.is_spectator && vantage != self.told_vantage && now >= self.next_vantage_at).then(|| {
            (self.told_vantage, self.next_vantage_at) = (vantage, now + VANTAGE_INTERVAL);
            Aside::Vantage(vantage)
        })
    }
}

impl<G: Game> Client<G> {
    /// Whether this client watches without a seat, or has asked to join so.
    pub fn is_spectating(&self) -> bool {
        self.seat.as_ref().map_or(self.request.is_spectator, |seat| seat.standing.is_spectator)
    }

    /// How many seats a spectator could take. It is zero for a player.
    pub fn free_seats(&self) -> u32 {
        self.seat.as_ref().filter(|_| self.is_spectating()).map_or(0, |seat| seat.standing.free_seats)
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

    /// Replaces the name of the [`JoinRequest`]. The rules get it with this client's calls as a spectator, and when
    /// it next takes a seat. They hear nothing now, so a game renames a seated player with a call of its own.
    ///
    /// # Errors
    /// If the client is not in a match, or has changed its name over three times at once or once in 5 s.
    pub fn set_name(&mut self, name: &str) -> Result<(), RpcError> {
        let open = self.is_open();
        let seat = self.seat.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        if !self.name_changes.admit(1, NAME_CHANGES, seat.now()) {
            return Err(RpcError::TooFast);
        }
        self.request.name = JoinRequest::new(name).name;
        seat.tell_server(&Aside::Name(self.request.name.clone()));
        Ok(())
    }

    /// Why the server turned down the last wish to take or give up a seat, once.
    pub fn poll_seat_refusal(&mut self) -> Option<String> {
        self.seat.as_mut()?.standing.refusal.take().map(|refusal| refusal.to_string())
    }

    /// Why the server has taken this client's seat, until it takes one again.
    pub fn seat_loss(&self) -> Option<String> {
        self.seat.as_ref()?.standing.loss.map(|loss| loss.to_string())
    }

    /// How long the player has left, in whole seconds, once they are near the
    /// [limit on inactivity](crate::ServerConfig::inactivity_limit).
    pub fn inactivity_warning(&self) -> Option<Duration> {
        self.seat.as_ref()?.standing.inactivity_warning.map(|seconds| Duration::from_secs(seconds.into()))
    }

    /// Tells the server that the player is there though no button or axis has moved, as when they aim or type.
    /// It may be called at every frame.
    pub fn report_activity(&mut self) {
        let open = self.is_open();
        if let Some(seat) = self.seat.as_mut().filter(|it| open && it.now() >= it.standing.next_activity_at) {
            seat.standing.next_activity_at = seat.now() + ACTIVITY_INTERVAL;
            seat.tell_server(&Aside::Active);
        }
    }

    /// While spectating, asks for what lies in `area`, or everywhere as at first. Make it the screen plus
    /// the distance that the camera can move in half a second. It may be called at every frame.
    pub fn watch_area(&mut self, area: Option<Area>) {
        self.vantage = area.map_or(Vantage::Everything, Vantage::Area);
    }

    /// While spectating, asks for the [view](Game::view) of `player`, or for everywhere while there is no such
    /// player. A spectator belongs to no group and reads no one's `owner_only` fields, whomever it follows.
    pub fn watch_player(&mut self, player: PlayerId) {
        self.vantage = Vantage::Player(player);
    }

    fn ask_to_switch(&mut self, to_spectator: bool) {
        let open = self.is_open();
        if let Some(seat) = self.seat.as_mut().filter(|_| open) {
            seat.tell_server(&Aside::WantSwitch { to_spectator });
        }
    }
}

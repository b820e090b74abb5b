//! Spectating, and the way to and from a seat.

use super::Client;
use crate::wire::aside::Aside;
use crate::{Game, SeatRefusal, Vantage};
use std::time::Duration;

/// A camera moves at every frame, and the server need not hear of it that often.
const VANTAGE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Standing {
    pub is_spectator: bool,
    pub free_seats: u32,
    /// The newest that has not been asked for.
    pub refusal: Option<SeatRefusal>,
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

    /// Why the server turned down the last wish to take or give up a seat, once.
    pub fn poll_seat_refusal(&mut self) -> Option<SeatRefusal> {
        self.seat.as_mut()?.standing.refusal.take()
    }

    /// Says what this client looks at while it spectates. It may be called at every frame.
    pub fn watch_from(&mut self, vantage: Vantage) {
        self.vantage = vantage;
    }

    fn ask_to_switch(&mut self, to_spectator: bool) {
        let open = self.is_open();
        if let Some(seat) = self.seat.as_mut().filter(|_| open) {
            seat.tell_server(&Aside::WantSwitch { to_spectator });
        }
    }
}

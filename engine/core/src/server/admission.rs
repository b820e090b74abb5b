//! Who is let in.

use super::connections::{Connection, ConnectionId, MALFORMED};
use super::fair_share::Claimant;
use super::input_buffer::InputBuffer;
use super::replication::Replica;
use super::seat::{Feed, Seat};
use super::standing::{Presence, Standing};
use super::turns::Relay;
use super::{RefusalCause, Server, ServerEvent};
use crate::input::{InputFrame, input_words};
use crate::wire::handshake::{Build, Welcome};
use crate::wire::message;
use crate::wire::printable;
use crate::wire::ticket::is_same_secret;
use crate::{Game, JoinRequest, Netcode, Packet, PlayerId};
use unicode_normalization::UnicodeNormalization;

type Refusal = (RefusalCause, String);

/// Keyboards differ in whether they send an accented letter as one character or as two.
fn is_same_password(given: &str, right: &str) -> bool {
    let [given, right] = [given, right].map(|it| it.nfc().collect::<String>());
    is_same_secret(given.as_bytes(), right.as_bytes())
}

impl<G: Game> Server<G> {
    /// Whether a client whose first message is `hello` would get back a place that it has here, or be told
    /// why it was removed.
    pub fn is_returning(&self, hello: &[u8]) -> bool {
        let bearer = self.read_hello(hello).ok().and_then(|request| self.absences.bearer(request.ticket));
        bearer.is_some_and(|player| {
            // No place is held for one who has yet to get the first attachment.
            self.standing_of(player).is_some_and(|it| it.presence != Presence::Arriving)
                || self.absences.reason_for_removal(player).is_some()
        })
    }

    pub(super) fn take_hello(&mut self, connection: ConnectionId, claimant: Claimant, hello: &[u8]) {
        if let Err((cause, reason)) =
            self.read_hello(hello).and_then(|it| self.admit(connection, claimant, it))
        {
            self.connections.remove(&connection);
            self.report(ServerEvent::Refused { connection, reason: printable(&reason), cause });
            self.outbox.push_back((connection, Packet::Close(reason)));
        }
    }

    fn read_hello(&self, hello: &[u8]) -> Result<JoinRequest, Refusal> {
        let malformed = || (RefusalCause::Malformed, MALFORMED.to_owned());
        let (build, rest) = message::decode_start::<Build>(hello).ok_or_else(malformed)?;
        if let Some(objection) = self.build.objection(&build) {
            return Err((RefusalCause::OtherVersion, objection));
        }
        let request = message::decode::<JoinRequest>(rest);
        request.filter(|it| it.name.len() <= JoinRequest::MAX_TEXT_BYTES).ok_or_else(malformed)
    }

    /// A new place is the client's from now on, however long it takes to fetch the attachment.
    fn admit(
        &mut self,
        connection: ConnectionId,
        claimant: Claimant,
        request: JoinRequest,
    ) -> Result<(), Refusal> {
        if let Some(player) = self.absences.bearer(request.ticket) {
            if let Some(reason) = self.absences.reason_for_removal(player) {
                return Err((RefusalCause::Removed, reason.to_owned()));
            }
            if self.readmit(connection, player) {
                return Ok(());
            }
        }
        self.judge(&request)?;
        let Some(holder) = self.find_place(claimant, request.is_spectator) else {
            if !request.is_spectator {
                self.seating.refused_at = Some(self.beat);
            }
            return Err((RefusalCause::Full, self.lack_of_room(claimant, request.is_spectator)));
        };
        holder.into_iter().for_each(|it| self.displace(it));
        let (player, standing) = (self.roster.new_id(), Standing::new(request, claimant.address, self.beat));
        let seat = self.welcome(connection, player, standing, false);
        self.seats.insert(player, seat);
        self.settle(player);
        Ok(())
    }

    /// Whether `player` had a place. The rules hear of it once the client does something.
    fn readmit(&mut self, connection: ConnectionId, player: PlayerId) -> bool {
        if let Some(seat) = self.seats.get(&player) {
            self.end(seat.connection, Packet::Lost("a new connection took this one's place".to_owned()));
        }
        let Some(held) = self.absences.held.remove(&player) else { return false };
        let mut seat = self.welcome(connection, player, held.standing, true);
        seat.calls = held.calls;
        self.seats.insert(player, seat);
        self.report(ServerEvent::Returned { connection, player });
        true
    }

    fn judge(&self, request: &JoinRequest) -> Result<(), Refusal> {
        if let Some(reason) = &self.closed_for {
            return Err((RefusalCause::NoNewcomers, reason.clone()));
        }
        match (&self.config.password, &request.password) {
            (Some(_), None) => Err((RefusalCause::NoPassword, "the server needs a password".to_owned())),
            (Some(right), Some(given)) if !is_same_password(given, right) => {
                Err((RefusalCause::WrongPassword, "the password is wrong".to_owned()))
            }
            _ => Ok(()),
        }
    }

    /// Points to the other way in, if that is open.
    fn lack_of_room(&self, claimant: Claimant, is_spectator: bool) -> String {
        let [has_seat, can_spectate] = [false, true].map(|it| self.find_place(claimant, it).is_some());
        let lack = match (is_spectator, self.config.max_spectators) {
            (false, _) => format!("the server is full ({} players)", self.config.max_players),
            (true, 0) => "the server takes no spectators".to_owned(),
            (true, most) => format!("the server has no room for more spectators ({most})"),
        };
        match (has_seat, can_spectate) {
            (true, _) => format!("{lack}, but a seat is free"),
            (_, true) => format!("{lack}, but you can spectate"),
            _ => lack,
        }
    }

    /// Starts a feed from the present, as for any latecomer.
    fn welcome(
        &mut self,
        connection: ConnectionId,
        player: PlayerId,
        mut standing: Standing,
        is_return: bool,
    ) -> Seat {
        let (tick, beat, info) = (self.tick(), self.beat, self.info());
        let welcome = Welcome {
            player,
            tick,
            beat,
            seed: self.config.seed,
            info,
            world: self.notice.clone(),
            is_spectator: standing.is_spectator,
            is_return,
            ticket: self.absences.ticket_for(player).map(|it| (it, self.config.reconnect_window)),
        };
        let welcome = message::encode(&welcome).expect("the setup's size was checked at the start");
        self.outbox.push_back((connection, Packet::Message(welcome.into())));

        let idle = InputFrame {
            tick,
            words: input_words(&G::Input::default(), &mut Vec::new()),
            ..Default::default()
        };
        let feed = match info.netcode {
            Netcode::Snapshots => Feed::Snapshots(Box::new(Replica::new(
                &self.replication.events,
                self.config.max_bytes_per_second,
                tick,
                info.tick_rate,
            ))),
            _ => Feed::Turns(Relay::new(&self.turns, beat, info.tick_rate)),
        };
        standing.note_welcome(beat);
        let mut seat = Seat::new(connection, standing, InputBuffer::new(idle), feed, beat);
        if self.attachment.is_some() {
            seat.begin_world(&self.notice, beat);
        }
        self.connections.insert(connection, Connection::Admitted(player));
        seat
    }
}

//! Who is let in.

use super::Server;
use super::connections::{Connection, ConnectionId, MALFORMED};
use super::input_buffer::InputBuffer;
use super::replica::Replica;
use super::seat::{Feed, Seat};
use super::standing::Standing;
use super::turns::Relay;
use crate::input::{InputFrame, input_words};
use crate::wire::control::{self, Build, Welcome};
use crate::{Game, JoinRequest, Netcode, Packet};

impl<G: Game> Server<G> {
    pub(super) fn judge(&self, hello: &[u8]) -> Result<JoinRequest, String> {
        let (build, rest) = control::decode_start::<Build>(hello).ok_or(MALFORMED)?;
        if let Some(objection) = self.build.objection(&build) {
            return Err(objection);
        }
        let request =
            control::decode::<JoinRequest>(rest).filter(|it| it.name.len() <= JoinRequest::MAX_TEXT_BYTES);
        let request = request.ok_or(MALFORMED)?;
        match (&self.config.password, &request.password) {
            (Some(_), None) => Err("the server needs a password".to_owned()),
            (Some(right), Some(given)) if right != given => Err("the password is wrong".to_owned()),
            _ => self.lack_of_room(request.is_spectator).map_or(Ok(request), Err),
        }
    }

    /// Points to the other way in, if that is open.
    fn lack_of_room(&self, is_spectator: bool) -> Option<String> {
        let (has_seat, can_spectate) = (self.free_seats() > 0, self.has_room_to_spectate());
        let lack = match (is_spectator, self.config.max_spectators) {
            (false, _) if !has_seat => format!("the server is full ({} players)", self.config.max_players),
            (true, 0) => "the server takes no spectators".to_owned(),
            (true, most) if !can_spectate => format!("the server has no room for more spectators ({most})"),
            _ => return None,
        };
        Some(match (has_seat, can_spectate) {
            (true, _) => format!("{lack}, but a seat is free"),
            (_, true) => format!("{lack}, but you can spectate"),
            _ => lack,
        })
    }

    /// The place is the client's from now on, however long it takes to fetch the attachment.
    pub(super) fn admit(&mut self, connection: ConnectionId, request: JoinRequest) {
        let (player, tick, beat, info) = (self.roster.new_id(), self.tick(), self.beat, self.info());
        let welcome =
            Welcome { player, tick, beat, seed: self.config.seed, info, world: self.notice.clone() };
        let welcome = control::encode(&welcome).expect("the setup's size was checked at the start");
        self.outbox.push_back((connection, Packet::Message(welcome.into())));

        let idle = InputFrame {
            tick,
            words: input_words(&G::Input::default(), &mut Vec::new()),
            ..Default::default()
        };
        let feed = match info.netcode {
            Netcode::Snapshots => Feed::Snapshots(Box::new(Replica::new(
                &self.event_log,
                self.config.max_bytes_per_second,
                tick,
                info.tick_rate,
            ))),
            _ => Feed::Turns(Relay::new(&self.turns, beat, info.tick_rate)),
        };
        let mut seat = Seat::new(connection, Standing::new(request), InputBuffer::new(idle), feed, beat);
        if self.attachment.is_some() {
            seat.begin_world(&self.notice, beat);
        }
        self.seats.insert(player, seat);
        self.connections.insert(connection, Connection::Admitted(player));
        self.settle(player);
    }
}

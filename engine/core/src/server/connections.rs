//! Connections, from their hello to their close.

use super::Server;
use super::input_buffer::InputBuffer;
use super::replica::Replica;
use super::seat::{Feed, Seat};
use super::turns::Relay;
use crate::input::{InputFrame, input_words};
use crate::simulation::game::Command;
use crate::wire::aside::{Aside, AsideChannel};
use crate::wire::control::{self, Build, Welcome};
use crate::wire::printable;
use crate::{Game, JoinRequest, Netcode, Packet, PlayerId};
use std::fmt;
use std::time::Duration;

const HELLO_TIME_LIMIT: Duration = Duration::from_secs(5);
const MALFORMED: &str = "the server could not understand this client";

/// One connection to a [`Server`]. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub(super) u64);

impl fmt::Display for ConnectionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Something for a server's log. Its texts have no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A person took a seat.
    Joined {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// The name that they asked for.
        name: String,
    },
    /// A person left or was dropped.
    Left {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// Why.
        reason: String,
    },
    /// A client's state differed from the server's. It has been sent the right one.
    Desynced {
        /// Its connection.
        connection: ConnectionId,
        /// Its player.
        player: PlayerId,
        /// The tick, object and field, in the client's words.
        report: String,
    },
    /// A connection ended before it had a seat.
    Refused {
        /// The connection.
        connection: ConnectionId,
        /// Why.
        reason: String,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Connection {
    Greeting { since: Duration },
    Seated(PlayerId),
}

impl<G: Game> Server<G> {
    /// Takes a new connection from the transport. It has 5 s to ask for a seat.
    pub fn connect(&mut self, now: Duration) -> ConnectionId {
        self.last_connection.0 += 1;
        self.connections.insert(self.last_connection, Connection::Greeting { since: now });
        self.last_connection
    }

    /// Takes a packet that arrived at `now`. Nothing in it can panic or affect another player.
    pub fn handle(&mut self, now: Duration, from: ConnectionId, packet: Packet) {
        let Some(&connection) = self.connections.get(&from) else { return };
        match (packet, connection) {
            (Packet::Close(reason), _) => self.forget(from, &reason),
            (Packet::Message(hello), Connection::Greeting { .. }) => match self.judge(&hello) {
                Ok(request) => self.seat(from, &request),
                Err(reason) => self.close(from, &reason),
            },
            (Packet::Message(message), Connection::Seated(player)) => match control::decode(&message) {
                Some(Aside::Loaded { begins }) => self.note_loaded(player, begins),
                Some(Aside::WantState { disputed }) => self.note_state_wanted(player, disputed),
                Some(Aside::Desynced(report)) => self.note_desync(player, &report),
                Some(aside) => self.take_call(player, aside, true, now),
                None => self.close(from, MALFORMED),
            },
            (Packet::Datagram(bytes), Connection::Seated(player)) if AsideChannel::carries(&bytes) => {
                if let Some(aside) =
                    self.seats.get_mut(&player).and_then(|seat| seat.asides.unpack_datagram(&bytes))
                {
                    self.take_call(player, aside, false, now);
                }
            }
            (Packet::Datagram(_), Connection::Greeting { .. }) => {}
            (Packet::Datagram(bytes), Connection::Seated(player)) => {
                let state = &self.simulation.state;
                if let Some(seat) = self.seats.get_mut(&player) {
                    seat.receive(&bytes, now, (state.tick, self.beat), state.rate, &state.world.schema.input);
                }
            }
        }
    }

    /// Ends a connection, and tells its client why.
    pub fn close(&mut self, connection: ConnectionId, reason: &str) {
        if self.connections.contains_key(&connection) {
            self.outbox.push_back((connection, Packet::Close(reason.to_owned())));
            self.forget(connection, reason);
        }
    }

    /// Ends every connection, and tells the clients why.
    pub fn shut_down(&mut self, reason: &str) {
        while let Some((&connection, _)) = self.connections.first_key_value() {
            self.close(connection, reason);
        }
    }

    pub(super) fn close_silent_connections(&mut self, now: Duration) {
        let silent =
            |it: &Connection| matches!(it, Connection::Greeting { since } if now > *since + HELLO_TIME_LIMIT);
        let overdue: Vec<_> =
            self.connections.iter().filter(|(_, it)| silent(it)).map(|(id, _)| *id).collect();
        let existing = self.history.iter().len();
        let deaf: Vec<_> = self
            .seats
            .values()
            .filter(|seat| seat.replica().is_some_and(|replica| replica.knowledge.is_neglected(existing)))
            .map(|seat| seat.connection)
            .collect();
        deaf.into_iter().for_each(|id| self.close(id, "the client stopped acknowledging snapshots"));
        overdue.into_iter().for_each(|id| self.close(id, "the client took too long to ask for a seat"));
    }

    fn take_call(&mut self, sender: PlayerId, aside: Aside, reliable: bool, now: Duration) {
        let state = &self.simulation.state;
        if let (Some(seat), Aside::Call { call, after }) = (self.seats.get_mut(&sender), aside) {
            seat.calls.receive(
                call,
                reliable,
                after,
                &state.world.schema.server_rpcs,
                (now, state.tick, state.rate),
            );
        }
    }

    fn judge(&self, hello: &[u8]) -> Result<JoinRequest, String> {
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
            _ if self.free_seats() == 0 => {
                Err(format!("the server is full ({} players)", self.config.max_players))
            }
            _ => Ok(request),
        }
    }

    fn seat(&mut self, connection: ConnectionId, request: &JoinRequest) {
        let (player, tick, info) = (self.roster.join(&request.name, false), self.tick(), self.info());
        let welcome = Welcome {
            player,
            tick,
            beat: self.beat,
            seed: self.config.seed,
            info,
            setup: self.setup.clone(),
        };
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
            _ => Feed::Turns(Relay::new(&self.turns, self.beat, info.tick_rate)),
        };
        self.seats.insert(player, Seat::new(connection, InputBuffer::new(idle), feed, self.beat));
        self.connections.insert(connection, Connection::Seated(player));
        self.report(ServerEvent::Joined { connection, player, name: printable(&request.name) });
    }

    fn forget(&mut self, connection: ConnectionId, reason: &str) {
        let reason = printable(reason);
        if let Some(Connection::Seated(player)) = self.connections.remove(&connection) {
            // What a player said before leaving still counts.
            if let Some(mut seat) = self.seats.remove(&player) {
                self.roster.commands.extend(
                    seat.calls.due(crate::Tick(u32::MAX)).map(|call| Command::Call { sender: player, call }),
                );
            }
            self.roster.commands.push(Command::Leave { player });
            self.report(ServerEvent::Left { connection, player, reason });
        } else {
            self.report(ServerEvent::Refused { connection, reason });
        }
    }

    /// Bounded, for callers that never poll.
    pub(super) fn report(&mut self, event: ServerEvent) {
        const MAX_UNREAD: usize = 4_096;
        if self.reports.len() == MAX_UNREAD {
            self.reports.pop_front();
        }
        self.reports.push_back(event);
    }
}

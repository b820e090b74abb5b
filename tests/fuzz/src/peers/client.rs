//! A client that is fed a fuzz input.

use super::scenario::PASSWORD;
use super::{Action, MAX_TICKS, RandomPlayer, TICK};
use crate::parts::{Part, PartKind};
use crate::view::{View, assert_printable};
use bincode::config::standard;
use cinderkeep_engine::{Area, Client, ClientStatus, JoinRequest, Packet, Vec2};
use cinderkeep_sim::{ChooseColour, Cinderkeep, Input, Rename, Respawn, Say};
use std::hint::black_box;
use std::time::Duration;

/// The variant indices of `StatePart` and `EndOfState` among the engine's control messages.
const STATE_PART: u8 = 5;
const END_OF_STATE: u8 = 6;

pub(crate) struct FuzzClient {
    pub client: Client<Cinderkeep>,
    /// The first message of a new connection, until it is sent.
    hello: Option<Packet>,
    view: View,
    random_player: RandomPlayer,
    now: Duration,
    frames: u32,
}

impl FuzzClient {
    pub fn new(name: &str) -> Self {
        let mut client = Client::new(JoinRequest::new(name).with_password(Some(PASSWORD.into())));
        client.trace_shots(true);
        let random_player = RandomPlayer::new(name.len() as u64);
        Self { client, hello: None, view: View::new(), random_player, now: Duration::ZERO, frames: 0 }
    }

    /// What a server sent, as a part that [`Self::feed`] turns back into it. A state must fit one message.
    pub fn part_for(packet: Packet) -> Option<Part> {
        let part = Part::of(packet)?;
        match (part.kind, &*part.bytes) {
            (PartKind::Message, [END_OF_STATE]) => None,
            (PartKind::Message, [STATE_PART, rest @ ..]) => {
                match bincode::decode_from_slice(rest, standard()) {
                    Ok((bytes, used)) if used == rest.len() => Some(Part { kind: PartKind::State, bytes }),
                    _ => Some(part),
                }
            }
            _ => Some(part),
        }
    }

    pub fn feed(&mut self, Part { kind, bytes }: Part) {
        match kind {
            PartKind::Datagram => self.receive(Packet::Datagram(bytes.into())),
            PartKind::Message => self.receive(Packet::Message(bytes.into())),
            PartKind::State => {
                let part = bincode::encode_to_vec((STATE_PART, bytes), standard());
                self.receive(Packet::Message(part.expect("it is bytes").into()));
                self.receive(Packet::Message(vec![END_OF_STATE].into()));
            }
            // From no time at all to a minute.
            PartKind::Wait => {
                self.frame(bytes.first().map_or(TICK, |it| Duration::from_millis(u64::from(*it).pow(2))))
            }
            PartKind::Action => Action::read(&bytes).into_iter().for_each(|action| self.perform(action)),
            _ => {}
        }
    }

    pub fn receive(&mut self, packet: Packet) {
        self.client.handle(self.now, packet);
    }

    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.hello.take().or_else(|| self.client.poll_transmit())
    }

    pub fn frame(&mut self, elapsed: Duration) {
        (self.now, self.frames) = (self.now + elapsed, self.frames + 1);
        if self.frames > 2 * MAX_TICKS {
            return;
        }
        let seen = self.client.game().zip(self.client.scene()).zip(self.client.player());
        let input = seen.map_or_else(Input::default, |((game, scene), player)| {
            self.random_player.play(game.map(), scene.world(), player)
        });
        if self.client.frame(self.now, &input).is_some()
            && let Some((scene, game)) = self.client.scene().zip(self.client.game())
        {
            self.view.show(scene, game);
        }
        black_box((self.client.stats(), self.client.last_shot(), self.client.download()));
        if let ClientStatus::Closed(reason) = self.client.status() {
            assert_printable(reason);
        }
    }

    fn perform(&mut self, action: Action) {
        let client = &mut self.client;
        match action {
            // An RPC may be over its rate limit, or not allowed for a spectator.
            Action::Talk => {
                let _ = client.call(&Say { text: "Grüße".into(), team_only: false });
                let _ = client.call(&Rename { name: "Ash".into() });
                let _ = client.call(&ChooseColour { colour: 2 });
                let _ = client.call(&Respawn);
            }
            Action::Switch if client.is_spectating() => client.take_seat(),
            Action::Switch => client.give_up_seat(),
            Action::LookAround => client.watch_area(Some(Area::around(Vec2::splat(6.0), Vec2::ONE))),
            Action::Reconnect => {
                self.hello = client.request_to_return();
                self.receive(Packet::Lost("the connection was lost".into()));
            }
            Action::ChangeMap | Action::Arm => {}
        }
    }
}

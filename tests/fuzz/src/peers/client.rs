//! A client's end.

use super::scenario::PASSWORD;
use super::{Act, Hands, MAX_TICKS, TICK};
use crate::parts::{Kind, Part};
use crate::view::{View, assert_printable};
use cinderkeep_engine::{Area, Client, ClientStatus, JoinRequest, Packet, Vec2};
use cinderkeep_sim::{ChooseColour, Cinderkeep, Input, Rename, Respawn, Say};
use std::hint::black_box;
use std::time::Duration;

/// The places of `StatePart` and `EndOfState` among the engine's asides.
const STATE_PART: u8 = 5;
const END_OF_STATE: u8 = 6;

pub(crate) struct Guest {
    pub client: Client<Cinderkeep>,
    /// The first message of a new connection, until it is sent.
    hello: Option<Packet>,
    view: View,
    hands: Hands,
    now: Duration,
    frames: u32,
}

impl Guest {
    pub fn new(name: &str) -> Self {
        let mut client = Client::new(JoinRequest::new(name).with_password(Some(PASSWORD.into())));
        client.trace_shots(true);
        let hands = Hands::new(name.len() as u64);
        Self { client, hello: None, view: View::new(), hands, now: Duration::ZERO, frames: 0 }
    }

    /// What a server sent, as a part that [`Self::take`] turns back into it. A state must fit one message.
    pub fn part_for(packet: Packet) -> Option<Part> {
        match packet {
            Packet::Datagram(bytes) => Some(Kind::Datagram.with(bytes)),
            Packet::Message(bytes) => match &*bytes {
                [END_OF_STATE] => None,
                [STATE_PART, rest @ ..] => {
                    match bincode::decode_from_slice(rest, bincode::config::standard()) {
                        Ok((bytes, used)) if used == rest.len() => Some(Part { kind: Kind::State, bytes }),
                        _ => Some(Kind::Message.with(bytes)),
                    }
                }
                _ => Some(Kind::Message.with(bytes)),
            },
            Packet::Close(_) | Packet::Lost(_) => None,
        }
    }

    pub fn take(&mut self, Part { kind, bytes }: Part) {
        match kind {
            Kind::Datagram => self.receive(Packet::Datagram(bytes.into())),
            Kind::Message => self.receive(Packet::Message(bytes.into())),
            Kind::State => {
                let part = bincode::encode_to_vec((STATE_PART, bytes), bincode::config::standard());
                self.receive(Packet::Message(part.expect("it is bytes").into()));
                self.receive(Packet::Message(vec![END_OF_STATE].into()));
            }
            // From no time at all to a minute.
            Kind::Wait => {
                self.frame(bytes.first().map_or(TICK, |it| Duration::from_millis(u64::from(*it).pow(2))))
            }
            Kind::Act => Act::read(&bytes).into_iter().for_each(|act| self.act(act)),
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
            self.hands.play(game.map(), scene.world(), player)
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

    fn act(&mut self, act: Act) {
        let client = &mut self.client;
        match act {
            // A call may be over its rate, or not for a spectator.
            Act::Talk => {
                let _ = client.call(&Say { text: "Grüße".into(), team_only: false });
                let _ = client.call(&Rename { name: "Ash".into() });
                let _ = client.call(&ChooseColour { colour: 2 });
                let _ = client.call(&Respawn);
            }
            Act::Switch if client.is_spectating() => client.take_seat(),
            Act::Switch => client.give_up_seat(),
            Act::LookAround => client.watch_area(Some(Area::around(Vec2::splat(6.0), Vec2::ONE))),
            Act::Reconnect => {
                self.hello = client.request_to_return();
                self.receive(Packet::Lost("the connection was lost".into()));
            }
            Act::ChangeMap | Act::Arm => {}
        }
    }
}

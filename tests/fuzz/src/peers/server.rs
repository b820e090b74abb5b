//! A server's end, with a stranger's connection and an honest player whom the stranger must not harm.

use super::{Act, Guest, MAX_TICKS, Scenario, TICK, add_bots};
use crate::parts::{Kind, Part};
use cinderkeep_engine::{ClientStatus, ConnectionId, Packet, Server, Tick};
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, WeaponKind};
use std::time::Duration;

pub(crate) struct Venue {
    server: Server<Cinderkeep>,
    scenario: Scenario,
    stranger: ConnectionId,
    /// What the server has sent to the stranger.
    pub sent: Vec<Packet>,
    witness: (ConnectionId, Guest),
    ticks: u32,
}

impl Venue {
    pub fn new(scenario: Scenario) -> Self {
        let mut server = Server::new(scenario.game(), scenario.config()).expect("the settings are valid");
        server.issue_tickets([7; 32]);
        add_bots(&mut server, 1);
        server.advance(Duration::ZERO);
        let (stranger, witness) = (server.connect(Duration::ZERO), server.connect(Duration::ZERO));
        let witness = (witness, Guest::new("Witness"));
        Self { server, scenario, stranger, sent: Vec::new(), witness, ticks: 0 }
    }

    pub fn take(&mut self, Part { kind, bytes }: Part) {
        match kind {
            Kind::Datagram => self.receive(Packet::Datagram(bytes.into())),
            Kind::Message => {
                // As a server with rooms does, to choose one.
                self.server.is_returning(&bytes);
                self.receive(Packet::Message(bytes.into()));
            }
            // Past the shorter time limits at most.
            Kind::Wait => {
                (0..bytes.first().map_or(1, |it| u32::from(*it).pow(2) / 500)).for_each(|_| self.tick())
            }
            Kind::Act => Act::read(&bytes).into_iter().for_each(|act| self.act(act)),
            _ => {}
        }
    }

    /// Whether the stranger is in the match, and the rules have had a press of theirs.
    pub fn has_played_with_stranger(&self) -> bool {
        let strangers = self.server.people().filter(|it| it.connection == Some(self.stranger));
        strangers.filter_map(|it| self.server.press_counts(it.player)).any(|presses| presses.applied > 0)
    }

    fn now(&self) -> Duration {
        TICK * self.ticks
    }

    fn receive(&mut self, packet: Packet) {
        self.server.handle(self.now(), self.stranger, packet);
    }

    fn tick(&mut self) {
        if self.ticks == MAX_TICKS {
            return;
        }
        let (now, (connection, witness)) = (self.now(), &mut self.witness);
        while let Some(packet) = witness.poll_transmit() {
            self.server.handle(now, *connection, packet);
        }
        self.ticks += 1;
        self.server.advance(now + TICK);
        while let Some((to, packet)) = self.server.poll_transmit() {
            let is_datagram = matches!(packet, Packet::Datagram(_));
            let most = if is_datagram { Packet::MAX_DATAGRAM_BYTES } else { Packet::MAX_MESSAGE_BYTES };
            assert!(packet.size() <= most, "no transport carries {packet:?}");
            if to == *connection {
                witness.receive(packet);
            } else if to == self.stranger {
                self.sent.push(packet);
            }
        }
        while self.server.poll_event().is_some() {}
        witness.frame(TICK);
        let (status, desyncs) = (witness.client.status(), witness.client.stats().desyncs);
        assert!(!matches!(status, ClientStatus::Closed(_)), "the honest player is out: {status:?}");
        assert_eq!(desyncs, 0, "the honest player's state is not the server's");
    }

    fn act(&mut self, act: Act) {
        match act {
            Act::Reconnect => {
                self.receive(Packet::Lost("the connection was lost".into()));
                self.stranger = self.server.connect(self.now());
            }
            Act::ChangeMap => {
                self.scenario = self.scenario.on_next_map();
                self.server.load(self.scenario.game()).expect("the map is small");
            }
            Act::Arm => arm(&mut self.server),
            Act::Talk | Act::Switch | Act::LookAround => {}
        }
    }
}

pub(crate) fn arm(server: &mut Server<Cinderkeep>) {
    let characters: Vec<_> = server.world().iter::<PlayerCharacter>().map(|(id, _)| id).collect();
    server.edit(|context| {
        for (id, weapon) in characters.into_iter().zip(WeaponKind::ALL.into_iter().rev().cycle()) {
            let Some(character) = context.get_mut(id) else { continue };
            (character.health, character.protected_until) = (1, Tick(0));
            character.weapon.give(weapon);
        }
    });
}

//! A server with a fuzzed connection, and an honest player whom that must not harm.

use super::{Action, FuzzClient, MAX_TICKS, Scenario, TICK, add_bots};
use crate::parts::{Part, PartKind};
use cinderkeep_engine::{ClientStatus, ConnectionId, Packet, Server, Tick};
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, WeaponKind};
use std::time::Duration;

pub(crate) struct FuzzServer {
    server: Server<Cinderkeep>,
    scenario: Scenario,
    fuzzed: ConnectionId,
    /// What the server has sent to the fuzzed connection.
    pub sent: Vec<Packet>,
    honest: (ConnectionId, FuzzClient),
    ticks: u32,
}

impl FuzzServer {
    pub fn new(scenario: Scenario) -> Self {
        let mut server = Server::new(scenario.game(), scenario.config()).expect("the settings are valid");
        server.set_host(cinderkeep_sim::ChatRelay);
        server.issue_tickets([7; 32]);
        add_bots(&mut server, 1);
        server.advance(Duration::ZERO);
        let (fuzzed, honest) = (server.connect(Duration::ZERO), server.connect(Duration::ZERO));
        let honest = (honest, FuzzClient::new("Witness"));
        Self { server, scenario, fuzzed, sent: Vec::new(), honest, ticks: 0 }
    }

    pub fn feed(&mut self, Part { kind, bytes }: Part) {
        match kind {
            PartKind::Datagram => self.receive(Packet::Datagram(bytes.into())),
            PartKind::Message => {
                // As a server with rooms does, to choose one.
                self.server.is_returning(&bytes);
                self.receive(Packet::Message(bytes.into()));
            }
            // At most 130 ticks, which passes the shorter timeouts.
            PartKind::Wait => {
                (0..bytes.first().map_or(1, |it| u32::from(*it).pow(2) / 500)).for_each(|_| self.tick())
            }
            PartKind::Action => Action::read(&bytes).into_iter().for_each(|action| self.perform(action)),
            _ => {}
        }
    }

    /// Whether the fuzzed client is in the match, and one of its presses has been applied.
    pub fn has_applied_fuzzed_input(&self) -> bool {
        let fuzzed = self.server.people().filter(|it| it.connection == Some(self.fuzzed));
        fuzzed.filter_map(|it| self.server.press_counts(it.player)).any(|presses| presses.applied > 0)
    }

    fn now(&self) -> Duration {
        TICK * self.ticks
    }

    fn receive(&mut self, packet: Packet) {
        self.server.handle(self.now(), self.fuzzed, packet);
    }

    fn tick(&mut self) {
        if self.ticks == MAX_TICKS {
            return;
        }
        let (now, (connection, honest)) = (self.now(), &mut self.honest);
        while let Some(packet) = honest.poll_transmit() {
            self.server.handle(now, *connection, packet);
        }
        self.ticks += 1;
        self.server.advance(now + TICK);
        while let Some((to, packet)) = self.server.poll_transmit() {
            let is_datagram = matches!(packet, Packet::Datagram(_));
            let most = if is_datagram { Packet::MAX_DATAGRAM_BYTES } else { Packet::MAX_MESSAGE_BYTES };
            assert!(packet.size() <= most, "no transport carries {packet:?}");
            if to == *connection {
                honest.receive(packet);
            } else if to == self.fuzzed {
                self.sent.push(packet);
            }
        }
        while self.server.poll_event().is_some() {}
        honest.frame(TICK);
        let (status, desyncs) = (honest.client.status(), honest.client.stats().desyncs);
        assert!(!matches!(status, ClientStatus::Closed(_)), "the honest player is out: {status:?}");
        assert_eq!(desyncs, 0, "the honest player's state is not the server's");
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Reconnect => {
                self.receive(Packet::Lost("the connection was lost".into()));
                self.fuzzed = self.server.connect(self.now());
            }
            Action::ChangeMap => {
                self.scenario = self.scenario.on_next_map();
                self.server.load(self.scenario.game()).expect("the map is small");
            }
            Action::Arm => arm(&mut self.server),
            Action::Talk | Action::Switch | Action::LookAround => {}
        }
    }
}

pub(crate) fn arm(server: &mut Server<Cinderkeep>) {
    let mut weapons = WeaponKind::ALL.into_iter().rev().cycle();
    server.edit(|context| {
        context.for_each_mut(|_, character: &mut PlayerCharacter| {
            (character.health, character.protected_until) = (1, Tick(0));
            character.weapon.give(weapons.next().unwrap_or_default());
        });
    });
}

//! A client that joins, watches, drops, returns and leaves at random.

use crate::script::Script;
use cinderkeep_engine::{ClientStatus, JoinRequest, LinkProfile, Random, Sandbox};
use cinderkeep_sim::Cinderkeep;
use std::{ops::Range, time::Duration};

const STAY_S: Range<f32> = 2.0..16.0;
/// An outage freezes a lockstep match, and one who causes them more often is sent away.
const STAY_AFTER_OUTAGE_S: Range<f32> = 15.0..25.0;
const SHORT_ABSENCE_S: Range<f32> = 0.0..6.0;
/// Around the time for which a place is held.
const LONG_ABSENCE_S: Range<f32> = 50.0..70.0;

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Home,
    Present,
    /// Both ends know that the connection is lost.
    Dropped,
    /// Neither does.
    InOutage,
}

pub struct Visitor {
    pub client: usize,
    pub script: Script,
    link: LinkProfile,
    random: Random,
    whereabouts: Whereabouts,
    next_at: Duration,
}

impl Visitor {
    pub fn new(sandbox: &mut Sandbox<Cinderkeep>, link: LinkProfile, random: Random) -> Self {
        let (client, script) =
            (sandbox.join_downloading(JoinRequest::new(""), link), Script::new(random.fork(0)));
        let mut visitor =
            Self { client, script, link, random, whereabouts: Whereabouts::Home, next_at: Duration::ZERO };
        visitor.go_home(sandbox);
        visitor
    }

    /// Leaves the client that takes its index closed and empty.
    pub fn go_home(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        sandbox.replace(self.client, JoinRequest::new(""), self.link);
        sandbox.client_mut(self.client).leave();
        while sandbox.client_mut(self.client).poll_transmit().is_some() {}
        self.wait(sandbox, Whereabouts::Home, SHORT_ABSENCE_S);
    }

    /// Does what is due, and says whether the client draws a frame.
    pub fn act(&mut self, sandbox: &mut Sandbox<Cinderkeep>) -> bool {
        if sandbox.now() >= self.next_at {
            match self.whereabouts {
                Whereabouts::Home => self.arrive(sandbox),
                Whereabouts::Present if sandbox.client(self.client).status() == &ClientStatus::Playing => {
                    self.move_on(sandbox);
                }
                Whereabouts::Present => {}
                Whereabouts::Dropped => self.come_back(sandbox, STAY_S),
                Whereabouts::InOutage => self.come_back(sandbox, STAY_AFTER_OUTAGE_S),
            }
        }
        self.whereabouts != Whereabouts::Home
    }

    fn arrive(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        let name = format!("Visitor {}", self.random.below(1_000_000));
        sandbox.replace(self.client, JoinRequest::new(&name).spectating(self.random.chance(0.25)), self.link);
        self.script = Script::new(Random::new(self.random.bits()));
        self.wait(sandbox, Whereabouts::Present, STAY_S);
    }

    fn move_on(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        match self.random.below(20) {
            0..6 => {
                sandbox.client_mut(self.client).leave();
                self.wait(sandbox, Whereabouts::Home, SHORT_ABSENCE_S);
            }
            6..9 => {
                let client = sandbox.client_mut(self.client);
                if client.is_spectating() {
                    client.take_seat()
                } else {
                    client.give_up_seat()
                }
                self.wait(sandbox, Whereabouts::Present, STAY_S);
            }
            9..13 => {
                sandbox.set_link(self.client, "loss=100".parse().expect("it is a link"));
                self.wait(sandbox, Whereabouts::InOutage, SHORT_ABSENCE_S);
            }
            roll => {
                sandbox.lose_connection(self.client);
                let next = if roll == 13 { Whereabouts::Home } else { Whereabouts::Dropped };
                self.wait(sandbox, next, if roll == 14 { LONG_ABSENCE_S } else { SHORT_ABSENCE_S });
            }
        }
    }

    fn come_back(&mut self, sandbox: &mut Sandbox<Cinderkeep>, stay_s: Range<f32>) {
        sandbox.set_link(self.client, self.link);
        sandbox.reconnect(self.client);
        self.wait(sandbox, Whereabouts::Present, stay_s);
    }

    fn wait(&mut self, sandbox: &Sandbox<Cinderkeep>, whereabouts: Whereabouts, seconds: Range<f32>) {
        self.whereabouts = whereabouts;
        self.next_at = sandbox.now() + Duration::from_secs_f32(self.random.range(seconds));
    }
}

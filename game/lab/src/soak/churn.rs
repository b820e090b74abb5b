//! A client that joins, watches, drops, returns and leaves at random.

use crate::script::Script;
use cinderkeep_engine::{ClientStatus, JoinRequest, LinkProfile, Random, Sandbox};
use cinderkeep_sim::Cinderkeep;
use std::{ops::Range, time::Duration};

const STAY_S: Range<f32> = 2.0..16.0;
/// An outage freezes a lockstep match, and one who causes them more often is kicked.
const STAY_AFTER_OUTAGE_S: Range<f32> = 15.0..25.0;
const SHORT_ABSENCE_S: Range<f32> = 0.0..6.0;
/// Around the time for which a seat is held.
const LONG_ABSENCE_S: Range<f32> = 50.0..70.0;

#[derive(Clone, Copy, PartialEq)]
enum ChurnActivity {
    Absent,
    Present,
    /// Both ends know that the connection is lost.
    Dropped,
    /// Neither does.
    InOutage,
}

pub struct ChurnClient {
    pub client: usize,
    pub script: Script,
    link: LinkProfile,
    random: Random,
    activity: ChurnActivity,
    next_at: Duration,
}

impl ChurnClient {
    pub fn new(sandbox: &mut Sandbox<Cinderkeep>, link: LinkProfile, random: Random) -> Self {
        let (client, script) =
            (sandbox.join_downloading(JoinRequest::new(""), link), Script::new(random.fork(0)));
        let mut this =
            Self { client, script, link, random, activity: ChurnActivity::Absent, next_at: Duration::ZERO };
        this.disconnect(sandbox);
        this
    }

    /// Replaces its client with a closed one that holds no memory.
    pub fn disconnect(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        sandbox.replace_client(self.client, JoinRequest::new(""), self.link);
        sandbox.client_mut(self.client).leave();
        while sandbox.client_mut(self.client).poll_transmit().is_some() {}
        self.wait(sandbox, ChurnActivity::Absent, SHORT_ABSENCE_S);
    }

    /// Does what is due, and says whether the client draws a frame.
    pub fn act(&mut self, sandbox: &mut Sandbox<Cinderkeep>) -> bool {
        if sandbox.now() >= self.next_at {
            match self.activity {
                ChurnActivity::Absent => self.join(sandbox),
                ChurnActivity::Present if sandbox.client(self.client).status() == &ClientStatus::Playing => {
                    self.act_at_random(sandbox);
                }
                ChurnActivity::Present => {}
                ChurnActivity::Dropped => self.reconnect(sandbox, STAY_S),
                ChurnActivity::InOutage => self.reconnect(sandbox, STAY_AFTER_OUTAGE_S),
            }
        }
        self.activity != ChurnActivity::Absent
    }

    fn join(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        let name = format!("Visitor {}", self.random.below(1_000_000));
        sandbox.replace_client(
            self.client,
            JoinRequest::new(&name).spectating(self.random.chance(0.25)),
            self.link,
        );
        self.script = Script::new(Random::new(self.random.bits()));
        self.wait(sandbox, ChurnActivity::Present, STAY_S);
    }

    fn act_at_random(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        match self.random.below(20) {
            0..6 => {
                sandbox.client_mut(self.client).leave();
                self.wait(sandbox, ChurnActivity::Absent, SHORT_ABSENCE_S);
            }
            6..9 => {
                let client = sandbox.client_mut(self.client);
                if client.is_spectating() {
                    client.take_seat()
                } else {
                    client.give_up_seat()
                }
                self.wait(sandbox, ChurnActivity::Present, STAY_S);
            }
            9..13 => {
                sandbox.set_link(self.client, "loss=100".parse().expect("it is a link"));
                self.wait(sandbox, ChurnActivity::InOutage, SHORT_ABSENCE_S);
            }
            roll => {
                sandbox.lose_connection(self.client);
                let next = if roll == 13 { ChurnActivity::Absent } else { ChurnActivity::Dropped };
                self.wait(sandbox, next, if roll == 14 { LONG_ABSENCE_S } else { SHORT_ABSENCE_S });
            }
        }
    }

    fn reconnect(&mut self, sandbox: &mut Sandbox<Cinderkeep>, stay_s: Range<f32>) {
        sandbox.set_link(self.client, self.link);
        sandbox.reconnect(self.client);
        self.wait(sandbox, ChurnActivity::Present, stay_s);
    }

    fn wait(&mut self, sandbox: &Sandbox<Cinderkeep>, activity: ChurnActivity, seconds: Range<f32>) {
        self.activity = activity;
        self.next_at = sandbox.now() + Duration::from_secs_f32(self.random.range(seconds));
    }
}

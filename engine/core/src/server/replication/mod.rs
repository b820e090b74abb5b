//! Snapshots, from the history of a world to each client's datagrams.
//!
//! Once a snapshot the [`Catalog`] notes what changed. For each client a [`Replica`] then updates what
//! that client knows, plans what fits its budget, and packs runs that the encoder shares among clients.

mod budget;
mod catalog;
mod cohorts;
mod encoder;
mod event_log;
mod flights;
mod graves;
mod knowledge;
mod packer;
mod plan;
mod ration;
mod replica;
mod source;
mod subject;
mod tutor;
mod view;

pub(super) use catalog::Catalog;
pub(super) use event_log::EventLog;
pub(super) use replica::Replica;

use crate::simulation::queue::Queue;
use crate::state::history::History;
use crate::wire::handshake::MatchInfo;
use crate::wire::snapshot::EVENT_SECONDS;
use crate::{Schema, Tick, TickRate};
use encoder::Encoder;
use packer::Paper;
use plan::Plan;
use source::Source;
use std::sync::Arc;

/// What writing any client's snapshot works with.
struct Workshop {
    encoder: Encoder,
    plan: Plan,
    paper: Paper,
}

/// What all clients' snapshots share.
#[derive(Default)]
pub(super) struct Replication {
    pub catalog: Catalog,
    pub events: EventLog,
    /// Made for the first client, so that a server with none does without its memory.
    workshop: Option<Box<Workshop>>,
    /// Which of a tick's snapshots the learner samples. It goes round, so that each client has its turn.
    turn: usize,
}

/// The writing of one tick's snapshots.
pub(super) struct Press<'a> {
    source: Source<'a>,
    workshop: &'a mut Workshop,
    /// How many snapshots are written before the one that is sampled.
    until_sample: Option<usize>,
}

impl Press<'_> {
    fn takes_sample(&mut self) -> bool {
        let is_due = self.until_sample == Some(0);
        self.until_sample = self.until_sample.and_then(|count| count.checked_sub(1));
        is_due
    }
}

impl Replication {
    pub fn log_events(&mut self, tick: Tick, events: &Queue, schema: &Schema, rate: TickRate) {
        self.events.add(tick, events, schema);
        self.events.forget_before(tick - EVENT_SECONDS * rate.hz());
    }

    /// Begins the snapshots of `tick` to at most `clients` clients, at least one.
    pub fn begin<'a>(
        &'a mut self,
        (tick, info): (Tick, MatchInfo),
        history: &'a History,
        schema: &'a Arc<Schema>,
        clients: usize,
    ) -> Press<'a> {
        let workshop = self.workshop.get_or_insert_with(|| {
            Box::new(Workshop {
                encoder: Encoder::new(schema.clone()),
                plan: Plan::new(),
                paper: Paper::default(),
            })
        });
        workshop.encoder.clear();
        self.turn = (self.turn + 1) % clients;
        self.catalog.update(history, schema, tick, info.tick_rate);
        let source = Source { tick, info, schema, history, catalog: &self.catalog, events: &self.events };
        Press { source, workshop, until_sample: Some(self.turn) }
    }
}

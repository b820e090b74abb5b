//! One client that has been let in, as a player or a spectator.

use super::ConnectionId;
use super::calls::CallInbox;
use super::fetches::Fetch;
use super::input_buffer::InputBuffer;
use super::replication::{EventLog, Press, Replica};
use super::standing::Standing;
use super::turns::Relay;
use crate::input::InputFrame;
use crate::interest::Lens;
use crate::state::layout::Layout;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::aside::AsideChannel;
use crate::wire::handshake::WorldNotice;
use crate::wire::inputs;
use crate::wire::snapshot::Echo;
use crate::{Tick, TickRate};
use bytes::Bytes;
use std::time::Duration;

/// What a client is sent.
pub(super) enum Feed {
    Snapshots(Box<Replica>),
    Turns(Relay),
}

/// A client is taking up a new world or a whole state. It gets no snapshots meanwhile, and no tick waits for it.
#[derive(Clone, Copy)]
pub(super) struct Loading {
    /// What it will say that it has loaded. `None` until that is sent.
    pub tick: Option<Tick>,
    /// The beat at which it began, or last got on with an attachment.
    pub since: Tick,
}

pub(super) struct Seat {
    pub connection: ConnectionId,
    pub standing: Standing,
    pub inputs: InputBuffer,
    feed: Feed,
    pub loading: Option<Loading>,
    /// Of the world's attachment, only while it is loading. It is sent no snapshots, turns or whole states meanwhile.
    pub fetch: Option<Fetch>,
    /// Of the next world's, while it plays on.
    pub prefetch: Option<Fetch>,
    /// The number of the last upcoming attachment that it was told of.
    pub last_offer: u32,
    /// Bytes that were reported as downloaded, by prefetches that ended before they were sent.
    pub reported_ahead: usize,
    /// The most bytes a second for its downloads.
    pub download_rate: Option<f64>,
    /// How long it says that its snapshots wait in queues, in seconds.
    pub queueing: f64,
    pub asides: AsideChannel,
    pub calls: CallInbox,
    pub traces_shots: bool,
    received: Acks,
    loss: LossMeter,
    /// The last datagram since the last echo, and when it came.
    pub arrival: Option<(u16, Duration)>,
    frames: Vec<InputFrame>,
}

impl Seat {
    pub fn new(
        connection: ConnectionId,
        standing: Standing,
        inputs: InputBuffer,
        feed: Feed,
        beat: Tick,
    ) -> Self {
        let (asides, traces_shots, received, loss, arrival, frames) = Default::default();
        let has_turns = matches!(feed, Feed::Turns(_));
        let (loading, calls) =
            (has_turns.then_some(Loading { tick: None, since: beat }), CallInbox::new(has_turns));
        Self {
            connection,
            standing,
            inputs,
            feed,
            loading,
            fetch: None,
            prefetch: None,
            last_offer: 0,
            reported_ahead: 0,
            download_rate: None,
            queueing: 0.0,
            asides,
            calls,
            traces_shots,
            received,
            loss,
            arrival,
            frames,
        }
    }

    pub fn replica(&self) -> Option<&Replica> {
        if let Feed::Snapshots(replica) = &self.feed { Some(replica) } else { None }
    }

    pub fn relay(&self) -> Option<&Relay> {
        if let Feed::Turns(relay) = &self.feed { Some(relay) } else { None }
    }

    pub fn relay_mut(&mut self) -> Option<&mut Relay> {
        if let Feed::Turns(relay) = &mut self.feed { Some(relay) } else { None }
    }

    pub fn round_trip(&self, rate: TickRate) -> Duration {
        let round_trip = match &self.feed {
            Feed::Snapshots(replica) => replica.round_trip,
            Feed::Turns(relay) => relay.round_trip,
        };
        (Duration::from_secs(1) / rate.hz()).mul_f32(round_trip.ticks)
    }

    /// Counts other bytes against the budget for snapshots, if there is one.
    pub fn charge(&mut self, bytes: usize, now: f64) {
        if let Feed::Snapshots(replica) = &mut self.feed {
            replica.charge(bytes, now);
        }
    }

    /// Its time runs from the first of several loads that it has not answered.
    pub fn begin_loading(&mut self, tick: Option<Tick>, beat: Tick) {
        self.loading = Some(Loading { tick, since: self.loading.map_or(beat, |it| it.since) });
        if let Some(relay) = self.relay_mut() {
            relay.is_in_step = false;
        }
    }

    /// Ends any upload for the world before.
    pub fn begin_world(&mut self, world: &WorldNotice, beat: Tick) {
        // Datagrams overtake messages, and the new objects mean nothing with the old game value.
        self.begin_loading(Some(world.begins), beat);
        self.fetch = world.attachment.map(|_| Fetch::Offered);
        self.end_prefetch();
    }

    pub fn note_progress(&mut self, beat: Tick) {
        self.loading.iter_mut().for_each(|loading| loading.since = beat);
    }

    /// Its feed goes on from the present.
    pub fn end_fetch(&mut self, events: &EventLog, beat: Tick) {
        match (self.fetch.take(), &mut self.feed) {
            (None, _) => {}
            (_, Feed::Snapshots(replica)) => replica.skip_events(events),
            (_, Feed::Turns(relay)) => relay.resume(beat),
        }
    }

    /// Returns whether the player has moved a button or an axis. A malformed datagram counts as lost.
    pub fn receive(
        &mut self,
        bytes: &[u8],
        now: Duration,
        (tick, beat): (Tick, Tick),
        rate: TickRate,
        layout: &Layout,
    ) -> bool {
        let Some(header) = inputs::read(bytes, tick, layout, &mut self.frames) else { return false };
        let ahead = self.received.receive(header.sequence);
        if let Some(ahead) = ahead {
            self.loss.count(ahead);
            self.arrival = Some((header.sequence, now));
            self.queueing = header.queueing;
            self.traces_shots = header.traces_shots && self.replica().is_some();
        }
        let newest = self.inputs.newest;
        self.frames.iter().for_each(|frame| self.inputs.receive(frame, tick, rate));
        match &mut self.feed {
            Feed::Snapshots(replica) => replica.acknowledge(&header, tick, rate),
            Feed::Turns(relay) => {
                if let Some(receipt) = header.receipt.filter(|_| ahead > Some(0)) {
                    relay.acknowledge(receipt, beat, self.loading.is_some());
                }
                if self.inputs.newest > newest {
                    (relay.idle_beats, relay.is_in_step) =
                        (0, self.loading.is_none() && !self.standing.is_spectator);
                }
            }
        }
        let new = self.frames.iter().filter(|frame| frame.tick > newest);
        new.filter(|frame| self.standing.inactivity.note_input(frame, layout)).count() > 0
    }

    /// `due` is when the tick or beat that carries it was due.
    pub fn echo(&self, due: Duration) -> Option<Echo> {
        self.arrival.map(|(sequence, arrived)| Echo {
            sequence,
            held: due.as_secs_f64() - arrived.as_secs_f64(),
            loss: self.loss.share(),
        })
    }

    pub fn send_snapshot(
        &mut self,
        press: &mut Press<'_>,
        lens: &Lens<'_>,
        due: Duration,
        send: impl FnMut(Bytes),
    ) {
        let mut echo = self.echo(due);
        if let Feed::Snapshots(replica) = &mut self.feed {
            replica.write(press, lens, (self.inputs.newest, self.loading.is_some()), &mut echo, send);
        }
        // A skipped snapshot leaves the echo for the next.
        self.arrival = self.arrival.filter(|_| echo.is_some());
    }
}

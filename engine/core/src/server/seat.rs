//! One joined client.

use super::ConnectionId;
use super::calls::CallInbox;
use super::input_buffer::InputBuffer;
use super::replica::{Replica, Source};
use crate::codec::Layout;
use crate::input::InputFrame;
use crate::interest::Lens;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::aside::AsideChannel;
use crate::wire::inputs;
use crate::wire::snapshot::Echo;
use crate::{Tick, TickRate};
use bytes::Bytes;
use std::time::Duration;

pub(super) struct Seat {
    pub connection: ConnectionId,
    pub inputs: InputBuffer,
    pub replica: Replica,
    pub asides: AsideChannel,
    pub calls: CallInbox,
    pub traces_shots: bool,
    received: Acks,
    loss: LossMeter,
    /// The last datagram since the last snapshot, and when it came.
    arrival: Option<(u16, Duration)>,
    frames: Vec<InputFrame>,
}

impl Seat {
    pub fn new(connection: ConnectionId, inputs: InputBuffer, replica: Replica) -> Self {
        let (asides, calls, traces_shots, received, loss) = Default::default();
        Self {
            connection,
            inputs,
            replica,
            asides,
            calls,
            traces_shots,
            received,
            loss,
            arrival: None,
            frames: Vec::new(),
        }
    }

    /// A malformed datagram counts as lost.
    pub fn receive(&mut self, bytes: &[u8], now: Duration, tick: Tick, rate: TickRate, layout: &Layout) {
        let Some(header) = inputs::read(bytes, tick, layout, &mut self.frames) else { return };
        if let Some(ahead) = self.received.receive(header.sequence) {
            self.loss.count(ahead);
            self.arrival = Some((header.sequence, now));
            self.traces_shots = header.traces_shots;
        }
        self.replica.acknowledge(&header, tick, rate);
        self.frames.iter().for_each(|frame| self.inputs.receive(frame, tick, rate));
    }

    /// `due` is when the snapshot's tick was due.
    pub fn send_snapshot(
        &mut self,
        source: &mut Source<'_>,
        lens: &Lens<'_>,
        due: Duration,
        send: impl FnMut(Bytes),
    ) {
        let mut echo = self.arrival.map(|(sequence, arrived)| Echo {
            sequence,
            held: due.as_secs_f64() - arrived.as_secs_f64(),
            loss: self.loss.share(),
        });
        self.replica.write(source, lens, self.inputs.newest, &mut echo, send);
        // A skipped snapshot leaves the echo for the next.
        self.arrival = self.arrival.filter(|_| echo.is_some());
    }
}

#[cfg(feature = "lag-compensation")]
pub(super) use rewound::Rewound;

#[cfg(feature = "lag-compensation")]
mod rewound {
    use crate::hits::{Perspective, Target, rewind::ShapeHistory};
    use crate::{HitShape, PlayerId, Ray};
    use std::collections::BTreeMap;

    /// Each person's view, from the input that is being simulated. Bots see the present.
    pub struct Rewound<'a> {
        pub shapes: &'a ShapeHistory,
        pub(in crate::server) seats: &'a BTreeMap<PlayerId, super::Seat>,
    }

    impl Perspective for Rewound<'_> {
        fn as_seen(&mut self, shooter: PlayerId, target: Target, _: Ray) -> Option<HitShape> {
            let Some(seat) = self.seats.get(&shooter) else { return Some(target.shape) };
            let was_sent = |tick| seat.replica.knowledge.was_sent(target.id, tick);
            self.shapes.as_seen(target.id, &seat.inputs.current.sight, was_sent)
        }
    }
}

//! One client's calls, from their arrival to their tick.

use crate::rate_limit::Bucket;
use crate::rpc::{Call, RELAYED_BYTES, RpcInfo};
use crate::{Tick, TickRate};
use std::time::Duration;

#[derive(Default)]
pub(super) struct CallInbox {
    relayed_bytes: Option<Bucket>,
    /// One for each type of call.
    buckets: Vec<Bucket>,
    /// Bounded by the rate limits, since none waits long.
    waiting: Vec<(Tick, Call)>,
    pub dropped: u64,
}

impl CallInbox {
    pub fn new(is_relayed: bool) -> Self {
        Self { relayed_bytes: is_relayed.then(Bucket::default), ..Self::default() }
    }

    /// Drops a call that is undeclared, came the wrong way, or exceeds its limit. A spectator's is signed
    /// only afterwards, so that it is charged as its client charged it.
    pub fn receive(
        &mut self,
        (call, signer): (Call, Option<&str>),
        reliable: bool,
        after: Tick,
        declared: &[RpcInfo],
        (now, tick, rate): (Duration, Tick, TickRate),
    ) {
        self.buckets.resize(declared.len(), Bucket::default());
        let kind = usize::from(call.kind);
        let limit = declared.get(kind).filter(|info| info.reliable == reliable).and_then(|info| info.limit);
        let mut fits = || {
            self.relayed_bytes
                .as_mut()
                .is_none_or(|it| it.admit(call.payload.len(), RELAYED_BYTES.lenient(), now))
        };
        if !limit.is_some_and(|limit| self.buckets[kind].admit(1, limit.lenient(), now) && fits()) {
            self.dropped += 1;
            return;
        }
        let call = match signer {
            Some(name) => call.signed_by(name),
            None => call,
        };
        // Calls keep their order, so one never applies before an earlier one.
        let earliest = self.waiting.last().map_or(Tick(0), |(after, _)| *after);
        self.waiting.push((after.clamp(earliest, earliest.max(tick + 2 * rate.hz())), call));
    }

    /// The calls for the tick after `simulated`.
    pub fn due(&mut self, simulated: Tick) -> impl Iterator<Item = Call> {
        let count = self.waiting.partition_point(|(after, _)| *after <= simulated);
        self.waiting.drain(..count).map(|(_, call)| call)
    }
}

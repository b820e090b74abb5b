//! One client's RPCs, from their arrival to their tick.

use crate::primitives::rate_limit::TokenBucket;
use crate::rpc::{EncodedRpc, RELAYED_BYTES, RpcInfo};
use crate::{Tick, TickRate};
use std::time::Duration;

#[derive(Default)]
pub(in crate::server) struct RpcInbox {
    /// Set by a netcode that forwards every RPC to all clients, to limit the bytes.
    pub byte_bucket: Option<TokenBucket>,
    /// One for each type of RPC.
    buckets: Vec<TokenBucket>,
    /// The rate limits bound it, since no RPC waits long.
    waiting: Vec<(Tick, EncodedRpc)>,
}

impl RpcInbox {
    /// Whether an RPC is within its type's limit and the limit on bytes.
    pub fn check_limits(&mut self, rpc: &EncodedRpc, info: &RpcInfo, now: Duration) -> bool {
        let (kind, bytes) = (usize::from(rpc.kind), rpc.payload.len());
        self.buckets.resize(self.buckets.len().max(kind + 1), TokenBucket::default());
        self.buckets[kind].take(1, info.limit.lenient(), now).is_ok()
            && self
                .byte_bucket
                .as_mut()
                .filter(|_| !info.is_for_host)
                .is_none_or(|it| it.take(bytes, RELAYED_BYTES.lenient(), now).is_ok())
    }

    /// Holds an RPC until the tick `after` has been simulated, for at most 2 s. It never overtakes an earlier one.
    pub fn push(&mut self, rpc: EncodedRpc, after: Tick, now: Tick, rate: TickRate) {
        let earliest = self.waiting.last().map_or(Tick(0), |(after, _)| *after);
        self.waiting.push((after.clamp(earliest, earliest.max(now + 2 * rate.hz())), rpc));
    }

    /// The RPCs for the tick after `simulated`.
    pub fn take_due(&mut self, simulated: Tick) -> impl Iterator<Item = EncodedRpc> {
        let count = self.waiting.partition_point(|(after, _)| *after <= simulated);
        self.waiting.drain(..count).map(|(_, rpc)| rpc)
    }
}

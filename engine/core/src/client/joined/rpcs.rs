//! A client's control channel: RPCs in both directions, and shot traces.

use crate::hits::trace::ShotTrace;
use crate::primitives::rate_limit::TokenBucket;
use crate::rpc::{EncodedRpc, RELAYED_BYTES};
use crate::wire::control::{ControlChannel, ControlMessage};
use crate::{HitShape, Packet, RpcError, Scene, Schema, Tick, TickRate};
use std::collections::VecDeque;
use std::time::Duration;

/// Bounds what a server can make a client store between two frames.
const MAX_PENDING_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct ControlState {
    pub channel: ControlChannel,
    buckets: Vec<TokenBucket>,
    relayed_bytes: Option<TokenBucket>,
    pending: Vec<EncodedRpc>,
    pending_bytes: usize,
    /// Newest first. Several await the server's report when shots are less than a round trip apart.
    shots: VecDeque<ShotTrace>,
}

impl ControlState {
    pub fn new(is_relayed: bool) -> Self {
        Self { relayed_bytes: is_relayed.then(TokenBucket::default), ..Self::default() }
    }

    /// The server keeps a client's rate limits across a reconnection, so the client must too.
    pub fn carry_rate_limits_from(&mut self, before: &Self) {
        self.buckets.clone_from(&before.buckets);
        self.relayed_bytes = self.relayed_bytes.map(|fresh| before.relayed_bytes.unwrap_or(fresh));
    }

    /// The server holds the RPC until it has simulated the tick `after`.
    pub fn send(
        &mut self,
        rpc: EncodedRpc,
        after: Tick,
        schema: &Schema,
        now: Duration,
    ) -> Result<Packet, RpcError> {
        self.buckets.resize(schema.server_rpcs.len(), TokenBucket::default());
        let (info, bucket) =
            (&schema.server_rpcs[usize::from(rpc.kind)], &mut self.buckets[usize::from(rpc.kind)]);
        // A refused RPC is charged to neither bucket.
        let (mut calls, mut bytes) = (*bucket, self.relayed_bytes);
        if calls.take(1, info.limit, now).is_err()
            || bytes
                .as_mut()
                .filter(|_| !info.is_for_host)
                .is_some_and(|it| it.take(rpc.payload.len(), RELAYED_BYTES, now).is_err())
        {
            return Err(RpcError::TooFast);
        }
        (*bucket, self.relayed_bytes) = (calls, bytes);
        Ok(self.channel.pack(&ControlMessage::Rpc { rpc, after }, info.reliable))
    }

    pub fn receive(&mut self, message: ControlMessage, schema: &Schema) -> Result<(), &'static str> {
        match message {
            ControlMessage::Rpc { rpc, .. } => {
                let size = size_of::<EncodedRpc>() + rpc.payload.len();
                if usize::from(rpc.kind) >= schema.client_rpcs.len() {
                    return Err("the server made a call that this game does not have");
                } else if self.pending_bytes + size > MAX_PENDING_BYTES {
                    return Err("over 4 MB of the server's calls piled up while no frame was drawn");
                }
                self.pending_bytes += size;
                self.pending.push(rpc);
            }
            ControlMessage::TestedShapes { tick, shapes } => {
                if let Some(shot) = self.shots.iter_mut().find(|shot| shot.tick == tick) {
                    let tested = shapes.into_iter().find(|(object, _)| *object == shot.object);
                    shot.tested = tested.map(|(_, numbers)| HitShape::from_numbers(numbers));
                }
            }
            _ => return Err("the server sent a message out of place"),
        }
        Ok(())
    }

    pub fn note_shot(&mut self, shot: ShotTrace, rate: TickRate) {
        self.shots.retain(|earlier| shot.tick.since(earlier.tick) < rate.hz());
        self.shots.push_front(shot);
    }

    pub fn last_shot(&self) -> Option<ShotTrace> {
        self.shots.iter().find(|shot| shot.tested.is_some()).or(self.shots.front()).copied()
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn show(&mut self, scene: &mut Scene) {
        scene.changes.rpcs.append(&mut self.pending);
        self.pending_bytes = 0;
    }
}

//! A client's calls, both ways, and its shot traces.

use crate::hits::trace::ShotTrace;
use crate::rate_limit::Bucket;
use crate::rpc::{Call, RELAYED_BYTES};
use crate::wire::aside::{Aside, AsideChannel};
use crate::{HitShape, Packet, RpcError, Scene, Schema, Tick, TickRate};
use std::collections::VecDeque;
use std::time::Duration;

/// Bounds what a server can make a client store between two frames.
const MAX_UNSHOWN_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Asides {
    pub channel: AsideChannel,
    buckets: Vec<Bucket>,
    relayed_bytes: Option<Bucket>,
    unshown: Vec<Call>,
    unshown_bytes: usize,
    /// Newest first. Several wait for the server's side when shots come faster than the round trip.
    shots: VecDeque<ShotTrace>,
}

impl Asides {
    pub fn new(is_relayed: bool) -> Self {
        Self { relayed_bytes: is_relayed.then(Bucket::default), ..Self::default() }
    }

    /// The server keeps a returning client's allowances.
    pub fn carry_allowances_from(&mut self, before: &Self) {
        self.buckets.clone_from(&before.buckets);
        self.relayed_bytes = self.relayed_bytes.map(|fresh| before.relayed_bytes.unwrap_or(fresh));
    }

    /// The server holds the call until it has simulated `after`.
    pub fn send(
        &mut self,
        call: Call,
        after: Tick,
        schema: &Schema,
        now: Duration,
    ) -> Result<Packet, RpcError> {
        self.buckets.resize(schema.server_rpcs.len(), Bucket::default());
        let (info, bucket) =
            (&schema.server_rpcs[usize::from(call.kind)], &mut self.buckets[usize::from(call.kind)]);
        // A refused call is charged to neither.
        let (mut calls, mut bytes) = (*bucket, self.relayed_bytes);
        if info.limit.is_some_and(|limit| !calls.admit(1, limit, now))
            || bytes.as_mut().is_some_and(|it| !it.admit(call.payload.len(), RELAYED_BYTES, now))
        {
            return Err(RpcError::TooFast);
        }
        (*bucket, self.relayed_bytes) = (calls, bytes);
        Ok(self.channel.pack(&Aside::Call { call, after }, info.reliable))
    }

    pub fn receive(&mut self, aside: Aside, schema: &Schema) -> Result<(), &'static str> {
        match aside {
            Aside::Call { call, .. } => {
                let size = size_of::<Call>() + call.payload.len();
                if usize::from(call.kind) >= schema.client_rpcs.len() {
                    return Err("the server made a call that this game does not have");
                } else if self.unshown_bytes + size > MAX_UNSHOWN_BYTES {
                    return Err("over 4 MB of the server's calls piled up while no frame was drawn");
                }
                self.unshown_bytes += size;
                self.unshown.push(call);
            }
            Aside::Tested { tick, shapes } => {
                if let Some(shot) = self.shots.iter_mut().find(|shot| shot.tick == tick) {
                    let tested = shapes.into_iter().find(|(object, _)| *object == shot.object);
                    shot.tested = tested.map(|(_, numbers)| HitShape::from_numbers(numbers));
                }
            }
            _ => {
                return Err("the server sent a message out of place");
            }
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

    pub fn has_unshown(&self) -> bool {
        !self.unshown.is_empty()
    }

    pub fn show(&mut self, scene: &mut Scene) {
        scene.news.calls.append(&mut self.unshown);
        self.unshown_bytes = 0;
    }
}

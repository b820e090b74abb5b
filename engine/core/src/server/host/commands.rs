//! Commands from other threads.

use crate::rpc::EncodedRpc;
use crate::simulation::game::Command;
use crate::{Rpc, RpcError, Schema};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};

const MAX_WAITING: usize = 1024;

/// Sends [commands](crate::Schedule::on_command) into a running match, from any thread.
#[derive(Clone)]
pub struct CommandSender {
    schema: Arc<Schema>,
    queue: SyncSender<EncodedRpc>,
}

impl CommandSender {
    /// Queues `command` for the next tick, and never waits. Commands apply once each, in order, at most 64 in a tick.
    /// In a room that sleeps because it is empty, they wait for a newcomer or for the shutdown.
    ///
    /// # Errors
    /// If it is too large, 1,024 are waiting, or the server has shut down.
    ///
    /// # Panics
    /// If [`Schedule::on_command`](crate::Schedule::on_command) does not declare `C`.
    pub fn send<C: Rpc>(&self, command: &C) -> Result<(), RpcError> {
        let encoded = EncodedRpc::command(&self.schema.server_rpcs, command)?;
        self.queue.try_send(encoded).map_err(|error| match error {
            TrySendError::Full(_) => RpcError::TooFast,
            TrySendError::Disconnected(_) => RpcError::NotConnected,
        })
    }
}

pub(in crate::server) struct CommandQueue {
    pub sender: CommandSender,
    waiting: Receiver<EncodedRpc>,
}

impl CommandQueue {
    /// It keeps a turn within what a client buffers.
    pub const MAX_PER_TICK: usize = 64;

    pub fn new(schema: Arc<Schema>) -> Self {
        let (queue, waiting) = mpsc::sync_channel(MAX_WAITING);
        Self { sender: CommandSender { schema, queue }, waiting }
    }

    pub fn take(&self) -> impl Iterator<Item = Command> {
        self.waiting.try_iter().take(MAX_WAITING).map(Command::of_host)
    }
}

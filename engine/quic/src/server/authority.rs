//! The task that owns the engine's server. It never waits for a client.

use super::guest::{Receiver, Sender};
use cinderkeep_engine::{ConnectionId, Game, Packet, Server, ServerEvent};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};

pub(super) enum Arrival {
    Connected {
        sender: Sender,
        reply: oneshot::Sender<ConnectionId>,
    },
    /// Every connection's last packet is a close, whichever end closed it.
    Packet {
        connection: ConnectionId,
        at: Instant,
        packet: Packet,
    },
}

/// Passes what one client sends to the match.
pub(super) async fn attend(sender: Sender, mut receiver: Receiver, arrivals: mpsc::Sender<Arrival>) {
    let (reply, named) = oneshot::channel();
    // If the match has stopped, the connection is held until the endpoint closes it with the reason.
    let _ = arrivals.send(Arrival::Connected { sender, reply }).await;
    let connection = named.await.ok();
    loop {
        let packet = receiver.receive().await;
        let last = packet.is_last();
        if let Some(connection) = connection {
            let _ = arrivals.send(Arrival::Packet { connection, at: Instant::now(), packet }).await;
        }
        if last {
            return;
        }
    }
}

/// Runs the match until `stop` gives a reason, and returns that.
pub(super) async fn run<G: Game>(
    mut server: Server<G>,
    mut arrivals: mpsc::Receiver<Arrival>,
    mut stop: oneshot::Receiver<String>,
) -> String {
    server.issue_tickets(crate::wire::ticket_secret());
    let mut authority =
        Authority { server, peers: HashMap::new(), origin: Instant::now(), now: Duration::ZERO };
    authority.advance();
    loop {
        let deadline = authority.origin + authority.server.deadline();
        tokio::select! {
            biased;
            reason = &mut stop => {
                let reason = reason.unwrap_or_default();
                authority.server.shut_down(&reason);
                authority.flush();
                return reason;
            }
            () = tokio::time::sleep_until(deadline.into()) => {
                // Inputs that have reached the socket belong to this tick.
                tokio::task::yield_now().await;
                for _ in 0..arrivals.len() {
                    let Ok(arrival) = arrivals.try_recv() else { break };
                    authority.take(arrival);
                }
                authority.advance();
            }
            Some(arrival) = arrivals.recv() => authority.take(arrival),
        }
    }
}

struct Authority<G: Game> {
    server: Server<G>,
    peers: HashMap<ConnectionId, Sender>,
    origin: Instant,
    now: Duration,
}

impl<G: Game> Authority<G> {
    /// The engine's time, which never runs back, even for a packet that waited across a tick.
    fn time(&mut self, at: Instant) -> Duration {
        self.now = self.now.max(at.saturating_duration_since(self.origin));
        self.now
    }

    fn advance(&mut self) {
        let now = self.time(Instant::now());
        self.server.advance(now);
        self.flush();
    }

    fn take(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Connected { sender, reply } => {
                let connection = self.server.connect(self.now);
                self.peers.insert(connection, sender);
                let _ = reply.send(connection);
                self.flush();
            }
            Arrival::Packet { connection, at, packet } => {
                let (now, last) = (self.time(at), packet.is_last());
                self.server.handle(now, connection, packet);
                self.flush();
                if last {
                    self.peers.remove(&connection);
                }
            }
        }
    }

    fn flush(&mut self) {
        while let Some((connection, packet)) = self.server.poll_transmit() {
            if let Some(peer) = self.peers.get(&connection) {
                peer.send(packet);
            }
        }
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Refused { connection, .. } | ServerEvent::Downloading { connection, .. } =
                &event
            {
                self.peers.get(connection).inspect(|peer| peer.note(&event));
            }
            self.log(event);
        }
    }

    /// Names and reasons come from players, so they are quoted and escaped.
    fn log(&self, event: ServerEvent) {
        let address =
            |connection| self.peers.get(&connection).map(|it| tracing::field::display(it.address()));
        match event {
            ServerEvent::Joined { connection, player, name } => {
                tracing::info!(%player, ?name, address = address(connection), "joined");
            }
            ServerEvent::Spectating { connection, player, name } => {
                tracing::info!(%player, ?name, address = address(connection), "spectating");
            }
            ServerEvent::Downloading { connection, player, bytes } => {
                tracing::info!(%player, bytes, address = address(connection), "downloading");
            }
            ServerEvent::Left { connection, player, reason } => {
                tracing::info!(%player, ?reason, address = address(connection), "left");
            }
            ServerEvent::Dropped { connection, player, reason } => {
                tracing::info!(%player, ?reason, address = address(connection), "dropped, and may reconnect");
            }
            ServerEvent::Returned { connection, player } => {
                tracing::info!(%player, address = address(connection), "reconnected");
            }
            ServerEvent::Desynced { connection, player, report } => {
                tracing::warn!(%player, ?report, address = address(connection), "a client diverged, and is repaired");
            }
            _ => {}
        }
    }
}

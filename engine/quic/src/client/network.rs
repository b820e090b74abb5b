//! The client's network thread.

use super::channel::{self, Receiver, Sender};
use super::dial::{DialError, dial};
use super::{ConnectOptions, inbox::Inbox, line::Findings, pulse};
use crate::wire::{self, greeting, settings::LINGER, sleep_until};
use cinderkeep_engine::internal::Link;
use cinderkeep_engine::{LinkProfile, Packet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};

/// How long a leaving client stays for its goodbye to go out. If that is lost, the server times out.
const GOODBYE_TIMEOUT: Duration = Duration::from_millis(50);

/// How long it waits before that for its last messages to arrive. The frames wait as long.
const LAST_MESSAGES_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Network {
    pub options: ConnectOptions,
    pub origin: Instant,
    pub inbox: Inbox,
    pub findings: Arc<Findings>,
    pub outgoing: mpsc::Receiver<Packet>,
    pub last_message_at: Option<Instant>,
}

impl Network {
    /// Runs until the connection ends, which the inbox is told, or `hang_up` gives a reason. If that
    /// is dropped instead, nothing more is sent.
    pub fn run(mut self, hang_up: oneshot::Receiver<String>) {
        match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                runtime.block_on(self.connect_and_carry(hang_up));
                // A name lookup cannot be cancelled, and must not hold up the frames' thread.
                runtime.shutdown_background();
            }
            Err(error) => self.report(Packet::Lost(format!("cannot start the network: {error}"))),
        }
    }

    fn report(&self, last: Packet) {
        let _ = self.inbox.push(self.origin.elapsed(), last);
    }

    pub async fn connect_and_carry(&mut self, mut hang_up: oneshot::Receiver<String>) {
        let dialled = tokio::select! {
            _ = &mut hang_up => return,
            dialled = dial(&self.options.address, &self.options.trust) => match dialled {
                Ok(dialled) => dialled,
                Err(error) => return self.report(self.explain(error)),
            },
        };
        let (findings, connection) = (self.findings.clone(), &dialled.connection);
        findings.shown.get_or_init(|| dialled.shown);
        let (sender, receiver) = tokio::select! {
            biased;
            stream = connection.open_bi() => match stream {
                Ok(stream) => channel::open(connection.clone(), stream),
                Err(error) => return self.report(channel::last_packet(&error)),
            },
            _ = &mut hang_up => return,
        };
        let mut up = Way::new(self.options.link, self.options.seed);
        let last = tokio::select! {
            reason = hang_up => match reason {
                Ok(reason) => {
                    self.send_last_messages(sender, up).await;
                    Packet::Close(reason)
                }
                Err(_) => return,
            },
            last = self.carry(&sender, receiver, &mut up) => last,
            never = pulse::watch(&dialled, &findings.is_silent) => never,
        };
        if let Packet::Close(reason) = &last {
            wire::close(connection, reason);
        }
        let is_goodbye = matches!(last, Packet::Close(_));
        self.report(last);
        if is_goodbye {
            let _ = tokio::time::timeout(GOODBYE_TIMEOUT, dialled.endpoint.wait_idle()).await;
        }
    }

    /// What a player said just before leaving still counts, and a close would discard it.
    async fn send_last_messages(&mut self, sender: Sender, mut up: Way) {
        let on_the_link = std::iter::from_fn(|| up.receive(Duration::MAX)).map(|(_, packet)| packet);
        let queued = std::iter::from_fn(|| self.outgoing.try_recv().ok());
        let mut may_be_unacknowledged = self.last_message_at.is_some_and(|at| at.elapsed() < LINGER);
        for message in on_the_link.chain(queued).filter(|it| matches!(it, Packet::Message(_))) {
            sender.send(message);
            may_be_unacknowledged = true;
        }
        // Someone who gives up joining has said nothing that matters.
        if may_be_unacknowledged && self.findings.room.get().is_some() {
            let _ = tokio::time::timeout(LAST_MESSAGES_TIMEOUT, sender.finish()).await;
        }
    }

    /// Only another certificate rules out that a later attempt succeeds.
    fn explain(&self, error: DialError) -> Packet {
        let reason = error.to_string();
        match error {
            DialError::Changed(changed) => {
                self.findings.changed.get_or_init(|| *changed);
                Packet::Close(reason)
            }
            DialError::Unexpected { .. } => Packet::Close(reason),
            _ => Packet::Lost(reason),
        }
    }

    /// Moves packets both ways, and returns the last.
    async fn carry(&mut self, sender: &Sender, mut receiver: Receiver, up: &mut Way) -> Packet {
        let mut down = Way::new(self.options.link, !self.options.seed);
        let mut open = true;
        sender.send(Packet::Message(greeting::encode(&self.options.destination)));
        loop {
            let due = up.next_arrival().into_iter().chain(down.next_arrival()).min();
            tokio::select! {
                packet = receiver.receive(), if open => {
                    open = !packet.is_last();
                    down.send(self.origin.elapsed(), packet);
                }
                Some(packet) = self.outgoing.recv() => up.send(self.origin.elapsed(), packet),
                () = sleep_until(due.map(|due| self.origin + due)) => {}
            }
            let now = self.origin.elapsed();
            while let Some((_, packet)) = up.receive(now) {
                if let Packet::Message(_) = packet {
                    self.last_message_at = Some(Instant::now());
                }
                sender.send(packet);
            }
            while let Some((arrived_at, packet)) = down.receive(now) {
                if packet.is_last() {
                    return packet;
                }
                if let (Packet::Message(message), None) = (&packet, self.findings.room.get())
                    && let Some(room) = greeting::room_named(message)
                {
                    let _ = self.findings.room.set(room);
                } else if self.inbox.push(arrived_at, packet).is_err() {
                    return Packet::Close("the game fell too far behind the server's messages".into());
                }
            }
        }
    }
}

/// One direction, with or without a simulated bad link.
enum Way {
    /// Holds a packet only from `send` to the `receive` that follows it.
    Direct(Option<(Duration, Packet)>),
    Simulated(Box<Link>),
}

impl Way {
    fn new(profile: Option<LinkProfile>, seed: u64) -> Self {
        profile.map_or(Self::Direct(None), |profile| Self::Simulated(Box::new(Link::new(profile, seed))))
    }

    fn send(&mut self, now: Duration, packet: Packet) {
        match self {
            Self::Direct(held) => *held = Some((now, packet)),
            Self::Simulated(link) => link.send(now, packet),
        }
    }

    fn next_arrival(&self) -> Option<Duration> {
        match self {
            Self::Direct(_) => None,
            Self::Simulated(link) => link.next_arrival(),
        }
    }

    fn receive(&mut self, now: Duration) -> Option<(Duration, Packet)> {
        match self {
            Self::Direct(held) => held.take(),
            Self::Simulated(link) => link.receive(now),
        }
    }
}

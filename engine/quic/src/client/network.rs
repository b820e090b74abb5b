//! The client's network thread.

use super::channel::{self, PacketReceiver, PacketSender};
use super::{ConnectOptions, inbox::Inbox};
use crate::dial::{DialError, Dialled, dial, socket};
use crate::wire::{Purpose, settings::LINGER};
use crate::{ChangedCertificate, Fingerprint, clock};
use cinderkeep_directory::{FoundHost, RendezvousError};
use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{LinkProfile, Packet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot};

/// How long a leaving client stays for its close to go out. If that is lost, the server times out.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(50);
/// How long it waits before that for its last messages to arrive. The frames wait as long.
const LAST_MESSAGES_TIMEOUT: Duration = Duration::from_secs(1);

/// What the network's thread and the frames' thread share.
pub(super) struct ClientShared {
    pub options: ConnectOptions,
    /// Where a link led for the connection that this one replaces, and where it has led now.
    pub found_before: Option<FoundHost>,
    pub found: OnceLock<FoundHost>,
    pub inbox: Inbox,
    pub fingerprint: OnceLock<Fingerprint>,
    pub changed_certificate: OnceLock<ChangedCertificate>,
    /// For its statistics.
    pub connection: OnceLock<quinn::Connection>,
    pub rebind: Notify,
}

impl ClientShared {
    pub fn new(options: ConnectOptions, found_before: Option<FoundHost>) -> Self {
        let (found, inbox, fingerprint, changed_certificate, connection, rebind) = Default::default();
        Self { options, found_before, found, inbox, fingerprint, changed_certificate, connection, rebind }
    }
}

pub(super) struct ClientNetwork {
    shared: Arc<ClientShared>,
    outgoing: mpsc::Receiver<Packet>,
    uplink: OptionalLink,
    last_message_sent_at: Option<Duration>,
    has_received_message: bool,
}

impl ClientNetwork {
    pub fn new(shared: Arc<ClientShared>, outgoing: mpsc::Receiver<Packet>) -> Self {
        let uplink = OptionalLink::new(shared.options.link, shared.options.seed);
        Self { shared, outgoing, uplink, last_message_sent_at: None, has_received_message: false }
    }

    /// As [`Self::run`], in a runtime of its own.
    pub fn block_on(self, close: oneshot::Receiver<String>) {
        match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                runtime.block_on(self.run(close));
                // A name lookup cannot be cancelled, and must not hold up the frames' thread.
                runtime.shutdown_background();
            }
            Err(error) => self.report(Packet::Lost(format!("cannot start the network: {error}"))),
        }
    }

    /// Runs until the connection ends, which the inbox is told, or until `close` gives a reason. If `close` is
    /// dropped instead, nothing more is sent.
    pub async fn run(mut self, mut close: oneshot::Receiver<String>) {
        let shared = self.shared.clone();
        let dialled = tokio::select! {
            _ = &mut close => return,
            dialled = dial(Purpose::Play, &shared.options.address, &shared.options.trust, shared.found_before) => match dialled {
                Ok(dialled) => dialled,
                Err(error) => return self.report(self.explain(error)),
            },
        };
        let connection = &dialled.connection;
        shared.fingerprint.get_or_init(|| dialled.fingerprint);
        if let Some(found) = dialled.found {
            tracing::info!(path = found.path.name(), "found the host");
            shared.found.get_or_init(|| found);
        }
        let (sender, receiver) = tokio::select! {
            biased;
            stream = connection.open_bi() => match stream {
                Ok(stream) => channel::open(connection.clone(), stream),
                Err(error) => return self.report(channel::last_packet(&error)),
            },
            _ = &mut close => return,
        };
        shared.connection.get_or_init(|| connection.clone());
        let last = tokio::select! {
            reason = close => match reason {
                Ok(reason) => {
                    self.send_last_messages(sender).await;
                    Packet::Close(reason)
                }
                Err(_) => return,
            },
            last = self.exchange_packets(&dialled, &sender, receiver) => last,
        };
        self.report(last.clone());
        if let Packet::Close(reason) = last {
            dialled.close(&reason, CLOSE_TIMEOUT).await;
        }
    }

    fn report(&self, last: Packet) {
        let _ = self.shared.inbox.push(clock::now(), last);
    }

    /// What a player said just before leaving still counts, and a close would discard it.
    async fn send_last_messages(&mut self, sender: PacketSender) {
        let on_the_link = std::iter::from_fn(|| self.uplink.receive(Duration::MAX)).map(|(_, packet)| packet);
        let queued = std::iter::from_fn(|| self.outgoing.try_recv().ok());
        let mut may_be_unacknowledged =
            self.last_message_sent_at.is_some_and(|at| clock::now() < at + LINGER);
        for message in on_the_link.chain(queued).filter(|it| matches!(it, Packet::Message(_))) {
            sender.send(message);
            may_be_unacknowledged = true;
        }
        // Someone who gives up before the server has answered has said nothing that matters.
        if may_be_unacknowledged && self.has_received_message {
            let _ = tokio::time::timeout(LAST_MESSAGES_TIMEOUT, sender.finish()).await;
        }
    }

    /// A wrong certificate is final. After any other failure a later attempt may succeed.
    fn explain(&self, error: DialError) -> Packet {
        let reason = error.to_string();
        match error {
            DialError::Changed(changed) => {
                self.shared.changed_certificate.get_or_init(|| *changed);
                Packet::Close(reason)
            }
            DialError::Unexpected { .. }
            | DialError::Impostor { .. }
            | DialError::Directory(_, RendezvousError::WrongHost) => Packet::Close(reason),
            _ => Packet::Lost(reason),
        }
    }

    /// Moves packets both ways, and returns the last.
    async fn exchange_packets(
        &mut self,
        dialled: &Dialled,
        sender: &PacketSender,
        mut receiver: PacketReceiver,
    ) -> Packet {
        let mut downlink = OptionalLink::new(self.shared.options.link, !self.shared.options.seed);
        let mut is_open = true;
        loop {
            let next_arrival = self.uplink.next_arrival().into_iter().chain(downlink.next_arrival()).min();
            tokio::select! {
                packet = receiver.receive(), if is_open => {
                    is_open = !packet.is_last();
                    downlink.send(clock::now(), packet);
                }
                Some(packet) = self.outgoing.recv() => self.uplink.send(clock::now(), packet),
                // A new socket would lose the punched hole, or the relay's route.
                () = self.shared.rebind.notified(), if dialled.found.is_none() => {
                    // If this fails, the session layer soon tries a new connection.
                    let socket = socket::toward(dialled.connection.remote_address());
                    let _ = socket.and_then(|it| dialled.endpoint.rebind_abstract(it));
                }
                () = clock::sleep_until(next_arrival) => {}
            }
            let now = clock::now();
            while let Some((_, packet)) = self.uplink.receive(now) {
                if let Packet::Message(_) = packet {
                    self.last_message_sent_at = Some(now);
                }
                sender.send(packet);
            }
            while let Some((arrived_at, packet)) = downlink.receive(now) {
                self.has_received_message |= matches!(packet, Packet::Message(_));
                if packet.is_last() {
                    return packet;
                } else if self.shared.inbox.push(arrived_at, packet).is_err() {
                    return Packet::Close("the game fell too far behind the server's messages".into());
                }
            }
        }
    }
}

/// One direction, with or without a simulated bad link.
enum OptionalLink {
    /// Holds a packet only from `send` to the `receive` that follows it.
    Direct(Option<(Duration, Packet)>),
    Simulated(Box<Link>),
}

impl OptionalLink {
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

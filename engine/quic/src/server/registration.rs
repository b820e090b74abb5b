//! Keeps a server registered with a directory, from its game socket.

use crate::address::{DirectoryUrl, InviteLink};
use crate::network::{Intercepted, Interceptor, Network, Udp};
use crate::{Fingerprint, Identity, clock, random, wire};
use cinderkeep_directory::{
    FourTuple, HostDescription, Listing, Registration, RegistrationState, RelayedClient, SecretKey, is_quic,
};
use cinderkeep_session::ServerStatus;
use parking_lot::Mutex;
use std::{fmt, sync::Arc, time::Duration};
use tokio::sync::watch;

/// How often the directory's name is looked up while it does not answer. It may have moved, or this machine may have
/// been offline.
const RESOLVE_INTERVAL: Duration = Duration::from_secs(5);

/// How to register.
pub struct RegistrationOptions {
    /// Where.
    pub directory: DirectoryUrl,
    /// Whether the server appears in its list.
    pub is_listed: bool,
    /// Tells apart the servers that share an identity. The link changes only with those two, or with the fields above.
    pub instance: String,
    /// The port that the router forwards to the server just now. It must not wait.
    pub mapped_port: Box<dyn Fn() -> Option<u16> + Send + Sync>,
}

impl fmt::Debug for RegistrationOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("RegistrationOptions")
            .field("directory", &self.directory)
            .finish_non_exhaustive()
    }
}

/// A server's link, and whether it works.
#[derive(Clone, Debug)]
pub struct Invitation {
    /// It is known before the directory has answered.
    pub link: InviteLink,
    state: watch::Receiver<RegistrationState>,
}

impl Invitation {
    /// Whether the directory knows the server.
    pub fn is_registered(&self) -> bool {
        *self.state.borrow() == RegistrationState::Registered
    }

    /// Why it does not, once that is known. The server keeps trying.
    pub fn problem(&self) -> Option<String> {
        let cause = match *self.state.borrow() {
            RegistrationState::Registering | RegistrationState::Registered => return None,
            RegistrationState::Refused(refusal) => refusal.to_string(),
            RegistrationState::Unreachable => "does not answer".into(),
            RegistrationState::OtherVersion => "runs another version of the game".into(),
        };
        Some(format!("the directory at {} {cause}", self.link.directory.server()))
    }

    /// Waits until the directory knows the server. It is false if the server stops first.
    pub async fn registered(&mut self) -> bool {
        self.state.wait_for(|it| *it == RegistrationState::Registered).await.is_ok()
    }
}

/// A registration that has yet to start.
#[derive(Debug)]
pub(super) struct Registrant {
    pub key: SecretKey,
    pub invitation: Invitation,
    fingerprint: Fingerprint,
    options: RegistrationOptions,
    state: watch::Sender<RegistrationState>,
}

impl Registrant {
    pub fn new(identity: &Identity, options: RegistrationOptions) -> Self {
        // A key for each directory, so that one cannot work out the code at another. A listed code is public, so it must
        // not lead to a later match that is not listed.
        let listing = if options.is_listed { "listed" } else { "unlisted" };
        let key = SecretKey::derive(
            &identity.secret,
            &format!("{} {} {listing}", options.directory.server(), options.instance),
        );
        let (fingerprint, (state, watched)) = (identity.fingerprint(), watch::channel(Default::default()));
        let link = options.directory.link(key.identity(fingerprint.0).code(), Some(fingerprint));
        Self { key, invitation: Invitation { link, state: watched }, fingerprint, options, state }
    }

    /// Dropping it unregisters, which also cuts off the relayed players.
    pub async fn run(self, network: Network, status: impl Fn() -> Arc<ServerStatus>) {
        let Self { key, invitation, fingerprint, options, state } = self;
        let registration = Mutex::new(Registration::new(key, fingerprint.0, random::id()));
        let shared = Arc::new(SharedRegistration { registration, udp: network.udp(), state });
        network.set_interceptor(shared.clone());
        let _unregisters = UnregisterOnDrop(&shared);
        let heartbeats = async {
            loop {
                let status = status();
                let description = HostDescription {
                    addresses: wire::own_addresses(shared.udp.local),
                    mapped_port: (options.mapped_port)(),
                    is_listed: options.is_listed && !status.draining,
                    listing: Listing::of(&status),
                };
                let next_at = shared.with(|registration, mut send| {
                    registration.describe(description);
                    registration.poll(clock::now(), &mut send)
                });
                clock::sleep_until(Some(next_at)).await;
            }
        };
        tokio::select! {
            biased;
            // First, so that the server is described before anything is sent.
            never = heartbeats => never,
            never = shared.resolve(&options.directory) => never,
            never = log_changes(invitation) => never,
        }
    }
}

async fn log_changes(mut invitation: Invitation) -> ! {
    while invitation.state.changed().await.is_ok() {
        match invitation.problem() {
            Some(problem) => tracing::warn!("{problem}, so the link does not work; trying again"),
            None => tracing::info!(directory = %invitation.link.directory, "registered"),
        }
    }
    std::future::pending().await
}

struct SharedRegistration {
    registration: Mutex<Registration>,
    udp: Arc<Udp>,
    state: watch::Sender<RegistrationState>,
}

impl SharedRegistration {
    fn with<T>(&self, work: impl FnOnce(&mut Registration, &dyn Fn(FourTuple, &[u8])) -> T) -> T {
        let mut registration = self.registration.lock();
        let before = registration.state();
        let result = work(&mut registration, &|to, datagram| self.udp.send(to, datagram));
        if registration.state() != before {
            self.state.send_replace(registration.state());
        }
        result
    }

    async fn resolve(&self, directory: &DirectoryUrl) -> ! {
        let mut last_problem = String::new();
        loop {
            let problem = match directory.resolve().await {
                Ok(mut addresses) => {
                    addresses.retain(|it| it.is_ipv4() || self.udp.local.is_ipv6());
                    let is_empty = addresses.is_empty();
                    self.with(|registration, mut send| registration.set_directories(addresses, &mut send));
                    is_empty.then(|| "it has only IPv6, and the server listens on IPv4".into())
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(problem) = problem.filter(|it| *it != last_problem) {
                tracing::warn!("cannot find the directory at {}: {problem}", directory.server());
                last_problem = problem;
            }
            tokio::time::sleep(RESOLVE_INTERVAL).await;
            let _ = self.state.subscribe().wait_for(|it| *it == RegistrationState::Unreachable).await;
        }
    }
}

impl Interceptor for SharedRegistration {
    fn receive<'a>(&self, from: FourTuple, datagram: &'a [u8], now: Duration) -> Intercepted<'a> {
        if is_quic(datagram) {
            return Intercepted::Everything;
        }
        let relayed = self.with(|registration, mut send| registration.handle(from, datagram, now, &mut send));
        relayed.map_or(Intercepted::Nothing, |(client, packet)| Intercepted::Relayed(client, packet))
    }

    fn relay(&self, client: RelayedClient, packet: &[u8]) {
        self.with(|registration, mut send| registration.relay(client, packet, &mut send));
    }
}

struct UnregisterOnDrop<'a>(&'a SharedRegistration);

impl Drop for UnregisterOnDrop<'_> {
    fn drop(&mut self) {
        self.0.with(|registration, mut send| registration.unregister(&mut send));
    }
}

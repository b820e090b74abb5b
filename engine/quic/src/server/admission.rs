//! From a stranger's first packet to a game connection, an answered request or a refusal.

use super::allowance::{Allowance, Rate};
use super::gate::Gate;
use super::guest::{Place, Receiver, Sender};
use super::network::{Connection, Network};
use super::refusals::{Denial, Refusal};
use crate::internal::ServerStatus;
use crate::requests::{admin, query};
use crate::wire::{self, Purpose};
use quinn_proto::{ConnectionError, Incoming};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

/// Handshakes and requests under way. Beyond these the oldest is ended, so that those who stall
/// cannot keep out those who do not.
pub(super) const MAX_NEWCOMERS: usize = 1024;
/// Beyond either of these, a client first proves its address, which costs the server no memory.
const MAX_UNPROVEN: usize = 16;
const UNPROVEN_PER_SECOND: u32 = 50;
/// Words take a handshake. Beyond these, an address that connects too often gets QUIC's bare refusal.
const EXPLANATIONS_PER_SECOND: u32 = 20;
/// QUIC keeps a closed connection for a few round trips.
const MAX_CLOSING: usize = 2048;

/// Gives each game connection to `attend`, in a task of its own.
pub(super) async fn run<F: Future<Output = ()> + Send + 'static>(
    network: &Network,
    gate: Gate,
    status: impl Fn() -> Arc<ServerStatus> + Send + Sync + 'static,
    attend: impl Fn(Sender, Receiver) -> F + Send + Sync + 'static,
) -> ! {
    let (status, attend) = (Arc::new(status), Arc::new(attend));
    let mut door = Door::new(gate);
    loop {
        if let Some((incoming, newcomer)) = door.screen(network.next_incoming().await, network) {
            let accepted = network.accept(incoming);
            let (status, attend) = (status.clone(), attend.clone());
            tokio::spawn(async move {
                // Boxed, so that a player's task does not keep the handshake's memory.
                if let Some((sender, receiver)) = Box::pin(newcomer.receive(accepted, &*status)).await {
                    attend(sender, receiver).await;
                }
            });
        }
        // Lets the players be served.
        tokio::task::yield_now().await;
    }
}

struct Door {
    gate: Gate,
    unproven: Arc<Semaphore>,
    unproven_starts: Allowance,
    explanations: Allowance,
    /// Oldest first. Dropping one ends its newcomer.
    newcomers: VecDeque<oneshot::Sender<()>>,
}

/// What is known of a client's address before its handshake.
enum Proof {
    /// It may be forged, so nothing is charged to it yet.
    Pending { _permit: OwnedSemaphorePermit },
    /// It answered a retry, and this is the verdict on its rate.
    Given(Result<(), Denial>),
}

impl Door {
    fn new(gate: Gate) -> Self {
        let (unproven_starts, explanations, newcomers) = Default::default();
        Self {
            gate,
            unproven: Arc::new(Semaphore::new(MAX_UNPROVEN)),
            unproven_starts,
            explanations,
            newcomers,
        }
    }

    /// Decides whether a handshake is worth its cost.
    fn screen(&mut self, incoming: Incoming, network: &Network) -> Option<(Incoming, Newcomer)> {
        let (now, limits, remote) = (Instant::now(), self.gate.limits(), incoming.remote_address());
        let address = SocketAddr::new(remote.ip().to_canonical(), remote.port());
        let is_crowded =
            network.open_connections() >= limits.connections as usize + MAX_NEWCOMERS + MAX_CLOSING;
        let proof = if incoming.remote_address_validated() {
            let verdict = match is_crowded {
                true => Err(Refusal::Connections.because("the server has too many connections")),
                false => self.gate.ledger().shake_hands(address.ip(), now),
            };
            let rate = Rate::new(EXPLANATIONS_PER_SECOND, 1, 1);
            if let Err(denial) = &verdict
                && (is_crowded || self.explanations.spend(now, rate, 1).is_err())
            {
                self.gate.record(address, denial);
                network.refuse(incoming);
                return None;
            }
            Proof::Given(verdict)
        } else if !is_crowded
            && let Ok(permit) = self.unproven.clone().try_acquire_owned()
            && self.unproven_starts.spend(now, Rate::new(UNPROVEN_PER_SECOND, 1, 1), 1).is_ok()
        {
            Proof::Pending { _permit: permit }
        } else {
            network.retry(incoming);
            return None;
        };

        self.newcomers.retain(|it| !it.is_closed());
        if self.newcomers.len() == MAX_NEWCOMERS {
            self.newcomers.pop_front();
        }
        let (stay, ousted) = oneshot::channel();
        self.newcomers.push_back(stay);
        let deadline = now + Duration::from_secs(limits.handshake_seconds.into());
        Some((incoming, Newcomer { gate: self.gate.clone(), address, proof, deadline, ousted }))
    }
}

struct Newcomer {
    gate: Gate,
    address: SocketAddr,
    proof: Proof,
    deadline: Instant,
    ousted: oneshot::Receiver<()>,
}

enum Admitted {
    Player(Sender, Receiver),
    Administrator(admin::Session),
    Answered,
}

impl Newcomer {
    /// Gives a game connection, and deals with every other kind.
    async fn receive(
        self,
        accepted: Result<Connection, ConnectionError>,
        status: &(impl Fn() -> Arc<ServerStatus> + Sync),
    ) -> Option<(Sender, Receiver)> {
        let Self { gate, address, proof, deadline, ousted } = self;
        let admit = async {
            let connection = accepted.as_ref().map_err(Clone::clone)?;
            let purpose = connection.established().await?;
            match proof {
                Proof::Given(verdict) => verdict?,
                // Only the holder of an address can finish a handshake from it.
                pending => {
                    drop(pending);
                    gate.ledger().shake_hands(address.ip(), Instant::now())?;
                }
            }
            admit(&gate, (connection, purpose), address, deadline, status).await
        };
        let verdict = tokio::select! {
            biased;
            verdict = admit => verdict,
            () = tokio::time::sleep_until(deadline.into()) => Err(Denial::late()),
            _ = ousted => Err(Refusal::Handshake.because("the server is busy; try again later")),
        };
        match verdict {
            Ok(Admitted::Player(sender, receiver)) => return Some((sender, receiver)),
            Ok(Admitted::Administrator(session)) => session.serve().await,
            Ok(Admitted::Answered) => {}
            Err(denial) => {
                gate.record(address, &denial);
                accepted.iter().for_each(|connection| connection.close(&denial.reason));
            }
        }
        None
    }
}

async fn admit(
    gate: &Gate,
    (connection, purpose): (&Connection, Purpose),
    address: SocketAddr,
    deadline: Instant,
    status: &(impl Fn() -> Arc<ServerStatus> + Sync),
) -> Result<Admitted, Denial> {
    match purpose {
        Purpose::Play => {
            gate.check_ban(address.ip())?;
            let place = Place::take(gate, address)?;
            connection.stream_opened().await?;
            let (sender, receiver) = place.open(connection.clone(), deadline);
            Ok(Admitted::Player(sender, receiver))
        }
        Purpose::Query => {
            gate.check_ban(address.ip())?;
            gate.ledger().query(address.ip(), Instant::now())?;
            query::answer(connection, status).await.map(|()| Admitted::Answered)
        }
        Purpose::Administer => {
            admin::Session::open(gate, connection, address).await.map(Admitted::Administrator)
        }
    }
}

impl From<ConnectionError> for Denial {
    fn from(error: ConnectionError) -> Self {
        Refusal::Handshake.because(wire::describe(&error))
    }
}

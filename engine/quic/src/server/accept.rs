//! From a stranger's first packet to a client that wants a room, an answered request or a refusal.

use super::transport::QuicServerTransport;
use crate::clock;
use crate::network::{Connection, Network};
use crate::requests::{AdminChannel, AdminSession, query};
use crate::session_handle::SessionHandle;
use crate::wire::{Purpose, handshake_failed};
use cinderkeep_session::{AcceptDecision, AcceptFilter, ConnectionPermit, Refusal, RefusalKind};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// What a handshake needs of its server.
pub(super) struct Acceptor {
    pub session: SessionHandle,
    pub admin: AdminChannel,
}

/// A connection that has passed the checks for its purpose.
enum CheckedConnection {
    Player(ConnectionPermit),
    Administrator(AdminSession),
    AnsweredQuery,
}

struct Handshake {
    address: SocketAddr,
    deadline: Duration,
    address_check: AddressCheck,
    /// Ends when the handshake is the oldest of too many.
    evicted: oneshot::Receiver<()>,
}

enum AddressCheck {
    /// The address may be forged, so nothing is charged to it yet. The `Arc` counts such handshakes.
    Pending(Arc<()>),
    Done(Result<(), Refusal>),
}

impl Acceptor {
    /// Starts a task for each handshake.
    pub async fn run(self, network: &Network) -> ! {
        let (mut filter, unvalidated) = (AcceptFilter::new(self.session.access.clone()), Arc::new(()));
        let (acceptor, mut under_way) = (Arc::new(self), VecDeque::<oneshot::Sender<()>>::new());
        loop {
            // Lets the players be served during a flood.
            tokio::task::yield_now().await;
            let incoming = network.next_incoming().await;
            let (now, remote) = (clock::now(), incoming.remote_address());
            let address = SocketAddr::new(remote.ip().to_canonical(), remote.port());
            let load = (network.open_connections(), Arc::strong_count(&unvalidated) - 1);
            let address_check = match filter.decide(address, incoming.remote_address_validated(), load, now) {
                AcceptDecision::Unvalidated => AddressCheck::Pending(unvalidated.clone()),
                AcceptDecision::Validated(verdict) => AddressCheck::Done(verdict),
                AcceptDecision::Retry => {
                    network.retry(incoming);
                    continue;
                }
                AcceptDecision::Refuse => {
                    network.refuse(incoming);
                    continue;
                }
            };
            under_way.retain(|it| !it.is_closed());
            if under_way.len() == AcceptFilter::MAX_HANDSHAKES {
                under_way.pop_front();
            }
            let (evicts_on_drop, evicted) = oneshot::channel();
            under_way.push_back(evicts_on_drop);
            let deadline = acceptor.session.handshake_deadline();
            let handshake = Handshake { address, deadline, address_check, evicted };
            match Connection::accept(network, incoming) {
                Ok(connection) => _ = tokio::spawn(acceptor.clone().serve(connection, handshake)),
                Err(error) => acceptor.session.access.record(address, &handshake_failed(error), now),
            }
        }
    }

    async fn serve(self: Arc<Self>, connection: Connection, handshake: Handshake) {
        let Handshake { address, deadline, address_check, evicted } = handshake;
        let verdict = tokio::select! {
            biased;
            verdict = self.check(&connection, address, address_check) => verdict,
            () = clock::sleep_until(Some(deadline)) => Err(Refusal::timed_out()),
            _ = evicted => Err(RefusalKind::Handshake.because("the server is busy; try again later")),
        };
        match verdict {
            Ok(CheckedConnection::Player(permit)) => {
                let transport = QuicServerTransport::new(connection.clone());
                self.session.join(transport, permit, deadline, || connection.readable()).await;
            }
            Ok(CheckedConnection::Administrator(session)) => session.serve().await,
            Ok(CheckedConnection::AnsweredQuery) => {}
            Err(refusal) => {
                self.session.access.record(address, &refusal, clock::now());
                connection.close(&refusal.reason);
            }
        }
    }

    async fn check(
        &self,
        connection: &Connection,
        address: SocketAddr,
        check: AddressCheck,
    ) -> Result<CheckedConnection, Refusal> {
        let purpose = connection.established().await.map_err(handshake_failed)?;
        match check {
            AddressCheck::Done(verdict) => verdict?,
            // Only someone who receives at an address can finish a handshake from it.
            AddressCheck::Pending(counted) => {
                drop(counted);
                self.session.access.check_handshake(address.ip(), clock::now())?;
            }
        }
        match purpose {
            Purpose::Play => {
                let permit = self.session.access.admit(address, clock::now())?;
                connection.stream_opened().await.map_err(handshake_failed)?;
                Ok(CheckedConnection::Player(permit))
            }
            Purpose::WebTransport => {
                // The session comes first, since a page can be told why it is refused only within one.
                connection.accept_webtransport().await?;
                self.session.access.admit(address, clock::now()).map(CheckedConnection::Player)
            }
            Purpose::Query => {
                self.session.access.check_query(address.ip(), clock::now())?;
                query::answer(connection, &*self.session.status)
                    .await
                    .map(|()| CheckedConnection::AnsweredQuery)
            }
            Purpose::Administer => self
                .admin
                .log_in(&self.session.access, connection, address)
                .await
                .map(CheckedConnection::Administrator),
        }
    }
}

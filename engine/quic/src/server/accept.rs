//! From a stranger's first packet to a client that wants a room, an answered request or a refusal.

use super::transport::QuicServerTransport;
use crate::clock;
use crate::network::{Connection, Network, relayed_client};
use crate::requests::{AdminChannel, AdminSession};
use crate::service::{Admitted, Service};
use crate::wire::{self, Purpose, handshake_failed};
use cinderkeep_directory::{Code, SecretKey};
use cinderkeep_session::{AcceptDecision, AcceptFilter, ConnectionPermit, Refusal, RefusalKind};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// What a handshake needs of its server.
pub(crate) struct Acceptor<S> {
    pub service: S,
    pub admin: AdminChannel,
    /// The key that the server has registered with a directory.
    pub invitation_key: Option<SecretKey>,
}

/// A connection that has passed the checks for its purpose.
enum CheckedConnection {
    Player(ConnectionPermit, Option<Code>),
    Administrator(AdminSession),
    Answered,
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

impl<S: Service> Acceptor<S> {
    /// Starts a task for each handshake.
    pub async fn run(self, network: &Network) -> ! {
        let (mut filter, unvalidated) = (AcceptFilter::new(self.service.access().clone()), Arc::new(()));
        let (acceptor, mut under_way) = (Arc::new(self), VecDeque::<oneshot::Sender<()>>::new());
        loop {
            // Lets the players be served during a flood.
            tokio::task::yield_now().await;
            let incoming = network.next_incoming().await;
            let (now, address) = (clock::now(), wire::canonical(incoming.remote_address()));
            let load = (network.open_connections(), Arc::strong_count(&unvalidated) - 1);
            let address_check = match filter.decide(address, incoming.remote_address_validated(), load, now) {
                AcceptDecision::Unvalidated if !S::VALIDATES_EVERY_ADDRESS => {
                    AddressCheck::Pending(unvalidated.clone())
                }
                AcceptDecision::Validated(verdict) => AddressCheck::Done(verdict),
                AcceptDecision::Unvalidated | AcceptDecision::Retry => {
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
            let deadline = clock::now() + acceptor.service.handshake_timeout();
            let handshake = Handshake { address, deadline, address_check, evicted };
            match Connection::accept(network, incoming) {
                Ok(connection) => _ = tokio::spawn(acceptor.clone().serve(connection, handshake)),
                Err(error) => acceptor.service.access().record(address, &handshake_failed(error), now),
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
            Ok(CheckedConnection::Player(permit, code)) => {
                let transport = QuicServerTransport::new(connection.clone(), self.invitation_key.as_ref());
                let readable = move || connection.clone().readable();
                self.service.join(Admitted { transport, readable, permit, deadline, code }).await;
            }
            Ok(CheckedConnection::Administrator(session)) => session.serve().await,
            Ok(CheckedConnection::Answered) => {}
            Err(refusal) => {
                self.service.access().record(address, &refusal, clock::now());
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
                self.service.access().check_handshake(address.ip(), clock::now())?;
            }
        }
        match purpose {
            Purpose::Play => {
                let permit = self.service.access().admit(address, clock::now())?;
                connection.stream_opened().await.map_err(handshake_failed)?;
                Ok(CheckedConnection::Player(permit, None))
            }
            Purpose::WebTransport => {
                // The session comes first, since a page can be told why it is refused only within one.
                let (code, _) = S::split_path(&connection.accept_webtransport().await?);
                Ok(CheckedConnection::Player(self.service.access().admit(address, clock::now())?, code))
            }
            Purpose::Query | Purpose::List => {
                self.service.access().check_query(address.ip(), clock::now())?;
                self.service.answer(connection, address.ip()).await.map(|()| CheckedConnection::Answered)
            }
            Purpose::Administer if relayed_client(connection.remote_address()).is_some() => {
                Err(RefusalKind::AdminOff.because("a relay carries only matches"))
            }
            Purpose::Administer => self
                .admin
                .log_in(self.service.access(), connection, address)
                .await
                .map(CheckedConnection::Administrator),
        }
    }
}

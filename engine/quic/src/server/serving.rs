//! The life of a server on its socket, from the first handshake to the last close.

use super::{
    accept::Acceptor, driver::SessionDriver, error::ListenError, registration::Registrant,
    rooms_service::RoomsService,
};
use crate::{
    network::Network, requests::AdminChannel, web::WebServer, wire::settings::CONNECTION_CLOSE_TIMEOUT,
};
use cinderkeep_engine::Game;
use cinderkeep_session::{AccessControl, Rooms};
use std::{io, sync::Arc, time::Duration};
use tokio::{sync::mpsc, task::JoinSet};

/// The longest that a stopping server waits for its rooms, whose matches may be waiting for a disk.
const ROOM_CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct Serving {
    pub network: Network,
    pub web: Option<WebServer>,
    pub registrant: Option<Registrant>,
    pub access: AccessControl,
    pub admin: AdminChannel,
}

impl Serving {
    pub async fn run<G: Game>(
        self,
        rooms: Rooms<G>,
        stop: impl Future<Output = String>,
    ) -> Result<(), ListenError> {
        let Self { network, web, registrant, access, admin } = self;
        let (mut socket_task, registry) = (JoinSet::new(), rooms.registry());
        socket_task.spawn(network.clone().drive());
        let mut session = SessionDriver::new(rooms, network.clone());
        let ((to_router, mut to_route), listed) = (mpsc::unbounded_channel(), registry.clone());
        let service = RoomsService { access, status: Arc::new(move || listed.status()), to_router };
        let web = web.map(|web| web.spawn(service.clone())).transpose().map_err(ListenError::start)?;
        let (invitation_key, status) = (registrant.as_ref().map(|it| it.key.clone()), service.status.clone());
        // It outlasts the connections, whose closes may need the relay.
        let mut registration = JoinSet::new();
        if let Some(registrant) = registrant {
            registration.spawn(registrant.run(network.clone(), move || status()));
        }
        let acceptor = Acceptor { service, admin: admin.clone(), invitation_key };
        let (reason, socket_error) = tokio::select! {
            reason = stop => (reason, None),
            reason = session.run(&mut to_route) => (reason, None),
            never = acceptor.run(&network) => never,
            Some(ended) = socket_task.join_next() => {
                let cause = ended.unwrap_or_else(io::Error::other);
                tracing::error!(%cause, "the socket failed");
                ("the server's network failed".to_owned(), Some(cause))
            }
        };
        registry.stop(&reason);
        if tokio::time::timeout(ROOM_CLOSE_TIMEOUT, session.rooms_closed()).await.is_err() {
            tracing::warn!("stopping without a room that is stuck");
        }
        admin.finish_commands().await;
        // This reaches the clients that are in no room yet.
        let close_web = async {
            if let Some(web) = web {
                web.close(&reason).await;
            }
        };
        let close_all = async { tokio::join!(network.close(&reason), close_web) };
        let _ = tokio::time::timeout(CONNECTION_CLOSE_TIMEOUT, close_all).await;
        registration.shutdown().await;
        socket_task.shutdown().await;
        match socket_error {
            Some(cause) => Err(ListenError::SocketFailed { cause }),
            None if registry.has_failed() => Err(ListenError::MatchFailed),
            None => Ok(()),
        }
    }
}

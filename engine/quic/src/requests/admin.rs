//! The admin channel. On one stream the client sends its proof, the server its own, the client a
//! line, and the server a byte for success or failure and then its reply.

use super::exchange::{RequestError, ask, open_stream, send_request, stream_error};
use super::secret::{AdminSecret, PROOF_BYTES, Prover};
use crate::network::Connection;
use crate::wire::{Purpose, handshake_failed};
use crate::{clock, trust::Trust};
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_session::{AccessControl, Refusal, RefusalKind};
use parking_lot::Mutex;
use std::{fmt, net::SocketAddr, sync::Arc, time::Duration};
use tokio::sync::watch;

const MAX_LINE_BYTES: usize = 4 << 10;
const MAX_REPLY_BYTES: usize = 8 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// How long a stopping server waits for the commands under way.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);
const DONE: u8 = 0;
const FAILED: u8 = 1;

/// Has the server at `address` run one `line`, and gives its reply, which is printable but
/// for its line ends. It blocks for at most 30 s.
///
/// The secret is never sent. A server that `trust` refuses is sent nothing, and one that cannot
/// prove that it knows the secret is not sent the line.
///
/// # Errors
/// If the server cannot be reached or refuses, or the command fails.
pub fn administer(
    address: &str,
    trust: &Trust,
    secret: &AdminSecret,
    line: &str,
) -> Result<String, RequestError> {
    check_line(line.as_bytes()).map_err(|problem| RequestError::Failed(problem.into()))?;
    let reply = ask((address, trust, Purpose::Administer), TIME_LIMIT, async |dialled| {
        let connection = &dialled.connection;
        let (mut send, mut receive) = open_stream(connection).await?;
        let proof =
            secret.prove(connection, Prover::Client).ok_or_else(|| stream_error(connection, "no keys"))?;
        send.write_all(proof.as_ref()).await.map_err(|it| stream_error(connection, it))?;
        let mut proof = [0; PROOF_BYTES];
        receive.read_exact(&mut proof).await.map_err(|it| stream_error(connection, it))?;
        if !secret.is_proved(connection, Prover::Server, &proof) {
            return Err(RequestError::Malformed(
                "it does not know the secret, so it may be an impostor".into(),
            ));
        }
        send_request(connection, (send, receive), line.as_bytes(), 1 + MAX_REPLY_BYTES).await
    })?;
    let text =
        |bytes| String::from_utf8_lossy(bytes).split('\n').map(printable).collect::<Vec<_>>().join("\n");
    match reply.split_first() {
        Some((&DONE, reply)) => Ok(text(reply)),
        Some((&FAILED, reply)) => Err(RequestError::Failed(text(reply))),
        _ => Err(RequestError::Malformed("it is neither a success nor a failure".into())),
    }
}

fn check_line(line: &[u8]) -> Result<&str, &'static str> {
    match str::from_utf8(line) {
        _ if line.len() > MAX_LINE_BYTES => Err("a command is at most 4,096 bytes long"),
        Ok(line) if !line.contains(|it: char| it.is_control() && it != '\t') => Ok(line),
        _ => Err("a command is one line of text, without control characters"),
    }
}

type AdminHandler = dyn Fn(&str, SocketAddr) -> Result<String, String> + Send + Sync;

/// A server's admin channel, which is off until it is opened. Take it from [`Listener::admin`](crate::Listener::admin).
#[derive(Clone, Default)]
pub struct AdminChannel {
    settings: Arc<Mutex<Option<Arc<AdminSettings>>>>,
    /// Each command under way holds a receiver.
    commands: watch::Sender<()>,
}

struct AdminSettings {
    secret: AdminSecret,
    allows_remote: bool,
    handler: Box<AdminHandler>,
}

impl AdminChannel {
    /// Opens it to those who know `secret`, on this machine alone unless `allows_remote`. `handler` gets each
    /// line of [`administer`] and its sender, on a thread where it may wait.
    pub fn open(
        &self,
        secret: AdminSecret,
        allows_remote: bool,
        handler: impl Fn(&str, SocketAddr) -> Result<String, String> + Send + Sync + 'static,
    ) {
        *self.settings.lock() =
            Some(Arc::new(AdminSettings { secret, allows_remote, handler: Box::new(handler) }));
    }

    /// The client proves the secret first. Otherwise any stranger could fetch a proof to try guesses against.
    pub(crate) async fn log_in(
        &self,
        access: &AccessControl,
        connection: &Connection,
        address: SocketAddr,
    ) -> Result<AdminSession, Refusal> {
        let admin = self.settings.lock().clone();
        let admin =
            admin.ok_or_else(|| RefusalKind::AdminOff.because("administration is off on this server"))?;
        let own_ip = connection.local_ip().map(|it| it.to_canonical());
        if !(admin.allows_remote || address.ip().is_loopback() || own_ip == Some(address.ip())) {
            return Err(RefusalKind::AdminOff.because("remote administration is off on this server"));
        }
        connection.stream_opened().await.map_err(handshake_failed)?;
        let proof = connection.read_up_to(PROOF_BYTES).await.ok().filter(|it| it.len() == PROOF_BYTES);
        let proof = proof.ok_or_else(|| RefusalKind::Handshake.because("no proof came"))?;
        let is_right = admin.secret.is_proved(connection, Prover::Client, &proof);
        access.check_admin_secret(address.ip(), is_right, clock::now())?;
        Ok(AdminSession {
            admin,
            connection: connection.clone(),
            address,
            _under_way: self.commands.subscribe(),
        })
    }

    /// Call it before closing the endpoint, so that the command that stopped the server gets its reply.
    pub(crate) async fn finish_commands(&self) {
        let _ = tokio::time::timeout(STOP_TIMEOUT, self.commands.closed()).await;
    }
}

impl fmt::Debug for AdminChannel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AdminChannel").finish_non_exhaustive()
    }
}

/// The server's end, once the client has proved that it knows the secret.
pub(crate) struct AdminSession {
    admin: Arc<AdminSettings>,
    connection: Connection,
    address: SocketAddr,
    _under_way: watch::Receiver<()>,
}

impl AdminSession {
    pub async fn serve(self) {
        let reason = match tokio::time::timeout(TIME_LIMIT, self.run_command()).await {
            Ok(Ok(())) => "",
            Ok(Err(reason)) => reason,
            Err(_elapsed) => "the command took too long",
        };
        self.connection.close(reason);
    }

    async fn run_command(&self) -> Result<(), &'static str> {
        const BROKEN: &str = "the stream broke off";
        let proof = self.admin.secret.prove(&self.connection, Prover::Server).ok_or(BROKEN)?;
        self.connection.write(proof.as_ref().into());
        let line = self.connection.read_up_to(MAX_LINE_BYTES + 1).await.map_err(|_| BROKEN)?;
        let (line, admin, address) = (check_line(&line)?.to_owned(), self.admin.clone(), self.address);
        let (outcome, reply) =
            match tokio::task::spawn_blocking(move || (admin.handler)(&line, address)).await {
                Ok(Ok(reply)) => (DONE, reply),
                Ok(Err(reply)) => (FAILED, reply),
                Err(_panic) => (FAILED, "the command failed: see the server's log".into()),
            };
        let reply = [&[outcome], &reply.as_bytes()[..reply.floor_char_boundary(MAX_REPLY_BYTES)]].concat();
        self.connection.reply(reply).await;
        Ok(())
    }
}

//! The admin channel. On one stream the client sends its proof, the server its own, the client a
//! line, and the server a byte for success or failure and then its reply.

use super::secret::{AdminSecret, PROOF_BYTES, Prover};
use super::{RequestError, ask, broken, printable};
use crate::Trust;
use crate::internal::{Gate, Refusal};
use crate::server::{Admin, Connection, Denial};
use crate::wire::Purpose;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: usize = 4 << 10;
const MAX_REPLY_BYTES: usize = 8 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const DONE: u8 = 0;
const FAILED: u8 = 1;

/// Has the server at `address` carry out one `line`, and gives its reply, which is printable but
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
        let (mut send, mut receive) = connection.open_bi().await.map_err(|it| broken(connection, it))?;
        let proof = secret.prove(connection, Prover::Client).ok_or_else(|| broken(connection, "no keys"))?;
        send.write_all(proof.as_ref()).await.map_err(|it| broken(connection, it))?;
        let mut proof = [0; PROOF_BYTES];
        receive.read_exact(&mut proof).await.map_err(|it| broken(connection, it))?;
        if !secret.is_proved(connection, Prover::Server, &proof) {
            return Err(RequestError::Nonsense(
                "it does not know the secret, so it may be an impostor".into(),
            ));
        }
        send.write_all(line.as_bytes()).await.map_err(|it| broken(connection, it))?;
        send.finish().map_err(|it| broken(connection, it))?;
        receive.read_to_end(1 + MAX_REPLY_BYTES).await.map_err(|it| broken(connection, it))
    })?;
    let text =
        |bytes| String::from_utf8_lossy(bytes).split('\n').map(printable).collect::<Vec<_>>().join("\n");
    match reply.split_first() {
        Some((&DONE, reply)) => Ok(text(reply)),
        Some((&FAILED, reply)) => Err(RequestError::Failed(text(reply))),
        _ => Err(RequestError::Nonsense("it is neither a success nor a failure".into())),
    }
}

const TOO_LONG: &str = "a command is at most 4,096 bytes long";

fn check_line(line: &[u8]) -> Result<&str, &'static str> {
    match str::from_utf8(line) {
        _ if line.len() > MAX_LINE_BYTES => Err(TOO_LONG),
        Ok(line) if !line.contains(|it: char| it.is_control() && it != '\t') => Ok(line),
        _ => Err("a command is one line of text, without control characters"),
    }
}

/// The server's end, once the client has proved that it knows the secret.
pub(crate) struct Session {
    admin: Admin,
    connection: Connection,
    address: SocketAddr,
    _under_way: tokio::sync::watch::Receiver<()>,
}

impl Session {
    /// The client goes first, or any stranger could fetch a proof to try guesses against.
    pub async fn open(gate: &Gate, connection: &Connection, address: SocketAddr) -> Result<Self, Denial> {
        let own_ip = connection.local_ip().map(|it| it.to_canonical());
        let admin = gate.admin(address.ip().is_loopback() || own_ip == Some(address.ip()))?;
        connection.stream_opened().await?;
        let proof = connection.read_up_to(PROOF_BYTES).await.ok().filter(|it| it.len() == PROOF_BYTES);
        let proof = proof.ok_or_else(|| Refusal::Handshake.because("no proof came"))?;
        let is_right = admin.secret.is_proved(connection, Prover::Client, &proof);
        gate.ledger().judge_secret(address.ip(), Instant::now(), is_right)?;
        Ok(Self { admin, connection: connection.clone(), address, _under_way: gate.begin_command() })
    }

    pub async fn serve(self) {
        let reason = match tokio::time::timeout(TIME_LIMIT, self.carry_out()).await {
            Ok(Ok(())) => "",
            Ok(Err(reason)) => reason,
            Err(_elapsed) => "the command took too long",
        };
        self.connection.close(reason);
    }

    async fn carry_out(&self) -> Result<(), &'static str> {
        const BROKEN: &str = "the stream broke off";
        let proof = self.admin.secret.prove(&self.connection, Prover::Server).ok_or(BROKEN)?;
        self.connection.write(proof.as_ref().into(), false);
        let line = self.connection.read_up_to(MAX_LINE_BYTES + 1).await.map_err(|_| BROKEN)?;
        let (line, handler, address) =
            (check_line(&line)?.to_owned(), self.admin.handler.clone(), self.address);
        let (outcome, reply) = match tokio::task::spawn_blocking(move || handler(&line, address)).await {
            Ok(Ok(reply)) => (DONE, reply),
            Ok(Err(reply)) => (FAILED, reply),
            Err(_panic) => (FAILED, "the command failed: see the server's log".into()),
        };
        let reply = [&[outcome], &reply.as_bytes()[..reply.floor_char_boundary(MAX_REPLY_BYTES)]].concat();
        self.connection.write(reply, true);
        // Closing first would discard what is still on its way.
        self.connection.closed().await;
        Ok(())
    }
}

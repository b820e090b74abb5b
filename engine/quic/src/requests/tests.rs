//! The asking ends, against servers that lie.

use super::secret::PROOF_BYTES;
use super::{AdminChannel, AdminSecret, RequestError, administer, query};
use crate::dial::dial;
use crate::wire::Purpose;
use crate::{Fingerprint, Identity, Trust, loopback};
use cinderkeep_session::{AccessControl, RefusalKind, ServerStatus};
use quinn::{Connection, Endpoint};
use tokio::task::{JoinHandle, spawn_blocking};

fn secret() -> AdminSecret {
    "sixteen bytes or more".parse().unwrap()
}

/// A bare server, and `ask` under way against it.
fn asked<T: Send + 'static>(ask: impl FnOnce(&str) -> T + Send + 'static) -> (Endpoint, JoinHandle<T>) {
    let server = loopback::server(Identity::ephemeral().unwrap().tls);
    let address = server.local_addr().unwrap().to_string();
    (server, spawn_blocking(move || ask(&address)))
}

/// The same, with the real server's end of the connection.
async fn asked_for_real<T: Send + 'static>(
    ask: impl FnOnce(&str) -> T + Send + 'static,
) -> (crate::network::Connection, JoinHandle<T>) {
    let (network, address) = loopback::network();
    let asking = spawn_blocking(move || ask(&address.to_string()));
    (loopback::accept(&network).await, asking)
}

async fn accept(server: &Endpoint) -> Connection {
    server.accept().await.unwrap().await.unwrap()
}

async fn query_answered_with(answer: &[u8]) -> Result<super::QueryAnswer, RequestError> {
    let (server, asking) = asked(query);
    let connection = accept(&server).await;
    let (mut send, _request) = connection.accept_bi().await.unwrap();
    let _ = send.write_all(answer).await;
    let _ = send.finish();
    asking.await.unwrap()
}

#[tokio::test]
async fn a_status_is_made_printable_and_short_and_may_come_from_another_version() {
    let text = format!(r"a\n\u001b[2J\u202e{}", "é".repeat(500));
    let answer =
        format!(r#"{{"name": "{text}", "new": 1, "rooms": [{{"labels": {{"{text}": "{text}"}}}}]}}"#);
    let status = query_answered_with(answer.as_bytes()).await.unwrap().status;
    let tidy = format!("a  [2J {}", "é".repeat(93));
    assert_eq!(status.name, tidy);
    assert_eq!(status.rooms[0].labels, [(tidy.clone(), tidy)].into());
}

#[tokio::test]
async fn an_answer_that_is_no_status_or_is_too_long_is_malformed() {
    let padded = format!("{{}}{}", " ".repeat(64 << 10));
    for answer in [&b""[..], b"\xff\x00", br#"{"rooms": "\u001b"}"#, &[b'['; 60_000], padded.as_bytes()] {
        let error = query_answered_with(answer).await.unwrap_err();
        assert!(
            matches!(&error, RequestError::Malformed(text) if !text.contains(char::is_control)),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_server_that_keeps_the_connection_alive_but_never_answers_is_given_up() {
    let (server, asking) = asked(query);
    let _held = accept(&server).await;
    assert_eq!(asking.await.unwrap().unwrap_err().to_string(), "the server did not answer in 5 s");
}

#[tokio::test]
async fn a_server_with_too_many_rooms_lists_the_first() {
    let mut status = ServerStatus::default();
    status.rooms.resize_with(5000, Default::default);
    let (connection, asking) = asked_for_real(query).await;
    super::query::answer(&connection, || status.clone().into()).await.unwrap();
    assert!((200..1000).contains(&asking.await.unwrap().unwrap().status.rooms.len()));
}

#[tokio::test]
async fn a_server_with_another_certificate_is_sent_nothing() {
    let trust = Trust::Only(Fingerprint::of(b"another"));
    let (server, asking) = asked(move |address| administer(address, &trust, &secret(), "status"));
    assert!(server.accept().await.unwrap().await.is_err());
    assert!(asking.await.unwrap().unwrap_err().to_string().contains("not the expected server"));
}

#[tokio::test]
async fn an_impostor_gets_no_command_and_can_neither_reflect_nor_pass_on_the_proof() {
    let (impostor, asking) = asked(|address| administer(address, &Trust::Any, &secret(), "ban Ada"));
    let victim = accept(&impostor).await;
    let ((mut send, mut receive), mut proof) = (victim.accept_bi().await.unwrap(), [0; PROOF_BYTES]);
    receive.read_exact(&mut proof).await.unwrap();
    send.write_all(&proof).await.unwrap();
    assert!(receive.read_chunk(1, true).await.ok().flatten().is_none());
    assert!(asking.await.unwrap().unwrap_err().to_string().contains("impostor"));

    let ((real, address), admin) = (loopback::network(), AdminChannel::default());
    admin.open(secret(), false, |_, _| Ok(String::new()));
    let address = address.to_string();
    let (dialled, connection) =
        tokio::join!(dial(Purpose::Administer, &address, &Trust::Any, None), loopback::accept(&real));
    let mut stream = dialled.as_ref().unwrap().connection.open_bi().await.unwrap();
    stream.0.write_all(&proof).await.unwrap();
    let opened = admin.log_in(&AccessControl::default(), &connection, connection.remote_address()).await;
    assert_eq!(opened.err().unwrap().kind, RefusalKind::WrongSecret);
}

#[tokio::test]
async fn another_machine_is_refused_before_its_secret_is_tried_unless_that_is_allowed() {
    let admin = AdminChannel::default();
    for is_allowed in [false, true] {
        admin.open(secret(), is_allowed, |line, _| Ok(line.into()));
        let (connection, asking) =
            asked_for_real(|address| administer(address, &Trust::Any, &secret(), "status")).await;
        // Only a label: the connection is on loopback.
        match admin.log_in(&AccessControl::default(), &connection, "192.0.2.1:1".parse().unwrap()).await {
            Ok(session) => session.serve().await,
            Err(refusal) => connection.close(&refusal.reason),
        }
        let refused = RequestError::Refused("remote administration is off on this server".into());
        assert_eq!(asking.await.unwrap(), if is_allowed { Ok("status".into()) } else { Err(refused) });
    }
}

#[test]
fn a_short_secret_is_refused_and_none_is_ever_printed() {
    assert!("fifteen bytes..\r\n".parse::<AdminSecret>().is_err());
    assert_eq!(format!("{:?}", secret()), "AdminSecret(..)");
}

//! The status query and the admin channel of a real server.

use super::TestServer;
use cinderkeep_quic::Trust;
use cinderkeep_quic::admin::{AdminSecret, administer};
use cinderkeep_quic::rooms::{RequestError, query};

const SECRET: &str = "the right secret, long enough";

fn command(server: &TestServer, secret: &str, line: &str) -> Result<String, RequestError> {
    administer(&server.address.to_string(), &Trust::Any, &secret.parse().unwrap(), line)
}

fn open_admin_channel(server: &TestServer) {
    server.admin.open(SECRET.parse::<AdminSecret>().unwrap(), false, |line, from| match line {
        "fail" => Err("no such command".into()),
        "panic" => panic!("as the test asked"),
        "all" => Ok("é".repeat(5 << 20)),
        _ => Ok(format!("{line}\nfrom \x1b[2J{}", from.ip())),
    });
}

#[test]
fn a_query_takes_no_place_and_is_limited_and_banned_like_a_player() {
    let server = TestServer::start(|limits, _| limits.queries_per_second = 1);
    let ask = || query(&server.address.to_string());
    assert_eq!(ask().unwrap().address, server.address);
    assert_eq!(server.access.connections(), 0);
    let (answered, refusal) = (1..200).find_map(|count| Some((count, ask().err()?))).unwrap();
    assert!(answered >= 10 && refusal.to_string().contains("too many queries"), "{answered}: {refusal}");
    server.access.set_bans(|_| Some("banned\x1b[2J".into()));
    assert_eq!(ask().unwrap_err(), RequestError::Refused("banned [2J".into()));
}

#[test]
fn the_admin_channel_is_off_without_a_secret_and_carries_replies_and_failures_with_one() {
    let server = TestServer::start(|_, _| {});
    assert!(command(&server, SECRET, "status").unwrap_err().to_string().contains("administration is off"));
    open_admin_channel(&server);
    let refusal = command(&server, "a wrong secret, long enough", "status");
    assert_eq!(refusal, Err(RequestError::Refused("the admin secret is wrong".into())));
    server.access.set_bans(|_| Some("everyone is banned".into()));
    assert_eq!(command(&server, SECRET, "say é").unwrap(), "say é\nfrom  [2J127.0.0.1");
    assert_eq!(command(&server, SECRET, "fail"), Err(RequestError::Failed("no such command".into())));
    assert!(matches!(command(&server, SECRET, "panic"), Err(RequestError::Failed(_))));
    assert_eq!(command(&server, SECRET, "all").unwrap().len(), 8 << 20);
    assert!(command(&server, SECRET, &"a".repeat(4096)).is_ok());
    for line in ["two\nlines", &"a".repeat(4097)] {
        assert!(command(&server, SECRET, line).unwrap_err().to_string().starts_with("a command is"));
    }
}

#[test]
fn the_command_that_stops_the_server_still_gets_its_reply() {
    let server = TestServer::start(|_, _| {});
    let (address, (asked, asks)) = (server.address.to_string(), std::sync::mpsc::channel());
    server.admin.open(SECRET.parse().unwrap(), false, move |_, _| {
        asked.send(()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        Ok("stopping".into())
    });
    let asking =
        std::thread::spawn(move || administer(&address, &Trust::Any, &SECRET.parse().unwrap(), "stop"));
    asks.recv_timeout(cinderkeep_tests::PATIENCE).unwrap();
    drop(server);
    assert_eq!(asking.join().unwrap().unwrap(), "stopping");
}

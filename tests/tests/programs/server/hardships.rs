//! The real server when its surroundings fail it.

use cinderkeep_engine::{Button, Watch};
use cinderkeep_sim::{Input, Shot};
use cinderkeep_tests::{Player, ServerProcess, program, wait_for};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Forwards one client's packets to `server` while `open` holds, until `open` is dropped.
fn relay(server: SocketAddr, open: &Arc<AtomicBool>) -> SocketAddr {
    let (socket, open) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Arc::downgrade(open));
    socket.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let (mut buffer, mut client) = ([0; 2_048], None);
        while let Some(open) = open.upgrade() {
            let Ok((length, from)) = socket.recv_from(&mut buffer) else { continue };
            client = Some(from).filter(|from| *from != server).or(client);
            let to = if from == server { client } else { Some(server) };
            if let Some(to) = to.filter(|_| open.load(Relaxed)) {
                let _ = socket.send_to(&buffer[..length], to);
            }
        }
    });
    address
}

#[test]
fn a_real_connection_outlives_a_five_second_outage_and_control_returns() {
    let (server, open) = (ServerProcess::start(&[]), Arc::new(AtomicBool::new(true)));
    let mut player = Player::join(relay(server.address(), &open), "Ada");
    open.store(false, Relaxed);
    let cut = Instant::now();
    player
        .play_until("the outage's end", &Input::default(), |_| (cut.elapsed().as_secs() >= 5).then_some(()));
    open.store(true, Relaxed);

    let (mut witness, mut watch, mut shots) = (Player::join(server.address(), "Bob"), Watch::<u32>::new(), 0);
    watch.on_event(|shots, _: &Shot, _| *shots += 1);
    wait_for("Bob to see Ada fire", || {
        // At Bob, so that the tracer comes his way wherever the two spawned.
        let aim = witness.play_until("a frame", &Input::default(), |scene| {
            watch.dispatch(scene, &mut shots);
            Some(cinderkeep_tests::own_character(scene)?.position)
        });
        player.play_until(
            "a frame",
            &Input { fire: Button { held: true, pressed: false }, aim, ..Input::default() },
            |_| Some(()),
        );
        (shots > 0).then_some(())
    });
}

#[cfg(unix)]
#[test]
fn a_log_that_nobody_reads_does_not_stop_the_match() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let (mut log, _unread) = UnixStream::pair().unwrap();
    log.set_nonblocking(true).unwrap();
    while log.write(b".").is_ok() {}
    log.set_nonblocking(false).unwrap();

    let (folder, (lines, stdout)) = (tempfile::tempdir().unwrap(), UnixStream::pair().unwrap());
    let mut command = program("cinderkeep-server");
    command.args(["--bind", "127.0.0.1:0", "--data-dir"]).arg(folder.path());
    let _server = cinderkeep_tests::KillOnDrop(
        command.stdout(OwnedFd::from(stdout)).stderr(OwnedFd::from(log)).spawn().unwrap(),
    );
    lines.set_read_timeout(Some(cinderkeep_tests::PATIENCE)).unwrap();
    let line = BufReader::new(lines).lines().next().unwrap().unwrap();
    Player::join(line.trim_start_matches("listening on ").parse().unwrap(), "Ada").see_players(&["Ada"]);
}

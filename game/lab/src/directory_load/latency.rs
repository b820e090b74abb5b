//! Times one player's round trips through the relay and past it, on threads that only wait for them.

use super::peers::{Client, Hosts, INPUT};
use crate::stopwatch::quantile;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_millis(100);
/// Not a multiple of the load's millisecond, so that the samples fall on all parts of it.
const INTERVAL: Duration = Duration::from_micros(4_300);

/// The median round trips in milliseconds, relayed and direct, over `length`. A lost one counts as the timeout.
pub fn measure(directory: SocketAddr, length: Duration) -> anyhow::Result<[f64; 2]> {
    let (mut host, began, is_done) =
        (Hosts::new(directory, 0..1, false)?, Instant::now(), AtomicBool::new(false));
    let (mut client, host_address) =
        (Client::new(directory, host.first_code(), Duration::ZERO)?, host.socket.local_addr()?);
    while !host.are_registered() {
        anyhow::ensure!(began.elapsed() < super::SET_UP_TIMEOUT, "the directory does not take the last host");
        host.send_heartbeats(began.elapsed());
        host.answer_one(began.elapsed());
        thread::sleep(INTERVAL);
    }
    while !client.is_relayed() {
        client.connect(began.elapsed())?;
        thread::sleep(INTERVAL);
    }
    for socket in [&host.socket, &client.socket] {
        socket.set_nonblocking(false).and_then(|()| socket.set_read_timeout(Some(TIMEOUT)))?;
    }
    let (mut times, end) = ([Vec::new(), Vec::new()], Instant::now() + length);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                host.send_heartbeats(began.elapsed());
                host.answer_one(began.elapsed());
            }
        });
        while Instant::now() < end {
            for (times, address) in times.iter_mut().zip([directory, host_address]) {
                thread::sleep(INTERVAL);
                let sent_at = Instant::now();
                let _ = client.socket.send_to(&INPUT, address);
                // An answer by the other path is one that had timed out.
                while client.socket.recv_from(&mut [0; 1500]).is_ok_and(|(_, from)| from != address) {}
                times.push(sent_at.elapsed().as_secs_f64() * 1e3);
            }
        }
        is_done.store(true, Relaxed);
    });
    Ok(times.map(|mut it| quantile(&mut it, 0.5)))
}

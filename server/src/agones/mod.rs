//! Running as a game server of Agones, on Kubernetes.

mod lifecycle;
mod sidecar;
mod termination;

pub use sidecar::Sidecar;
pub use termination::drain;

use cinderkeep_quic::rooms::Control;
use cinderkeep_session::SHUT_DOWN;
use cinderkeep_sim::Cinderkeep;
use lifecycle::{AgonesState, Lifecycle, LifecycleAction};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Within the shortest health period that a manifest can set, which is a second.
const PERIOD: Duration = Duration::from_millis(500);
const SHUTDOWN_TRIES: usize = 4;

/// Reports to the sidecar from a thread of its own. Dropping it reports the shutdown, and waits for that.
pub struct Agones {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Agones {
    pub fn start(sidecar: Sidecar, control: Control<Cinderkeep>) -> std::io::Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let report = move || {
            let (mut reporter, start) = (Reporter::new(sidecar), Instant::now());
            loop {
                let has_players = control.status().rooms.iter().any(|room| room.players > 0);
                match reporter.report(start.elapsed(), control.is_healthy(), has_players) {
                    Some(LifecycleAction::Drain) => control.drain(),
                    Some(LifecycleAction::Stop(reason)) if !control.has_stopped() => {
                        tracing::info!("stopping, since {reason}");
                        control.stop(&format!("{SHUT_DOWN}: {reason}"));
                    }
                    _ => {}
                }
                if stopped.recv_timeout(PERIOD) != Err(RecvTimeoutError::Timeout) {
                    return reporter.shut_down();
                }
            }
        };
        Ok(Self { stop, thread: Some(thread::Builder::new().name("agones".into()).spawn(report)?) })
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Reporter {
    sidecar: Sidecar,
    lifecycle: Lifecycle,
    state: AgonesState,
    has_reported_ready: bool,
    is_failing: bool,
}

impl Reporter {
    fn new(sidecar: Sidecar) -> Self {
        let (lifecycle, state) = (Lifecycle::default(), AgonesState::Starting);
        Self { sidecar, lifecycle, state, has_reported_ready: false, is_failing: false }
    }

    /// A sidecar that is starting or restarting is tried again each time, and logged once.
    fn report(&mut self, now: Duration, is_healthy: bool, has_players: bool) -> Option<LifecycleAction> {
        let health = if is_healthy { self.sidecar.post("health") } else { Ok(()) };
        let step = self.follow_state(now, is_healthy, has_players);
        let error = health.as_ref().err().or(step.as_ref().err());
        match (error, self.is_failing) {
            (Some(error), false) => {
                tracing::warn!(url = self.sidecar.url, "waiting for Agones' sidecar: {error:#}")
            }
            (None, true) => tracing::info!("Agones' sidecar answers"),
            _ => {}
        }
        self.is_failing = error.is_some();
        step.ok().flatten()
    }

    fn follow_state(
        &mut self,
        now: Duration,
        is_healthy: bool,
        has_players: bool,
    ) -> anyhow::Result<Option<LifecycleAction>> {
        // Ready would hand a server that is already allocated back to the fleet.
        let state = self.sidecar.state();
        if !self.has_reported_ready
            && is_healthy
            && matches!(state, Ok(AgonesState::Starting | AgonesState::Waiting))
        {
            self.sidecar.post("ready")?;
            self.has_reported_ready = true;
            tracing::info!("told Agones that the server is ready");
            return Ok(None);
        }
        let state = state?;
        self.has_reported_ready |= state == AgonesState::Allocated;
        if std::mem::replace(&mut self.state, state) != state {
            tracing::info!(?state, "Agones changed the server's state");
        }
        let step = self.lifecycle.step(now, state, has_players);
        if step == Some(LifecycleAction::Allocate) {
            self.sidecar.post("allocate")?;
        }
        Ok(step)
    }

    fn shut_down(&self) {
        for tries_left in (0..SHUTDOWN_TRIES).rev() {
            match self.sidecar.post("shutdown") {
                Ok(()) => return tracing::info!("told Agones that the server has shut down"),
                Err(error) if tries_left == 0 => {
                    tracing::warn!("cannot tell Agones of the shutdown: {error:#}")
                }
                Err(_) => thread::sleep(PERIOD),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unhealthy_server_reports_neither_health_nor_readiness() {
        let mock = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let mut reporter = Reporter::new(Sidecar::at(mock.server_addr().to_ip().unwrap().port()));
        let mut calls_when = |is_healthy| {
            thread::scope(|scope| {
                let answering = scope.spawn(|| {
                    let answer = |request: tiny_http::Request| {
                        let url = request.url().to_owned();
                        let _ = request.respond(tiny_http::Response::from_string("{}"));
                        url
                    };
                    mock.incoming_requests().map(answer).collect::<Vec<_>>()
                });
                reporter.report(Duration::ZERO, is_healthy, false);
                mock.unblock();
                answering.join().unwrap()
            })
        };
        assert_eq!(calls_when(false), ["/gameserver"]);
        assert_eq!(calls_when(true), ["/health", "/gameserver", "/ready"]);
        assert_eq!(calls_when(true), ["/health", "/gameserver"]);
        assert_eq!(calls_when(false), ["/gameserver"]);
    }
}

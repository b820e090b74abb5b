//! Listens for the servers of the local network.

use super::daemon::{Daemon, Errand};
use super::{SERVICE, heard::Heard, heard::Link};
use crate::machine::{NO_MULTICAST, may_multicast};
use mdns_sd::{Receiver, ServiceDaemon, ServiceEvent};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

/// Looks for servers, on a thread of its own, until it is dropped.
#[derive(Debug)]
pub struct Browser {
    findings: Findings,
    _daemon: Option<Daemon>,
}

impl Browser {
    /// Never blocks. A failure shows in [`servers`](Self::servers).
    pub fn start() -> Self {
        let findings = Findings(Arc::new(Mutex::new(Ok(Heard::default()))));
        let daemon = match may_multicast() {
            true => Daemon::start(Listener { findings: findings.clone(), events: None })
                .map_err(|it| it.to_string()),
            false => Err(format!("{NO_MULTICAST} is set")),
        };
        let daemon = daemon.map_err(|problem| *findings.lock() = Err(problem)).ok();
        Self { findings, _daemon: daemon }
    }

    /// One address for each of up to 64 servers, in order. Each is on a network that this machine is on.
    ///
    /// # Errors
    /// With the reason that the network cannot be searched.
    pub fn servers(&self) -> Result<Vec<SocketAddr>, String> {
        self.findings.lock().as_ref().map(Heard::addresses).map_err(String::clone)
    }
}

#[derive(Clone, Debug)]
struct Findings(Arc<Mutex<Result<Heard, String>>>);

impl Findings {
    fn lock(&self) -> MutexGuard<'_, Result<Heard, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Listener {
    findings: Findings,
    events: Option<Receiver<ServiceEvent>>,
}

impl Errand for Listener {
    fn begin(&mut self, daemon: &ServiceDaemon) -> mdns_sd::Result<()> {
        self.events = Some(daemon.browse(SERVICE)?);
        *self.findings.lock() = Ok(Heard::default());
        Ok(())
    }

    fn listen(&mut self) -> Option<Duration> {
        // It waits here and not in the caller, since the daemon's queue of events is short.
        match self.events.as_ref()?.recv_timeout(POLL) {
            Ok(ServiceEvent::ServiceResolved(service)) => {
                let links = Link::all();
                if let Ok(heard) = &mut *self.findings.lock() {
                    heard.add(&service.fullname, service.port, &service.addresses, &links);
                }
            }
            Ok(ServiceEvent::ServiceRemoved(_, name)) => {
                if let Ok(heard) = &mut *self.findings.lock() {
                    heard.remove(&name);
                }
            }
            Err(mdns_sd::RecvTimeoutError::Disconnected) => return None,
            _ => {}
        }
        Some(Duration::ZERO)
    }

    fn fail(&mut self, problem: String) {
        *self.findings.lock() = Err(problem);
    }
}

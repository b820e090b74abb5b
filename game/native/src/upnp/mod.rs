//! Asks a home router, by UPnP, to let players in.

mod reachability;
mod router;
mod services;

pub use reachability::{Obstacle, Reachability};

use parking_lot::{Condvar, Mutex, MutexGuard};
use router::RouterClient;
use std::net::SocketAddr;
use std::sync::Arc;
use std::{io, thread, time::Duration};

/// How long a port stays open after a crash.
const LEASE: Duration = Duration::from_secs(20 * 60);
/// Frequent, so that a few renewals may fail and a restarted router soon gets the mapping again.
const RENEWALS_PER_LEASE: u32 = 10;
/// The longest that a silent router holds up the exit.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);

/// Keeps a UDP port mapped, from a thread of its own, and logs each change. Dropping it releases the port.
#[derive(Debug)]
#[must_use = "dropping it releases the port"]
pub struct PortMapping(MappingStatus);

/// The state of a [`PortMapping`], for display. It does not keep the port mapped.
#[derive(Clone, Debug, Default)]
pub struct MappingStatus(Arc<(Mutex<MappingState>, Condvar)>);

#[derive(Debug, Default)]
struct MappingState {
    reach: Reachability,
    is_stopping: bool,
    may_be_mapped: bool,
}

impl PortMapping {
    /// For a server that listens on `bound`. It never blocks.
    pub fn request(bound: SocketAddr) -> Self {
        Self::request_for(bound, LEASE)
    }

    /// As [`Self::request`], with a lease other than the default 20 minutes. It counts in whole seconds, at least one.
    pub fn request_for(bound: SocketAddr, lease: Duration) -> Self {
        let (status, lease) = (MappingStatus::default(), lease.max(Duration::from_secs(1)));
        let shared = status.clone();
        let thread = thread::Builder::new().name("router".into()).spawn(move || {
            shared.maintain(bound, lease).unwrap_or_else(|error| shared.report_not_asked(bound, &error));
        });
        if let Err(error) = thread {
            status.report_not_asked(bound, &error);
        }
        Self(status)
    }

    /// A handle that reads the outcome.
    pub fn status(&self) -> MappingStatus {
        self.0.clone()
    }
}

impl Drop for PortMapping {
    fn drop(&mut self) {
        let (mut state, changed) = (self.0.state(), &self.0.0.1);
        state.is_stopping = true;
        changed.notify_all();
        changed.wait_while_for(&mut state, |state| state.may_be_mapped, RELEASE_TIMEOUT);
    }
}

impl MappingStatus {
    /// The latest outcome.
    pub fn reach(&self) -> Reachability {
        self.state().reach.clone()
    }

    fn state(&self) -> MutexGuard<'_, MappingState> {
        self.0.0.lock()
    }

    fn maintain(&self, bound: SocketAddr, duration: Duration) -> io::Result<()> {
        let (mut router, changed) = (RouterClient::new(bound, duration)?, &self.0.1);
        // Exiting does not wait for a search, so a search that ends later must not map a port.
        let may_map = || {
            let mut state = self.state();
            state.may_be_mapped |= !state.is_stopping;
            !state.is_stopping
        };
        while let Some(reach) = router.renew(may_map) {
            self.report(reach);
            let mut state = self.state();
            state.may_be_mapped = router.is_mapped();
            changed.wait_while_for(&mut state, |state| !state.is_stopping, duration / RENEWALS_PER_LEASE);
            if state.is_stopping {
                break;
            }
        }
        router.release();
        self.state().may_be_mapped = false;
        changed.notify_all();
        Ok(())
    }

    fn report_not_asked(&self, bound: SocketAddr, error: &io::Error) {
        let obstacle = Obstacle::NotAsked(error.to_string());
        self.report(Reachability::Closed { obstacle, port: bound.port(), to: None, public: None });
    }

    fn report(&self, reach: Reachability) {
        if self.reach() != reach {
            match reach {
                Reachability::Open(_) => tracing::info!("{reach}"),
                _ => tracing::warn!("{reach}"),
            }
            self.state().reach = reach;
        }
    }
}

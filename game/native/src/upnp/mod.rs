//! Asks a home router, by UPnP, to let players in.

mod lease;
mod reach;
mod services;

pub use reach::{Obstacle, Reach};

use lease::Lease;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, thread, time::Duration};

/// How long a port stays open after a crash.
const LEASE: Duration = Duration::from_secs(20 * 60);
/// So that a few renewals may fail, and a router that was restarted is soon asked again.
const RENEWALS_A_LEASE: u32 = 10;
/// The longest that a silent router holds up the exit.
const LONGEST_RELEASE: Duration = Duration::from_secs(2);

/// Keeps a UDP port mapped, from a thread of its own, and logs each change. Dropping it releases the port.
#[derive(Debug)]
#[must_use = "dropping it releases the port"]
pub struct PortMapping(Progress);

/// How a [`PortMapping`] stands. It does not keep the port mapped.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<(Mutex<State>, Condvar)>);

#[derive(Debug, Default)]
struct State {
    reach: Reach,
    is_ending: bool,
    /// The router may have a mapping of ours.
    is_holding: bool,
}

impl PortMapping {
    /// For a server that listens on `bound`. It never blocks.
    pub fn request(bound: SocketAddr) -> Self {
        Self::request_for(bound, LEASE)
    }

    /// The same, with another lease than the usual 20 minutes. It counts in whole seconds, from one.
    pub fn request_for(bound: SocketAddr, lease: Duration) -> Self {
        let (progress, lease) = (Progress::default(), lease.max(Duration::from_secs(1)));
        let shared = progress.clone();
        let thread = thread::Builder::new().name("router".into()).spawn(move || {
            shared.keep(bound, lease).unwrap_or_else(|error| shared.report_not_asked(bound, &error));
        });
        if let Err(error) = thread {
            progress.report_not_asked(bound, &error);
        }
        Self(progress)
    }

    /// A handle for whoever shows the outcome.
    pub fn progress(&self) -> Progress {
        self.0.clone()
    }
}

impl Drop for PortMapping {
    fn drop(&mut self) {
        let (mut state, changed) = (self.0.state(), &self.0.0.1);
        state.is_ending = true;
        changed.notify_all();
        drop(changed.wait_timeout_while(state, LONGEST_RELEASE, |state| state.is_holding));
    }
}

impl Progress {
    /// What is known by now.
    pub fn reach(&self) -> Reach {
        self.state().reach.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, bound: SocketAddr, duration: Duration) -> io::Result<()> {
        let (mut lease, changed) = (Lease::new(bound, duration)?, &self.0.1);
        // A search is not waited for on exit, so none may go on to map a port after that.
        let may_map = || {
            let mut state = self.state();
            state.is_holding |= !state.is_ending;
            !state.is_ending
        };
        while let Some(reach) = lease.renew(may_map) {
            self.report(reach);
            let mut state = self.state();
            state.is_holding = lease.is_held();
            let waited = changed.wait_timeout_while(state, duration / RENEWALS_A_LEASE, |it| !it.is_ending);
            if waited.unwrap_or_else(PoisonError::into_inner).0.is_ending {
                break;
            }
        }
        lease.release();
        self.state().is_holding = false;
        changed.notify_all();
        Ok(())
    }

    fn report_not_asked(&self, bound: SocketAddr, error: &io::Error) {
        let obstacle = Obstacle::NotAsked(error.to_string());
        self.report(Reach::Closed { obstacle, port: bound.port(), to: None, public: None });
    }

    fn report(&self, reach: Reach) {
        if self.reach() != reach {
            match reach {
                Reach::Open(_) => tracing::info!("{reach}"),
                _ => tracing::warn!("{reach}"),
            }
            self.state().reach = reach;
        }
    }
}

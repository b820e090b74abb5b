//! The handle by which a program sets who gets in, and sees who did not.

use super::ledger::Ledger;
use super::refusals::{self, Denial, Refusal, Refusals};
use crate::Limits;
use crate::internal::AdminSecret;
use parking_lot::{Mutex, MutexGuard};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;

const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

type BanCheck = dyn Fn(IpAddr) -> Option<String> + Send + Sync;
type AdminHandler = dyn Fn(&str, SocketAddr) -> Result<String, String> + Send + Sync;

/// Who gets into a server. Take it from [`Listener::gate`](crate::Listener::gate); it works from
/// any thread, before the server starts and while it runs.
#[derive(Clone)]
pub struct Gate(Arc<Shared>);

#[derive(Default)]
struct Shared {
    ledger: Mutex<Ledger>,
    refusals: Mutex<Refusals>,
    hooks: Mutex<Hooks>,
    /// Each command under way holds a receiver.
    commands: watch::Sender<()>,
}

#[derive(Default)]
struct Hooks {
    bans: Option<Arc<BanCheck>>,
    admin: Option<Admin>,
    allows_remote_admin: bool,
}

#[derive(Clone)]
pub(crate) struct Admin {
    pub secret: AdminSecret,
    pub handler: Arc<AdminHandler>,
}

impl Gate {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// Refuses the players and queries of every address for which `check` gives a reason, which
    /// the client is told. It runs on the network's thread, so it must not wait.
    ///
    /// It is asked when a client connects and when its address changes. Administrators are not
    /// checked, so that one who bans their own address can undo that.
    pub fn set_bans(&self, check: impl Fn(IpAddr) -> Option<String> + Send + Sync + 'static) {
        self.0.hooks.lock().bans = Some(Arc::new(check));
    }

    /// Opens the admin channel to those on this machine who know `secret`. `handler` gets each
    /// line of [`administer`](crate::internal::administer) and its sender, on a thread where it may wait.
    pub fn set_admin(
        &self,
        secret: AdminSecret,
        handler: impl Fn(&str, SocketAddr) -> Result<String, String> + Send + Sync + 'static,
    ) {
        self.0.hooks.lock().admin = Some(Admin { secret, handler: Arc::new(handler) });
    }

    /// Whether other machines may use the admin channel too. At first they may not.
    pub fn allow_remote_admin(&self, is_allowed: bool) {
        self.0.hooks.lock().allows_remote_admin = is_allowed;
    }

    /// How many clients were turned away or dropped so far, for every cause.
    pub fn refusals(&self) -> impl Iterator<Item = (Refusal, u64)> + use<> {
        self.0.refusals.lock().counts()
    }

    /// How many players and spectators are connected, with those who are joining.
    pub fn connections(&self) -> usize {
        self.ledger().connections() as usize
    }

    pub(crate) fn limits(&self) -> Limits {
        self.ledger().limits.clone()
    }

    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.ledger.lock()
    }

    pub(crate) fn check_ban(&self, ip: IpAddr) -> Result<(), Denial> {
        let bans = self.0.hooks.lock().bans.clone();
        bans.and_then(|check| check(ip)).map_or(Ok(()), |reason| Err(Refusal::Banned.because(reason)))
    }

    pub(crate) fn admin(&self, is_local: bool) -> Result<Admin, Denial> {
        let hooks = self.0.hooks.lock();
        match &hooks.admin {
            None => Err(Refusal::AdminOff.because("administration is off on this server")),
            Some(_) if !is_local && !hooks.allows_remote_admin => {
                Err(Refusal::AdminOff.because("remote administration is off on this server"))
            }
            Some(admin) => Ok(admin.clone()),
        }
    }

    pub(crate) fn begin_command(&self) -> watch::Receiver<()> {
        self.0.commands.subscribe()
    }

    /// Call it before closing the endpoint, so that the command that stopped the server gets its reply.
    pub(crate) async fn finish_commands(&self) {
        let _ = tokio::time::timeout(REPLY_TIMEOUT, self.0.commands.closed()).await;
    }

    /// Counts a refusal, and logs it unless there were too many lately.
    pub(crate) fn record(&self, address: SocketAddr, denial: &Denial) {
        let unlogged = self.0.refusals.lock().count(denial.cause, Instant::now());
        if let Some(unlogged) = unlogged {
            refusals::log(address, denial, unlogged);
        }
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gate").field("limits", &self.limits()).finish_non_exhaustive()
    }
}

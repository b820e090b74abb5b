//! The bans, limits and refusal counts that all of a server's transports and rooms share.

use super::address_limits::AddressLimits;
use super::limits::Limits;
use super::refusals::{Refusal, RefusalCounts, RefusalKind};
use core::net::{IpAddr, SocketAddr};
use parking_lot::{Mutex, MutexGuard};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

type BanCheck = dyn Fn(IpAddr) -> Option<String> + Send + Sync;

/// Decides who gets into a server. Its clones work from any thread.
///
/// Every address given to it must have been validated, or a forged one could use up another's limits.
#[derive(Clone, Default)]
pub struct AccessControl(Arc<AccessState>);

#[derive(Default)]
struct AccessState {
    addresses: Mutex<AddressLimits>,
    refusals: Mutex<RefusalCounts>,
    bans: Mutex<Option<Arc<BanCheck>>>,
}

impl AccessControl {
    /// Replaces the limits. Call it before the first client connects.
    pub fn set_limits(&self, limits: Limits) {
        self.addresses().limits = limits;
    }

    /// The limits in force.
    pub fn limits(&self) -> Limits {
        self.addresses().limits.clone()
    }

    /// Refuses the players and queries of every address for which `check` gives a reason, which the client is told.
    ///
    /// It is called when a client connects, and each second for one that has moved to another address.
    /// It runs between ticks, so it must not wait.
    pub fn set_bans(&self, check: impl Fn(IpAddr) -> Option<String> + Send + Sync + 'static) {
        *self.0.bans.lock() = Some(Arc::new(check));
    }

    /// How many clients have been refused or dropped so far, for every kind of refusal.
    pub fn refusals(&self) -> impl Iterator<Item = (RefusalKind, u64)> + use<> {
        self.0.refusals.lock().counts()
    }

    /// How many players and spectators are connected or joining.
    pub fn connections(&self) -> usize {
        self.addresses().connections as usize
    }

    /// Counts a handshake, whatever it is for.
    pub fn check_handshake(&self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        self.addresses().count_handshake(ip, now)
    }

    /// Counts a status query.
    pub fn check_query(&self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        self.check_ban(ip)?;
        self.addresses().count_query(ip, now)
    }

    /// Counts an administrator's login. Bans do not apply, so that one who bans their own address can undo that.
    pub fn check_admin_secret(&self, ip: IpAddr, is_right: bool, now: Duration) -> Result<(), Refusal> {
        self.addresses().count_admin_secret(ip, is_right, now)
    }

    /// Counts a connection that wants to play or watch.
    pub fn admit(&self, address: SocketAddr, now: Duration) -> Result<ConnectionPermit, Refusal> {
        self.admit_charging(address, address.ip(), now)
    }

    /// As [`Self::admit`], but all its use counts toward the limits of `charged_to`.
    pub fn admit_charging(
        &self,
        address: SocketAddr,
        charged_to: IpAddr,
        now: Duration,
    ) -> Result<ConnectionPermit, Refusal> {
        self.check_ban(address.ip())?;
        self.addresses().add_connection(charged_to, now)?;
        Ok(ConnectionPermit { access: self.clone(), address, charged_to })
    }

    /// Counts a file that is downloaded outside a match.
    pub fn check_download(&self, ip: IpAddr, bytes: usize, now: Duration) -> Result<(), Refusal> {
        self.addresses().count_download(ip, bytes, now)
    }

    /// Counts a refusal, and logs it unless there have been too many of its kind lately.
    pub fn record(&self, address: SocketAddr, refusal: &Refusal, now: Duration) {
        let unlogged = self.0.refusals.lock().count(refusal.kind, now);
        if let Some(unlogged) = unlogged {
            refusal.log(address, unlogged);
        }
    }

    /// Fails if `ip` is banned.
    pub fn check_ban(&self, ip: IpAddr) -> Result<(), Refusal> {
        let bans = self.0.bans.lock().clone();
        bans.and_then(|check| check(ip)).map_or(Ok(()), |reason| Err(RefusalKind::Banned.because(reason)))
    }

    pub(crate) fn addresses(&self) -> MutexGuard<'_, AddressLimits> {
        self.0.addresses.lock()
    }
}

impl fmt::Debug for AccessControl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AccessControl").field("limits", &self.limits()).finish_non_exhaustive()
    }
}

/// Counts one connection toward the limits until it is dropped.
pub struct ConnectionPermit {
    pub(crate) access: AccessControl,
    pub(crate) address: SocketAddr,
    /// Whose limits its use counts toward, even after it moves.
    pub(crate) charged_to: IpAddr,
}

impl ConnectionPermit {
    /// The address that the client connected from.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub(crate) fn admit_person(&self, now: Duration) -> Result<PersonPermit, Refusal> {
        self.access.addresses().add_person(self.charged_to, now)?;
        Ok(PersonPermit { access: self.access.clone(), ip: self.charged_to })
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.access.addresses().remove_connection(self.charged_to);
    }
}

/// Counts a player or a spectator toward their address's limit until it is dropped, connected or not.
pub(crate) struct PersonPermit {
    access: AccessControl,
    ip: IpAddr,
}

impl Drop for PersonPermit {
    fn drop(&mut self) {
        self.access.addresses().remove_person(self.ip);
    }
}

//! The web server from its socket to its thread.

use super::https_certificate::ReloadingCertificate;
use super::routes::Site;
use super::webtransport_certificates::{ByProtocol, RotatingCertificates};
use super::{SiteOptions, accept, bundle::Bundle};
use crate::service::Service;
use crate::trust::{Identity, quic_tls, server_tls};
use crate::wire::{Purpose, settings};
use cinderkeep_session::is_private;
use rustls::server::ResolvesServerCert;
use rustls::sign::SingleCertAndKey;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::{io, sync::Arc, thread, time::SystemTime};
use tokio::sync::{oneshot, watch};

#[derive(Debug)]
pub(crate) struct WebServer {
    socket: TcpListener,
    address: SocketAddr,
    options: SiteOptions,
    bundle: Option<Bundle>,
    https: Arc<dyn ResolvesServerCert>,
    quic: Arc<ByProtocol>,
}

impl WebServer {
    pub fn new(socket: TcpListener, options: SiteOptions, identity: &Identity) -> Result<Self, String> {
        let https: Arc<dyn ResolvesServerCert> = match &options.tls {
            Some(files) => Arc::new(ReloadingCertificate::open(files.clone())?),
            None => Arc::new(SingleCertAndKey::from(identity.key.clone())),
        };
        let rotating = RotatingCertificates::new(options.rotation_period, SystemTime::now())?;
        let quic = Arc::new(ByProtocol { native: identity.key.clone(), webtransport: Arc::new(rotating) });
        let address = socket.local_addr().map_err(|error| error.to_string())?;
        let bundle = options.bundle.as_deref().map(Bundle::open).transpose()?;
        Ok(Self { socket, address, bundle, options, https, quic })
    }

    /// Makes the UDP socket take browsers too. `purposes` are all that it then takes.
    pub fn enable_webtransport(&self, config: &mut quinn::ServerConfig, purposes: &[Purpose]) {
        config.crypto = quic_tls(self.quic.clone(), purposes);
        config.transport_config(settings::server_transport_for_browsers());
    }

    pub fn url(&self) -> String {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable = interfaces.filter(|it| {
            !it.is_link_local() && !it.is_p2p() && it.oper_status != if_addrs::IfOperStatus::Down
        });
        url(self.address, usable.map(|it| it.ip()), self.options.tls.is_some())
    }

    pub fn spawn(self, service: impl Service) -> io::Result<WebThread> {
        let ((stop, stopping), (ends_on_drop, ended)) = (watch::channel(None), oneshot::channel());
        let (tls, socket) = (Arc::new(server_tls(self.https)).into(), self.socket);
        let site =
            Site::new(service, self.bundle, self.quic.webtransport.clone(), self.options.proxies, stopping);
        let serve = move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let served = runtime.block_on(accept::run(socket, tls, site));
            // A file on a disk that hangs must not hold up the exit.
            runtime.shutdown_background();
            served
        };
        thread::Builder::new().name("web".into()).spawn(move || {
            serve().unwrap_or_else(|error| tracing::error!(%error, "cannot serve browsers"));
            drop(ends_on_drop);
        })?;
        Ok(WebThread { stop, ended })
    }
}

/// Dropping it ends the thread too.
pub(crate) struct WebThread {
    stop: watch::Sender<Option<String>>,
    ended: oneshot::Receiver<()>,
}

impl WebThread {
    /// Tells every WebSocket `reason`, and waits until they have closed and the port is free.
    pub async fn close(self, reason: &str) {
        self.stop.send_replace(Some(reason.into()));
        let _ = self.ended.await;
    }
}

fn url(bound: SocketAddr, machine: impl Iterator<Item = IpAddr>, has_certificate: bool) -> String {
    let ip = match bound.ip() {
        ip if !ip.is_unspecified() => ip,
        ip => {
            let reachable = machine.filter(|it| !it.is_loopback() && (it.is_ipv4() || ip.is_ipv6()));
            let best = reachable.min_by_key(|&it| match it {
                // A machine is the .1 of its containers' and virtual machines' networks, and a VPN is seldom 192.168.
                IpAddr::V4(ip) => (false, ip.octets()[3] == 1, ip.is_private(), ip.octets()[0] != 192),
                IpAddr::V6(_) => (true, false, is_private(it), false),
            });
            best.unwrap_or(Ipv4Addr::LOCALHOST.into())
        }
    };
    let scheme = if is_private(ip) && !has_certificate { "http" } else { "https" };
    format!("{scheme}://{}/", SocketAddr::new(ip, bound.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_link_has_the_address_that_friends_can_reach_and_is_plain_only_on_a_private_one() {
        for (bound, machine, has_certificate, expected) in [
            ("[::]:9", "127.0.0.1 2001:db8::1 172.17.0.1 192.168.1.5", false, "http://192.168.1.5:9/"),
            ("[::]:9", "172.17.0.1 203.0.113.5", false, "https://203.0.113.5:9/"),
            ("[::]:9", "10.8.0.6 192.168.56.1 192.168.1.5", false, "http://192.168.1.5:9/"),
            ("[::]:9", "10.0.0.5 203.0.113.5", false, "https://203.0.113.5:9/"),
            ("0.0.0.0:9", "::1 fd00::1", false, "http://127.0.0.1:9/"),
            ("[::1]:9", "192.168.1.5", false, "http://[::1]:9/"),
            ("10.0.0.2:9", "192.168.1.5", true, "https://10.0.0.2:9/"),
        ] {
            let machine = machine.split(' ').map(|it| it.parse().unwrap());
            assert_eq!(url(bound.parse().unwrap(), machine, has_certificate), expected);
        }
    }
}

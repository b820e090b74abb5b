//! Chooses among a router's WAN connection services. The library takes the first that is listed, which on a
//! DSL router is often an idle one.

use super::reachability::is_public;
use igd_next::aio::{Provider, tokio::Tokio};
use quick_xml::{Reader, events::Event};
use std::net::IpAddr;
use std::time::Duration;
use tokio::runtime::Runtime;
use url::Url;

pub(super) type Gateway = igd_next::aio::Gateway<Tokio>;

const WAN_SERVICES: [&str; 3] = [
    "urn:schemas-upnp-org:service:WANIPConnection:1",
    "urn:schemas-upnp-org:service:WANIPConnection:2",
    "urn:schemas-upnp-org:service:WANPPPConnection:1",
];
/// A DSL router may list one for each of its eight virtual circuits, and of both kinds.
const MAX_SERVICES: usize = 16;
const MAX_DESCRIPTION_BYTES: u64 = 1 << 20;
const DESCRIPTION_TIMEOUT: Duration = Duration::from_secs(5);

/// A service, and what it says of its connection.
pub(super) struct WanService {
    pub gateway: Gateway,
    pub external_ip: Option<IpAddr>,
    /// An idle service may still give the address that it last had.
    is_idle: bool,
}

impl WanService {
    pub fn query(runtime: &Runtime, gateway: Gateway) -> Self {
        let external_ip = runtime.block_on(gateway.get_external_ip()).ok().filter(|it| !it.is_unspecified());
        // Not every router tells its status.
        let is_idle =
            external_ip.is_none() || runtime.block_on(status(&gateway)).is_some_and(|it| it != "Connected");
        Self { gateway, external_ip, is_idle }
    }

    /// The best service of the router that lists `first`. A connected one with a private address may be only
    /// for the provider's television or telephone.
    pub fn choose(runtime: &Runtime, first: Gateway) -> Self {
        let mut best = Self::query(runtime, first);
        if best.is_online() {
            return best;
        }
        for gateway in other_services(&best.gateway).unwrap_or_default() {
            let service = Self::query(runtime, gateway);
            if service.is_online() {
                return service;
            }
            if service.rank() > best.rank() {
                best = service;
            }
        }
        best
    }

    /// Connected, and with a public address.
    pub fn is_online(&self) -> bool {
        !self.is_idle && self.external_ip.is_some_and(is_public)
    }

    fn rank(&self) -> (bool, bool) {
        (!self.is_idle, self.external_ip.is_some())
    }
}

async fn status(gateway: &Gateway) -> Option<String> {
    let kind = &gateway.service_type;
    let url = url_of(gateway, &gateway.control_url)?;
    let body = format!(
        "<?xml version=\"1.0\"?>\n<s:Envelope xmlns:s=\"http://schemas.xmlsoap.org/soap/envelope/\" \
        s:encodingStyle=\"http://schemas.xmlsoap.org/soap/encoding/\">\
        <s:Body><u:GetStatusInfo xmlns:u=\"{kind}\"></u:GetStatusInfo></s:Body></s:Envelope>"
    );
    let answer = Tokio::send_async(url.as_str(), &format!("\"{kind}#GetStatusInfo\""), &body).await.ok()?;
    elements(answer.as_bytes()).find(|(name, _)| name == "NewConnectionStatus").map(|(_, text)| text)
}

fn url_of(gateway: &Gateway, path: &str) -> Option<Url> {
    Url::parse(&format!("http://{}", gateway.addr)).ok()?.join(path).ok()
}

/// The other services in the router's description. The standard gives all of them the same actions and arguments.
fn other_services(first: &Gateway) -> Option<Vec<Gateway>> {
    let url = url_of(first, &first.root_url)?;
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    let agent = ureq::Agent::from(config.timeout_global(Some(DESCRIPTION_TIMEOUT)).build());
    let mut answer = agent.get(url.as_str()).call().ok()?;
    let description = answer.body_mut().with_config().limit(MAX_DESCRIPTION_BYTES).read_to_vec().ok()?;
    let asked = url_of(first, &first.control_url);
    let services =
        parse_services(&description, &url).into_iter().filter(|(_, url)| Some(url) != asked.as_ref());
    let gateway = |(service_type, url): (String, Url)| Gateway {
        service_type,
        control_url: url.into(),
        ..first.clone()
    };
    Some(services.map(gateway).collect())
}

/// Each WAN service's type and control URL. A description cannot send us to another host.
fn parse_services(description: &[u8], location: &Url) -> Vec<(String, Url)> {
    let (mut base, mut services) = (location.clone(), Vec::new());
    let (mut kind, mut control) = (None, None);
    for (name, text) in elements(description) {
        match &*name {
            "URLBase" => base = location.join(&text).unwrap_or(base),
            "serviceType" => kind = Some(text).filter(|it| WAN_SERVICES.contains(&&**it)),
            "controlURL" => control = Some(text),
            "service" => services.extend(kind.take().zip(control.take())),
            _ => {}
        }
    }
    let resolved = services.into_iter().filter_map(|(kind, path)| Some((kind, base.join(&path).ok()?)));
    resolved
        .filter(|(_, url)| url.scheme() == "http" && url.host() == location.host())
        .take(MAX_SERVICES)
        .collect()
}

/// Each element's name and last text, in the order in which they end, up to the first XML error.
fn elements(xml: &[u8]) -> impl Iterator<Item = (String, String)> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    std::iter::from_fn(move || {
        let mut text = String::new();
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).ok()? {
                Event::Start(_) => text.clear(),
                Event::Text(part) => text = part.unescape().unwrap_or_default().trim().into(),
                Event::End(end) => {
                    return Some((String::from_utf8_lossy(end.local_name().as_ref()).into(), text));
                }
                Event::Eof => return None,
                _ => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_wan_services_on_the_router_itself_are_listed() {
        let service = |kind: &str, control: &str| {
            format!(
                "<service><controlURL> {control} </controlURL><serviceType>{kind}</serviceType></service>"
            )
        };
        let [ip, _, ppp] = WAN_SERVICES;
        let services = [
            service("urn:schemas-upnp-org:service:Layer3Forwarding:1", "/l3"),
            service(ip, "ip?a=1&amp;b=2"),
            service(ppp, "http://192.0.2.9/elsewhere"),
            service(ppp, "/ppp"),
        ];
        let description =
            format!("<root>{}<URLBase>http://192.0.2.1:81/base/</URLBase></root>", services.concat());
        let location = Url::parse("http://192.0.2.1/device.xml").unwrap();
        let found = parse_services(description.as_bytes(), &location);
        assert_eq!(
            found.iter().map(|(kind, url)| (&**kind, url.as_str())).collect::<Vec<_>>(),
            [(ip, "http://192.0.2.1:81/base/ip?a=1&b=2"), (ppp, "http://192.0.2.1:81/ppp")]
        );
    }
}

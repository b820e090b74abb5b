//! A home router's UPnP side, as the Internet Gateway Device's WANIPConnection:1 describes it.

use crate::{LAN_ROUTER, has_own_network};
use std::collections::{BTreeMap, BTreeSet};
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

const SERVICE: &str = "urn:schemas-upnp-org:service:WANIPConnection:1";
const PPP_SERVICE: &str = "urn:schemas-upnp-org:service:WANPPPConnection:1";
const KEY: [&str; 3] = ["NewRemoteHost", "NewExternalPort", "NewProtocol"];
const VALUE: [&str; 5] =
    ["NewInternalPort", "NewInternalClient", "NewEnabled", "NewPortMappingDescription", "NewLeaseDuration"];

/// It serves until the test's process ends.
pub struct StandInRouter(Arc<Mutex<RouterState>>);

/// What a test may read and change at any time.
#[derive(Default)]
pub struct RouterState {
    /// What it gives as its address on the internet.
    pub outside: String,
    /// Whether it refuses leases that end.
    pub is_only_permanent: bool,
    /// Whether it refuses every mapping.
    pub is_locked: bool,
    /// The ports that it keeps for other means of forwarding, and refuses as IGDv2 does.
    pub reserved_ports: BTreeSet<u16>,
    /// The status and the address of each PPP service that it lists before its own. They map no port.
    pub other_services: Vec<(&'static str, &'static str)>,
    /// By the outside port: `IP:PORT` inside, and the lease in seconds.
    pub udp_ports: BTreeMap<u16, (String, u32)>,
}

impl StandInRouter {
    /// # Panics
    /// Outside [`in_own_network`](crate::in_own_network).
    pub fn start(outside: &str) -> Self {
        assert!(has_own_network(), "a stand-in router needs a network of its own");
        let state = Arc::new(Mutex::new(RouterState { outside: outside.into(), ..RouterState::default() }));
        let web = tiny_http::Server::http((LAN_ROUTER, 0)).expect("a free port");
        answer_searches(format!("http://{}/device.xml", web.server_addr()));
        let shared = state.clone();
        thread::spawn(move || {
            for mut request in web.incoming_requests() {
                let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                let (status, text) = match request.url() {
                    "/device.xml" => (200, device(shared.lock().unwrap().other_services.len())),
                    "/service.xml" => (200, actions()),
                    path => shared.lock().unwrap().control(path, &body),
                };
                let _ = request.respond(tiny_http::Response::from_string(text).with_status_code(status));
            }
        });
        Self(state)
    }

    /// It answers nothing for as long as this is held.
    pub fn state(&self) -> MutexGuard<'_, RouterState> {
        self.0.lock().unwrap()
    }
}

impl RouterState {
    fn control(&mut self, path: &str, body: &str) -> (u16, String) {
        let (status, inside) = match self.act(path, body) {
            Ok((action, results)) => {
                (200, format!("<u:{action}Response xmlns:u='{SERVICE}'>{results}</u:{action}Response>"))
            }
            Err(code) => {
                let error = format!("<errorCode>{code}</errorCode><errorDescription>No</errorDescription>");
                (500, format!("<s:Fault><detail><UPnPError>{error}</UPnPError></detail></s:Fault>"))
            }
        };
        let namespace = "http://schemas.xmlsoap.org/soap/envelope/";
        (status, format!("<s:Envelope xmlns:s='{namespace}'><s:Body>{inside}</s:Body></s:Envelope>"))
    }

    /// The action's name and results, or an error code.
    fn act(&mut self, path: &str, body: &str) -> Result<(&'static str, String), u16> {
        let other =
            path.strip_prefix("/other/").and_then(|it| self.other_services.get(it.parse::<usize>().ok()?));
        if !body.contains(if other.is_some() { PPP_SERVICE } else { SERVICE }) {
            return Err(401);
        }
        let (status, outside) = other.copied().unwrap_or(("Connected", &self.outside));
        if body.contains(":GetStatusInfo") {
            return Ok(("GetStatusInfo", format!("<NewConnectionStatus>{status}</NewConnectionStatus>")));
        }
        if body.contains(":GetExternalIPAddress") {
            return Ok((
                "GetExternalIPAddress",
                format!("<NewExternalIPAddress>{outside}</NewExternalIPAddress>"),
            ));
        }
        if other.is_some() {
            return Err(501);
        }
        let argument = |name: &str| body.split_once(&format!("<{name}>"))?.1.split('<').next();
        let text = |name| argument(name).ok_or(402_u16);
        let port: u16 = text("NewExternalPort")?.parse().or(Err(402_u16))?;
        if self.is_locked || text("NewProtocol")? != "UDP" {
            return Err(606);
        }
        if body.contains(":DeletePortMapping") {
            return self.udp_ports.remove(&port).map(|_| ("DeletePortMapping", String::new())).ok_or(714);
        }
        let inside = format!("{}:{}", text("NewInternalClient")?, text("NewInternalPort")?);
        let lease = text("NewLeaseDuration")?.parse().or(Err(402_u16))?;
        if self.is_only_permanent && lease != 0 {
            return Err(725);
        }
        if self.reserved_ports.contains(&port) {
            return Err(729);
        }
        if self.udp_ports.get(&port).is_some_and(|(owner, _)| *owner != inside) {
            return Err(718);
        }
        self.udp_ports.insert(port, (inside, lease));
        Ok(("AddPortMapping", String::new()))
    }
}

fn answer_searches(location: String) {
    let group = Ipv4Addr::new(239, 255, 255, 250);
    let searches = UdpSocket::bind((group, 1900)).expect("SSDP's port is free");
    searches.join_multicast_v4(&group, &LAN_ROUTER).expect("the link takes multicast");
    let answers = UdpSocket::bind((LAN_ROUTER, 0)).expect("a free port");
    thread::spawn(move || {
        let mut packet = [0; 1500];
        while let Ok((length, from)) = searches.recv_from(&mut packet) {
            if String::from_utf8_lossy(&packet[..length]).contains(SERVICE) {
                let answer = format!("HTTP/1.1 200 OK\r\nST: {SERVICE}\r\nLOCATION: {location}\r\n\r\n");
                let _ = answers.send_to(answer.as_bytes(), from);
            }
        }
    });
}

fn device(other_services: usize) -> String {
    let service = |kind: &str, control: &str| {
        format!(
            "<service><serviceType>{kind}</serviceType><SCPDURL>/service.xml</SCPDURL>\
            <controlURL>{control}</controlURL></service>"
        )
    };
    let others: String =
        (0..other_services).map(|it| service(PPP_SERVICE, &format!("/other/{it}"))).collect();
    format!(
        "<root><device><serviceList>{others}{}</serviceList></device></root>",
        service(SERVICE, "/control")
    )
}

fn actions() -> String {
    let action = |name: &str, arguments: &[&str]| {
        let argument = |name| format!("<argument><name>{name}</name><direction>in</direction></argument>");
        let arguments: String = arguments.iter().map(argument).collect();
        format!("<action><name>{name}</name><argumentList>{arguments}</argumentList></action>")
    };
    let (add, delete) =
        (action("AddPortMapping", &[&KEY[..], &VALUE].concat()), action("DeletePortMapping", &KEY));
    format!("<scpd><actionList>{add}{delete}</actionList></scpd>")
}

//! Hosts or joins a match of any game, as the command line says.

use cinderkeep_engine::{ClientStatus, Game, JoinRequest, LinkProfile, Netcode, Server, ServerConfig};
use cinderkeep_quic::{ConnectOptions, DEFAULT_PORT, Hosted, Identity, Listener, Remote, Trust, WebOptions};
use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr};

const USAGE: &str = "`host [IP[:PORT]] [--netcode NAME] [--web DIR]` or `join [HOST[:PORT]]`, \
    with `--name NAME` and `--link rtt=150,loss=5`";

enum Role {
    Host(SocketAddr),
    Join(String),
}

struct Arguments {
    role: Role,
    name: String,
    link: Option<LinkProfile>,
    netcode: Netcode,
    web: Option<String>,
}

impl Arguments {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let (mut words, mut name, mut link) = (Vec::new(), "Player".to_owned(), None);
        let (mut netcode, mut web) = (Netcode::default(), None);
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                "--name" => name = value()?,
                "--link" => link = Some(value()?.parse().map_err(|error| format!("--link: {error}"))?),
                "--netcode" => netcode = value()?.parse().map_err(|error| format!("--netcode: {error}"))?,
                "--web" => web = Some(value()?),
                flag if flag.starts_with('-') => return Err(format!("unknown option {flag:?}: use {USAGE}")),
                _ => words.push(argument),
            }
        }
        let role = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] | ["host"] => Role::Host((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into()),
            ["host", address] => Role::Host(
                cinderkeep_quic::parse_listen_address(address)
                    .map_err(|error| format!("cannot host on {address:?}: {error}"))?,
            ),
            ["join"] => Role::Join(Ipv4Addr::LOCALHOST.to_string()),
            ["join", address] => Role::Join(address.to_owned()),
            _ => return Err(format!("cannot understand {:?}: use {USAGE}", words.join(" "))),
        };
        Ok(Self { role, name, link, netcode, web })
    }
}

pub struct Connection<G: Game> {
    pub remote: Remote<G>,
    /// The host's server, which stops when this is dropped.
    hosted: Option<Hosted>,
}

impl<G: Game> Connection<G> {
    /// Ends the program with one line if the arguments are wrong or the match cannot be hosted.
    pub fn from_command_line(game: G) -> Self {
        if std::env::args_os().any(|argument| argument == "--help" || argument == "-h") {
            println!("Use {USAGE}.");
            std::process::exit(0);
        }
        let arguments = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
        let arguments = Arguments::parse(arguments).unwrap_or_else(|error| exit(2, &error));
        Self::open(game, arguments).unwrap_or_else(|error| exit(1, &error.to_string()))
    }

    fn open(
        game: G,
        Arguments { role, name, link, netcode, web }: Arguments,
    ) -> Result<Self, Box<dyn Error>> {
        let seed = RandomState::new().hash_one(());
        let (address, trust, hosted) = match role {
            Role::Join(address) => (address, Trust::Any, None),
            Role::Host(address) => {
                let identity = Identity::ephemeral()?;
                let mut config = ServerConfig::new(netcode);
                config.seed = seed;
                let mut listener = Listener::bind(address, &identity)?;
                if let Some(folder) = web {
                    listener.enable_web(WebOptions::new(folder))?;
                    println!("web on {}", listener.web_url().unwrap_or_default());
                }
                let hosted = listener.spawn(Server::new(game, config)?)?;
                (hosted.local_addr().to_string(), Trust::Only(identity.fingerprint()), Some(hosted))
            }
        };
        let mut options = ConnectOptions::new(address, JoinRequest::new(&name), trust);
        (options.link, options.seed) = (link, seed);
        Ok(Self { remote: Remote::connect(options), hosted })
    }

    /// One line for the player: how the connection is doing, or why it ended.
    pub fn status(&self) -> String {
        let client = self.remote.client();
        let ping_ms = client.stats().round_trip.as_millis();
        match (client.status(), &self.hosted) {
            (ClientStatus::Connecting, _) => "Connecting...".to_owned(),
            (ClientStatus::Closed(reason), _) => format!("Disconnected: {reason}"),
            (_, Some(hosted)) => format!("Hosting on {}, ping {ping_ms} ms", hosted.local_addr()),
            (_, None) => format!("Ping {ping_ms} ms"),
        }
    }
}

fn exit(status: i32, reason: &str) -> ! {
    eprintln!("error: {reason}");
    std::process::exit(status)
}

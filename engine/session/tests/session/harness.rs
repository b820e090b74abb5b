//! A server and its clients. A client's address is a number, and a client is known by its index.

use crate::game::{Input, Walker, Walkers};
use cinderkeep_engine::{
    Button, Client, ClientStatus, Game, JoinRequest, Packet, PlayerId, Server, ServerConfig,
};
use cinderkeep_session::*;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::mpsc;
use std::time::Duration;

pub const ANY: Destination = Destination::Any;
pub const QUICK: Destination = Destination::QuickMatch(None);
const FRAME: Duration = Duration::from_millis(8);

pub fn ip(host: u8) -> IpAddr {
    [192, 0, 2, host].into()
}

pub fn room(name: &str) -> Destination {
    Destination::Room(name.into())
}

pub fn config(seats: u32, password: Option<&str>) -> ServerConfig {
    let mut config = ServerConfig::default();
    (config.max_players, config.password) = (seats, password.map(String::from));
    config
}

pub fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

pub fn with_password(password: &str) -> JoinRequest {
    JoinRequest::new("Ada").with_password(Some(password.into()))
}

pub fn matches(config: ServerConfig) -> impl Fn(&str) -> Result<Match<Walkers>, RoomError> {
    move |_| Ok(Match::new(Server::new(Walkers(None), config.clone()).unwrap()))
}

/// Named rooms and pools, all with `config`.
pub fn rooms(named: &[&str], pools: &[&str], config: &ServerConfig) -> Rooms<Walkers> {
    let mut rooms = Rooms::new("Keep");
    named.iter().for_each(|name| rooms.add_room(name, matches(config.clone())).unwrap());
    pools.iter().for_each(|name| rooms.add_pool(name, 1, matches(config.clone())).unwrap());
    rooms
}

pub struct Harness {
    pub network: SandboxNetwork,
    pub server: SessionSandbox<Walkers>,
    pub clients: BTreeMap<usize, ClientSession<Walkers, SandboxTransport>>,
    clients_made: usize,
}

impl Harness {
    pub fn new(rooms: Rooms<Walkers>) -> Self {
        Self::with(rooms, Limits::default(), 1)
    }

    pub fn with(rooms: Rooms<Walkers>, limits: Limits, seed: u64) -> Self {
        let network = SandboxNetwork::new("rtt=60,jitter=10,loss=2".parse().unwrap(), seed);
        let server = SessionSandbox::new(rooms, limits, &network);
        Self { network, server, clients: BTreeMap::new(), clients_made: 0 }
    }

    /// One frame, in which every client walks.
    pub fn step(&mut self) {
        self.network.advance(FRAME);
        self.server.poll();
        let (now, input) = (self.network.now(), Input { walks: Button { held: true, pressed: false } });
        for session in self.clients.values_mut() {
            session.receive(now);
            session.client.frame(now, &input);
            session.transmit();
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / FRAME.as_secs_f64()) as u32).for_each(|_| self.step());
    }

    /// Steps until `check` finds something, for at most two virtual minutes.
    #[track_caller]
    pub fn until<T>(&mut self, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let found = (0..15_000).find_map(|_| {
            self.step();
            check(self)
        });
        found.expect("it should have happened by now")
    }

    pub fn connect(&mut self, host: u8, destination: &Destination, request: JoinRequest) -> usize {
        let session =
            ClientSession::new(self.network.connect(ip(host)), destination, request, self.network.now());
        self.clients_made += 1;
        self.clients.insert(self.clients_made, session);
        self.clients_made
    }

    /// The client once it has a scene, or why it was refused.
    #[track_caller]
    pub fn try_join(
        &mut self,
        host: u8,
        destination: &Destination,
        request: JoinRequest,
    ) -> Result<usize, String> {
        let client = self.connect(host, destination, request);
        self.outcome(client)
    }

    #[track_caller]
    pub fn outcome(&mut self, client: usize) -> Result<usize, String> {
        self.until(|it| match it.client(client).status() {
            ClientStatus::Closed(reason) => Some(Err(reason.clone())),
            _ => it.client(client).scene().map(|_| Ok(client)),
        })
    }

    #[track_caller]
    pub fn join(&mut self, host: u8, destination: &Destination, name: &str) -> usize {
        self.try_join(host, destination, JoinRequest::new(name)).unwrap()
    }

    #[track_caller]
    pub fn refusal(&mut self, host: u8, destination: &Destination) -> String {
        self.try_join(host, destination, JoinRequest::new("Late")).unwrap_err()
    }

    /// Why a client of another game is refused.
    pub fn refusal_of_another_game(&mut self, host: u8, destination: &Destination) -> String {
        let mut transport = self.network.connect(ip(host));
        say_hello::<EmptyGame>(&mut transport, destination, with_password("sesame"));
        self.close_reason(&mut transport, |_| {})
    }

    /// Calls `misbehave` in each frame until the server closes the connection.
    #[track_caller]
    pub fn close_reason(
        &mut self,
        transport: &mut SandboxTransport,
        mut misbehave: impl FnMut(&mut SandboxTransport),
    ) -> String {
        self.until(|it| {
            misbehave(transport);
            let mut arrivals = Vec::new();
            transport.receive(it.network.now(), &mut arrivals);
            let (_, Packet::Close(reason)) = arrivals.pop()? else { return None };
            Some(reason)
        })
    }

    pub fn leave(&mut self, client: usize) {
        self.clients.remove(&client);
        self.run(1.0);
    }

    pub fn client(&self, client: usize) -> &Client<Walkers> {
        &self.clients[&client].client
    }

    pub fn room_of(&self, client: usize) -> &str {
        self.clients[&client].room().unwrap()
    }

    #[track_caller]
    pub fn closed_for(&mut self, client: usize) -> String {
        self.until(|it| match it.client(client).status() {
            ClientStatus::Closed(reason) => Some(reason.clone()),
            _ => None,
        })
    }

    /// The server moves the client's walker, and the client sees that.
    #[track_caller]
    pub fn assert_in_control(&mut self, client: usize) {
        let steps = |it: &mut Self| it.own_walker(client).map(|walker| walker.steps);
        let before = self.until(steps);
        self.until(|it| steps(it).filter(|steps| *steps > before + 30));
    }

    pub fn own_walker(&self, client: usize) -> Option<&Walker> {
        let scene = self.client(client).scene()?;
        Some(scene.world().owned_by(scene.local_player()?)?.1)
    }

    pub fn names_seen_by(&mut self, client: usize) -> Vec<String> {
        self.run(0.5);
        self.client(client)
            .scene()
            .unwrap()
            .world()
            .iter::<Walker>()
            .map(|(_, it)| it.name.to_string())
            .collect()
    }

    /// Each room as `name:players`, with `+spectators` if it has any.
    pub fn occupancy(&self) -> String {
        let describe = |it: &RoomStatus| match it.spectators {
            0 => format!("{}:{}", it.name, it.players),
            spectators => format!("{}:{}+{spectators}", it.name, it.players),
        };
        self.server.registry.status().rooms.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    pub fn refused(&self, kind: RefusalKind) -> u64 {
        self.server.access.refusals().find(|it| it.0 == kind).unwrap().1
    }

    pub fn counters(&self) -> Counters {
        self.server.registry.counters(self.network.now())
    }

    #[track_caller]
    pub fn with_server<T: Send + 'static>(
        &mut self,
        room: &str,
        work: impl FnOnce(&mut Server<Walkers>) -> T + Send + 'static,
    ) -> T {
        let (reply, answer) = mpsc::channel();
        self.server.registry.run(room, work, move |result| reply.send(result).unwrap()).unwrap();
        self.until(|_| answer.try_recv().ok())
    }

    pub fn people(&mut self, room: &str) -> Vec<Person> {
        let (reply, answer) = mpsc::channel();
        self.server.registry.list_people(room, move |people| reply.send(people).unwrap()).unwrap();
        self.until(|_| answer.try_recv().ok())
    }

    pub fn kick(&mut self, room: &str, player: PlayerId, reason: &'static str) {
        assert!(self.with_server(room, move |server| server.kick(player, reason)));
    }

    /// Takes an address offline until the server has lost its connections, and holds their seats.
    pub fn lose_connections_from(&mut self, host: u8) {
        self.network.set_offline(ip(host), true);
        self.run(IDLE_TIMEOUT.as_secs_f64() + 1.0);
    }
}

pub fn say_hello<G: Game>(transport: &mut SandboxTransport, destination: &Destination, request: JoinRequest) {
    transport.send(Packet::Message(greeting::encode(destination)));
    transport.send(Client::<G>::new(request).poll_transmit().unwrap());
}

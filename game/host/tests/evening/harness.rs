//! One room and its clients. A client is known by its index, and its address is a number.

use cinderkeep_engine::host::Proof;
use cinderkeep_engine::{ClientStatus, JoinRequest, PlayerId, Rpc, Server, Stage, Watch};
use cinderkeep_host::*;
use cinderkeep_session::{
    ClientSession, Destination, Limits, SandboxNetwork, SandboxTransport, SessionSandbox,
};
use cinderkeep_sim::control::*;
use cinderkeep_sim::{
    ChatLine, Cinderkeep, Input, Kill, Map, MapError, MatchState, PlayerSession, RoundTrips, Say,
};
use parking_lot::Mutex;
use std::sync::{Arc, mpsc};
use std::{collections::BTreeMap, path::Path, time::Duration};

const FRAME: Duration = Duration::from_millis(20);
pub const OWNER_TOKEN: [u8; 32] = [9; 32];

#[derive(Clone, Debug, Default)]
pub struct TestServices {
    pub now: Arc<Mutex<Duration>>,
    pub matches: Arc<Mutex<Vec<MatchRecord>>>,
    pub bans: Arc<Mutex<Vec<Identifiers>>>,
}

impl Services for TestServices {
    fn load_map(&self, name: &Path) -> Result<Map, MapError> {
        Map::find(name)
    }

    fn build_nav_graph(game: Cinderkeep) {
        game.prepare_for_bots();
    }

    fn check_recording(&self, _: &RecordingSettings) -> Result<(), HostError> {
        unreachable!("no test records")
    }

    fn record(
        &self,
        _: &mut Server<Cinderkeep>,
        _: &RecordingSettings,
        _: Option<&str>,
    ) -> Result<(), HostError> {
        unreachable!("no test records")
    }

    fn now(&self) -> Duration {
        *self.now.lock()
    }

    fn verify(&self, proof: &Proof) -> Option<PlayerKey> {
        PlayerKey::verify(proof)
    }

    fn records(&self) -> Option<&dyn ServerRecords> {
        Some(self)
    }
}

impl ServerRecords for TestServices {
    fn ban_notice(&self, key: PlayerKey) -> Option<String> {
        self.bans.lock().iter().any(|it| it.key == Some(key)).then(|| "banned".into())
    }

    fn add_ban(&self, identifiers: Identifiers, _: Duration, _: String) {
        self.bans.lock().push(identifiers);
    }

    fn add_match(&self, record: MatchRecord) {
        self.matches.lock().push(record);
    }
}

/// The latest that a client has received of each kind.
#[derive(Default)]
pub struct Received {
    pub chat: Vec<String>,
    pub info: Option<RoomInfo>,
    pub vote: Option<OpenVote>,
    pub report: Option<MatchReport>,
    pub poll: Vec<PollChoice>,
    pub counts: PollCounts,
    pub callouts: Vec<CalloutKind>,
    pub teammates: Vec<PlayerId>,
    pub pings: Vec<PlayerId>,
    /// All so far.
    pub kills: Vec<Kill>,
}

pub struct TestRoom {
    pub services: TestServices,
    pub setups: RoomSetups<TestServices>,
    network: SandboxNetwork,
    server: SessionSandbox<Cinderkeep>,
    clients: BTreeMap<usize, (ClientSession<Cinderkeep, SandboxTransport>, Received)>,
    watch: Watch<Received>,
    clients_made: usize,
}

/// Each name has a secret of its own.
pub fn request(name: &str) -> JoinRequest {
    let secret = std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0));
    PlayerSecret(secret).prove_in(JoinRequest::new(name))
}

pub fn change(settings: &[Setting]) -> MatchCommand {
    MatchCommand::Change(settings.into(), ChangeTiming::Now)
}

impl TestRoom {
    pub fn new(settings: MatchSettings) -> Self {
        Self::seeded(settings, 1)
    }

    pub fn seeded(settings: MatchSettings, seed: u64) -> Self {
        Self::with_inactivity_limit(MatchSettings { inactivity_limit: None, ..settings }, seed)
    }

    pub fn with_inactivity_limit(settings: MatchSettings, seed: u64) -> Self {
        let settings = MatchSettings { owner_token: Some(OWNER_TOKEN), ..settings };
        let (services, network) =
            (TestServices::default(), SandboxNetwork::new("rtt=60,jitter=10,loss=2".parse().unwrap(), seed));
        let (rooms, setups) = HostSettings::single("Keep", settings).start_with(&services).unwrap();
        let server = SessionSandbox::new(rooms, Limits::default(), &network);
        let mut watch = Watch::<Received>::new();
        watch.on_rpc::<ChatLine>(|received, line, _| received.chat.push(line.text));
        watch.on_rpc::<RoomInfo>(|received, info, _| received.info = Some(info));
        watch.on_rpc::<VoteStatus>(|received, status, _| received.vote = status.0);
        watch.on_rpc::<MatchReport>(|received, report, _| received.report = Some(report));
        watch.on_rpc::<Poll>(|received, poll, _| received.poll = poll.0);
        watch.on_rpc::<PollCounts>(|received, counts, _| received.counts = counts);
        watch.on_rpc::<CalloutShown>(|received, shown, _| received.callouts.push(shown.callout.kind));
        watch.on_rpc::<RoundTrips>(|received, it, _| received.pings = it.0.iter().map(|it| it.0).collect());
        watch.on_event::<Kill>(|received, kill, _| received.kills.push(*kill));
        watch.on_rpc::<TeammatePositions>(|received, it, _| {
            received.teammates = it.0.iter().map(|it| it.0).collect()
        });
        Self { services, setups, network, server, clients: BTreeMap::new(), watch, clients_made: 0 }
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME.as_secs_f32()) as u32 {
            self.network.advance(FRAME);
            *self.services.now.lock() += FRAME;
            self.server.poll();
            for (session, received) in self.clients.values_mut() {
                session.receive(self.network.now());
                session
                    .frame(self.network.now(), &Input::default())
                    .into_iter()
                    .for_each(|it| self.watch.dispatch(it, received));
            }
        }
    }

    /// The client, or why it was refused. `host` is the end of a public address.
    pub fn try_join(&mut self, host: u8, request: JoinRequest) -> Result<usize, String> {
        let client = self.connect(host, request);
        self.run(1.5);
        self.closed_for(client).map_or(Ok(client), Err)
    }

    /// Does not wait.
    pub fn connect(&mut self, host: u8, request: JoinRequest) -> usize {
        let transport = self.network.connect([192, 0, 2, host].into());
        let session = ClientSession::new(transport, &Destination::Any, request, self.network.now());
        self.clients_made += 1;
        self.clients.insert(self.clients_made, (session, Received::default()));
        self.clients_made
    }

    #[track_caller]
    pub fn join(&mut self, host: u8, name: &str) -> usize {
        self.try_join(host, request(name)).unwrap()
    }

    pub fn join_as_owner(&mut self) -> usize {
        self.try_join(200, request("Owner").with_credentials(OWNER_TOKEN)).unwrap()
    }

    pub fn leave(&mut self, client: usize) {
        self.clients.remove(&client);
        self.run(1.0);
    }

    pub fn closed_for(&self, client: usize) -> Option<String> {
        let ClientStatus::Closed(reason) = self.clients[&client].0.client.status() else { return None };
        Some(reason.clone())
    }

    pub fn is_spectating(&self, client: usize) -> bool {
        self.clients[&client].0.client.is_spectating()
    }

    pub fn received(&self, client: usize) -> &Received {
        &self.clients[&client].1
    }

    #[track_caller]
    pub fn info(&self, client: usize) -> &RoomInfo {
        self.received(client).info.as_ref().unwrap()
    }

    #[track_caller]
    pub fn last_line(&self, client: usize) -> &str {
        self.received(client).chat.last().unwrap()
    }

    #[track_caller]
    pub fn send(&mut self, client: usize, rpc: &impl Rpc) {
        self.clients.get_mut(&client).unwrap().0.client.call(rpc).unwrap();
    }

    /// Also waits for the answer.
    #[track_caller]
    pub fn call(&mut self, client: usize, rpc: &impl Rpc) {
        self.send(client, rpc);
        self.run(1.0);
    }

    #[track_caller]
    pub fn vote(&mut self, client: usize, is_yes: bool) {
        self.call(client, &Ballot { vote: self.received(client).vote.as_ref().unwrap().number, is_yes });
    }

    pub fn say(&mut self, client: usize, text: &str) {
        self.call(client, &Say { text: text.into(), team_only: false });
    }

    pub fn with_server<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Server<Cinderkeep>) -> T + Send + 'static,
    ) -> T {
        let (reply, answer) = mpsc::channel();
        self.server.registry.run("main", work, move |result| reply.send(result).unwrap()).unwrap();
        self.server.poll();
        answer.try_recv().unwrap()
    }

    pub fn as_operator<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut RoomHost<TestServices>, &mut Stage<'_, Cinderkeep>) -> T + Send + 'static,
    ) -> T {
        self.with_server(|server| server.with_host(work)).unwrap()
    }

    /// Such as `teams on keep`.
    pub fn playing(&mut self) -> String {
        self.with_server(|server| format!("{} on {}", server.game().rules().mode, server.game().map().name()))
    }

    pub fn match_state(&mut self) -> MatchState {
        self.with_server(|server| *MatchState::of(server.world()).unwrap())
    }

    pub fn sessions(&mut self) -> Vec<PlayerSession> {
        self.with_server(|server| server.world().iter::<PlayerSession>().map(|(_, it)| it.clone()).collect())
    }

    /// For at most five virtual minutes.
    #[track_caller]
    pub fn until_decided(&mut self, is_decided: bool) {
        let has_happened = (0..600).any(|_| {
            self.run(0.5);
            self.match_state().outcome.is_some() == is_decided
        });
        assert!(has_happened);
        self.run(1.0);
    }
}

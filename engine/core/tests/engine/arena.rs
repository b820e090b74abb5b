//! A tiny game for the tests, and the set-up that they share.

use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::*;
use std::time::Duration;

pub const SPEED: f32 = 10.0;
pub const RADIUS: f32 = 0.5;

#[derive(Clone, Default, Networked)]
pub struct Input {
    #[net(decays)]
    pub run: Axis,
    pub jump: Button,
    pub fire: Button,
    #[net(precision = 1.0 / 1024.0)]
    pub aim: Vec2,
}

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Session {
    #[net(owner)]
    pub player: PlayerId,
    pub name: Text<16>,
}

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Pawn {
    #[net(owner)]
    pub owner: PlayerId,
    #[net(requires)]
    pub session: Ref<Session>,
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    #[net(smooth)]
    pub facing: Angle,
    #[net(teleport)]
    pub warps: u8,
    pub health: u8,
    pub jumps: u32,
    pub jumped_at: Tick,
    pub shots: u32,
    #[net(owner_only)]
    pub secret: u32,
}

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Shot {
    pub shooter: PlayerId,
    pub number: u32,
    pub struck: Option<Ref<Pawn>>,
}

pub struct Sessions;

impl<G: Game> Behaviour<G> for Sessions {
    type Object = Session;

    fn player_joined(&self, context: &mut Context<'_, G>, player: PlayerId, name: &str) {
        context.spawn(Session { player, name: Text::truncated(name) });
    }

    fn player_left(&self, context: &mut Context<'_, G>, player: PlayerId) {
        let (session, _) = context.world().owned_by::<Session>(player).unwrap();
        context.despawn(session);
    }

    fn start(&self, context: &mut Context<'_, G>, this: &mut Session) {
        context.spawn(new_pawn(this.player, context.id_of(this)));
    }
}

/// Each player runs along a lane of their own.
pub fn new_pawn(owner: PlayerId, session: Ref<Session>) -> Pawn {
    let position = Vec2::new(0.0, owner.0 as f32 * 10.0);
    Pawn {
        owner,
        session,
        position,
        facing: Angle::default(),
        warps: 0,
        health: 100,
        jumps: 0,
        jumped_at: Tick(0),
        shots: 0,
        secret: 7,
    }
}

pub struct Control;

impl<G: Game<Input = Input>> Behaviour<G> for Control {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, G>, this: &mut Pawn) {
        let input = context.input(this.owner);
        this.position.x += input.run.value() * SPEED * context.dt();
        // Wrapping, since a damaged snapshot can hold any count.
        this.jumps = this.jumps.wrapping_add(input.jump.pressed.into());
        if input.jump.pressed {
            this.jumped_at = context.tick();
        }
        if input.fire.pressed {
            this.shots = this.shots.wrapping_add(1);
            let hit = context.raycast(
                this.owner,
                Ray::new(this.position, input.aim - this.position, 100.0),
                |_, _| true,
            );
            let struck = hit.and_then(|hit| context.world().cast(hit.object));
            context.emit(Shot { shooter: this.owner, number: this.shots, struck });
        }
    }
}

/// Declares a unit struct, and implements [`Game`] for it with any further methods.
macro_rules! game {
    ($name:ident, |$schema:ident| $declare:block, $schedule:expr $(, $method:item)*) => {
        pub struct $name;

        impl Game for $name {
            const NAME: &'static str = "arena";
            type Input = $crate::arena::Input;
            type Setup = ();

            fn schema($schema: &mut Schema) $declare

            fn schedule() -> Schedule<Self> {
                $schedule
            }

            $($method)*

            fn setup(&self) {}

            fn from_setup((): ()) -> Result<Self, String> {
                Ok($name)
            }
        }
    };
}
pub(crate) use game;

/// Declares a tuple struct as an [`Rpc`]: whether it is reliable, and optionally its rate and burst.
macro_rules! rpc {
    ($name:ident($($field:ty),*), $reliable:expr $(, $per_second:expr, $burst:expr)?) => {
        #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name($(pub $field),*);

        impl Rpc for $name {
            const NAME: &'static str = stringify!($name);
            const RELIABLE: bool = $reliable;
            $(const PER_SECOND: f32 = $per_second; const BURST: u32 = $burst;)?
        }
    };
}
pub(crate) use rpc;

pub fn declare(schema: &mut Schema) {
    // Pawns come first, so that only the execution order can put sessions before them.
    schema
        .object::<Pawn>()
        .predicted_by(Prediction::Owner)
        .hit_shape(|it| Some(HitShape::circle(it.position, RADIUS)));
    schema.object::<Session>();
    schema.event::<Shot>();
}

pub fn schedule<G: Game<Input = Input>>() -> Schedule<G> {
    Schedule::new().at(0, Control).authority_at(-100, Sessions)
}

game!(Arena, |schema| { declare(schema) }, schedule());

pub fn seconds(count: f64) -> Duration {
    Duration::from_secs_f64(count)
}

pub fn link(text: &str) -> LinkProfile {
    text.parse().unwrap()
}

pub fn config(change: impl FnOnce(&mut ServerConfig)) -> ServerConfig {
    config_for(Netcode::Snapshots, change)
}

pub fn config_for(netcode: Netcode, change: impl FnOnce(&mut ServerConfig)) -> ServerConfig {
    let mut config = ServerConfig::new(netcode);
    change(&mut config);
    config
}

pub fn at_hz(hz: u32) -> impl FnOnce(&mut ServerConfig) {
    move |config| config.tick_rate = TickRate::new(hz).unwrap()
}

/// Every netcode, paired with each of `cases`.
pub fn netcodes_with<T>(cases: impl IntoIterator<Item = T> + Clone) -> impl Iterator<Item = (Netcode, T)> {
    Netcode::ALL.iter().flat_map(move |&netcode| cases.clone().into_iter().map(move |case| (netcode, case)))
}

/// A match with a client on each link, whose clocks are synced. Client `n` is player `n + 1`.
pub fn started<G: Game>(game: G, config: ServerConfig, links: &[&str]) -> Sandbox<G> {
    let mut sandbox = Sandbox::new(Server::new(game, config).unwrap(), 1);
    for (index, text) in links.iter().enumerate() {
        sandbox.join(JoinRequest::new(&format!("p{index}")), link(text));
        while sandbox.client(index).player().is_none() {
            idle(&mut sandbox, 0.05);
        }
    }
    idle(&mut sandbox, 4.0);
    sandbox
}

pub fn arena(links: &[&str]) -> Sandbox<Arena> {
    started(Arena, ServerConfig::default(), links)
}

pub fn idle<G: Game>(sandbox: &mut Sandbox<G>, duration: f64) {
    sandbox.run(seconds(duration), |_, _| G::Input::default());
}

pub fn events<G: Game>(sandbox: &mut Sandbox<G>) -> Vec<ServerEvent> {
    std::iter::from_fn(|| sandbox.server_mut().poll_event()).collect()
}

/// Why a client was closed, or nothing if it was not.
pub fn close_reason<G: Game>(sandbox: &Sandbox<G>, client: usize) -> &str {
    if let ClientStatus::Closed(reason) = sandbox.client(client).status() { reason } else { "" }
}

/// A server and one client, whose packets the test delivers itself.
pub fn unlinked<G: Game>(game: G, config: ServerConfig) -> (Server<G>, Client<G>, ConnectionId) {
    let mut server = Server::new(game, config).unwrap();
    let connection = server.connect(Duration::ZERO);
    (server, Client::new(JoinRequest::new("p")), connection)
}

pub fn player(client: usize) -> PlayerId {
    PlayerId(client as u32 + 1)
}

pub fn pawn(world: &World, client: usize) -> &Pawn {
    world.owned_by(player(client)).unwrap().1
}

/// The pawn of client `of`, as `client` last drew it.
pub fn drawn<G: Game>(sandbox: &Sandbox<G>, client: usize, of: usize) -> Pawn {
    pawn(sandbox.client(client).scene().unwrap().world(), of).clone()
}

pub fn edit_pawn<G: Game>(sandbox: &mut Sandbox<G>, client: usize, edit: impl FnOnce(&mut Pawn)) {
    sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<Pawn>(player(client)).unwrap();
        edit(context.get_mut(id).unwrap());
    });
}

pub const TAP: Button = Button { held: false, pressed: true };

pub fn running(direction: f32) -> Input {
    Input { run: Axis::new(direction), ..Input::default() }
}

pub fn jumping() -> Input {
    Input { jump: TAP, ..Input::default() }
}

pub fn firing_at(aim: Vec2) -> Input {
    Input { fire: TAP, aim, ..Input::default() }
}

/// For [`Logs::play`]: client 0 gives `input` in the first frame, and nobody does anything else.
pub fn once(input: Input) -> impl FnMut(usize, u32) -> Input {
    move |client, frame| if (client, frame) == (0, 0) { input.clone() } else { Input::default() }
}

/// Collects what callbacks report, on every client and on the server.
pub struct Logs<T> {
    watch: Watch<Vec<T>>,
    pub clients: Vec<Vec<T>>,
    pub server: Vec<T>,
}

impl<T> Logs<T> {
    pub fn new(listen: impl FnOnce(&mut Watch<Vec<T>>) -> &mut Watch<Vec<T>>) -> Self {
        let mut watch = Watch::new();
        listen(&mut watch);
        Self { watch, clients: Vec::new(), server: Vec::new() }
    }

    /// Plays `frames` at 60 a second on the first `clients`; `play` gets the client and the frame.
    pub fn play<G: Game>(
        &mut self,
        sandbox: &mut Sandbox<G>,
        clients: usize,
        frames: u32,
        mut play: impl FnMut(usize, u32) -> G::Input,
    ) {
        self.clients.resize_with(clients.max(self.clients.len()), Vec::new);
        for frame in 0..frames {
            sandbox.advance(seconds(1.0 / 60.0));
            self.watch.dispatch(sandbox.server_mut().scene(), &mut self.server);
            for client in 0..clients {
                if let Some(scene) = sandbox.frame(client, &play(client, frame)) {
                    self.watch.dispatch(scene, &mut self.clients[client]);
                }
            }
        }
    }

    pub fn idle<G: Game>(&mut self, sandbox: &mut Sandbox<G>, clients: usize, frames: u32) {
        self.play(sandbox, clients, frames, |_, _| G::Input::default());
    }
}

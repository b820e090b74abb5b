//! A sandbox on `keep`, and ways to look into it.

use cinderkeep_engine::{
    Button, Client, JoinRequest, Netcode, Ref, Sandbox, Server, ServerConfig, TickRate, Vec2, Watch, World,
};
use cinderkeep_sim::{Bot, Cinderkeep, Input, PlayerCharacter};
use std::time::Duration;

pub type TestSandbox = Sandbox<Cinderkeep>;

/// The first two clients to join.
pub const ADA: usize = 0;
pub const BOB: usize = 1;
pub const HOLD: Button = Button { held: true, pressed: false };
pub const TAP: Button = Button { held: false, pressed: true };
pub const FRAME: Duration = Duration::from_nanos(16_666_667);

pub fn keep() -> Cinderkeep {
    Cinderkeep::on_built_in("keep").unwrap()
}

pub fn new_sandbox(game: Cinderkeep, hz: u32) -> TestSandbox {
    let mut config = ServerConfig::default();
    config.tick_rate = TickRate::new(hz).unwrap();
    with_chat(Server::new(game, config).unwrap())
}

pub fn sandbox_under(netcode: Netcode, game: Cinderkeep) -> TestSandbox {
    with_chat(Server::new(game, ServerConfig::new(netcode)).unwrap())
}

fn with_chat(mut server: Server<Cinderkeep>) -> TestSandbox {
    server.set_host(cinderkeep_sim::ChatRelay);
    Sandbox::new(server, 1)
}

/// Ada and then Bob join, two seconds apart.
pub fn with_ada_and_bob(mut sandbox: TestSandbox, link: &str) -> TestSandbox {
    for name in ["Ada", "Bob"] {
        join(&mut sandbox, name, link);
        idle(&mut sandbox, 2.0);
    }
    sandbox
}

/// The world as `client` draws it.
pub fn drawn(sandbox: &TestSandbox, client: usize) -> &World {
    sandbox.client(client).scene().unwrap().world()
}

/// Plays `frames` with one idle client for each of `views`, whose scenes are dispatched to it.
pub fn watch_idle<V>(sandbox: &mut TestSandbox, frames: u32, watch: &mut Watch<V>, views: &mut [V]) {
    for _ in 0..frames {
        sandbox.advance(FRAME);
        for (client, view) in views.iter_mut().enumerate() {
            watch.dispatch(sandbox.frame(client, &Input::default()).unwrap(), view);
        }
    }
}

pub fn join(sandbox: &mut TestSandbox, name: &str, link: &str) -> usize {
    sandbox.join(JoinRequest::new(name), link.parse().unwrap())
}

pub fn idle(sandbox: &mut TestSandbox, seconds: f32) {
    sandbox.run(Duration::from_secs_f32(seconds), |_, _| Input::default());
}

/// What `bot` does next, from what `client` sees.
pub fn bot_input(bot: &mut Bot, client: &Client<Cinderkeep>) -> Input {
    let seen = client.game().zip(client.scene()).zip(client.player());
    seen.map(|((game, scene), me)| bot.think(game, scene.world(), me, FRAME.as_secs_f32()))
        .unwrap_or_default()
}

pub fn character_in<'a>(
    world: &'a World,
    sandbox: &TestSandbox,
    client: usize,
) -> Option<&'a PlayerCharacter> {
    world.owned_by(sandbox.client(client).player()?).map(|(_, character)| character)
}

/// A client's character as the server has it.
pub fn character(sandbox: &TestSandbox, client: usize) -> &PlayerCharacter {
    character_in(sandbox.server().world(), sandbox, client).expect("the player is dead")
}

pub fn change(sandbox: &mut TestSandbox, client: usize, change: impl FnOnce(&mut PlayerCharacter)) {
    let id = character_id(sandbox, client).unwrap();
    sandbox.server_mut().edit(|context| change(context.get_mut(id).unwrap()));
}

/// Removes a client's character, as death does.
pub fn kill(sandbox: &mut TestSandbox, client: usize) {
    let id = character_id(sandbox, client).unwrap();
    sandbox.server_mut().edit(|context| {
        context.get_mut(id).unwrap().health = 0;
        context.despawn(id)
    });
}

/// Stands a client's character on the top of the spire, from x = 27 to 33, under open sky.
pub fn put_on_spire(sandbox: &mut TestSandbox, client: usize, x: f32) {
    change(sandbox, client, |it| it.position = Vec2::new(x, 8.0 - PlayerCharacter::HALF_SIZE.y));
}

pub fn put(sandbox: &mut TestSandbox, client: usize, place: Vec2) {
    change(sandbox, client, |it| it.position = place);
}

/// `None` while the client's player is dead.
pub fn character_id(sandbox: &TestSandbox, client: usize) -> Option<Ref<PlayerCharacter>> {
    sandbox.server().world().owned_by(sandbox.client(client).player()?).map(|(id, _)| id)
}

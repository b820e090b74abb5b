//! A sandbox on `keep`, and ways to look into it.

use cinderkeep_engine::{JoinRequest, Ref, Sandbox, Server, ServerConfig, TickRate, Vec2, World};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter};
use std::time::Duration;

pub type Playground = Sandbox<Cinderkeep>;

/// The first two clients to join.
pub const ADA: usize = 0;
pub const BOB: usize = 1;

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

pub fn keep() -> Cinderkeep {
    Cinderkeep::on_built_in("keep").unwrap()
}

pub fn playground(game: Cinderkeep, hz: u32) -> Playground {
    let mut config = ServerConfig::default();
    config.tick_rate = TickRate::new(hz).unwrap();
    Sandbox::new(Server::new(game, config).unwrap(), 1)
}

pub fn join(sandbox: &mut Playground, name: &str, link: &str) -> usize {
    sandbox.join(JoinRequest::new(name), link.parse().unwrap())
}

pub fn idle(sandbox: &mut Playground, seconds: f32) {
    sandbox.run(Duration::from_secs_f32(seconds), |_, _| Input::default());
}

pub fn character_in<'a>(
    world: &'a World,
    sandbox: &Playground,
    client: usize,
) -> Option<&'a PlayerCharacter> {
    world.owned_by(sandbox.client(client).player()?).map(|(_, character)| character)
}

/// A client's character as the server has it.
pub fn character(sandbox: &Playground, client: usize) -> &PlayerCharacter {
    character_in(sandbox.server().world(), sandbox, client).expect("the player is dead")
}

pub fn change(sandbox: &mut Playground, client: usize, change: impl FnOnce(&mut PlayerCharacter)) {
    let player = sandbox.client(client).player().unwrap();
    let (id, _) = sandbox.server().world().owned_by::<PlayerCharacter>(player).unwrap();
    sandbox.server_mut().edit(|context| change(context.get_mut(id).unwrap()));
}

/// Removes a client's character, as death does.
pub fn strike_down(sandbox: &mut Playground, client: usize) {
    let player = sandbox.client(client).player().unwrap();
    let (id, _) = sandbox.server().world().owned_by::<PlayerCharacter>(player).unwrap();
    sandbox.server_mut().edit(|context| {
        context.get_mut(id).unwrap().health = 0;
        context.despawn(id)
    });
}

/// Stands a client's character on the top of the spire, from x = 27 to 33, under open sky.
pub fn put_on_spire(sandbox: &mut Playground, client: usize, x: f32) {
    change(sandbox, client, |it| it.position = Vec2::new(x, 8.0 - PlayerCharacter::HALF_SIZE.y));
}

pub fn put(sandbox: &mut Playground, client: usize, place: Vec2) {
    change(sandbox, client, |it| it.position = place);
}

/// `None` while the client's player is dead.
pub fn character_id(sandbox: &Playground, client: usize) -> Option<Ref<PlayerCharacter>> {
    sandbox.server().world().owned_by(sandbox.client(client).player()?).map(|(id, _)| id)
}

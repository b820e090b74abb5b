use crate::arena::*;
use crate::interest::{Grove, Tree, plant};
use cinderkeep_engine::*;

/// A grove of swaying trees within the first player's view, a tenth of a tile apart.
fn swaying_grove(trees: u32, config: ServerConfig, link: &str) -> Sandbox<Grove> {
    let mut server = Server::new(Grove, config).unwrap();
    (0..trees).for_each(|it| _ = plant(&mut server, Tree { sways: true, ..Tree::at(it as f32 * 0.1) }));
    let mut sandbox = Sandbox::new(server, 1);
    sandbox.join(JoinRequest::new("walker"), crate::arena::link(link));
    sandbox
}

#[test]
fn a_client_joins_five_thousand_objects_through_loss() {
    let mut server = Server::new(Grove, ServerConfig::default()).unwrap();
    server.edit(|context| (0..5_000).for_each(|it| _ = context.spawn(Tree::at(it as f32 / 256.0))));
    let mut sandbox = Sandbox::new(server, 1);
    sandbox.join(JoinRequest::new("late"), link("rtt=150,jitter=20,loss=5"));
    idle(&mut sandbox, 5.0);
    assert!(
        sandbox.client(0).scene().unwrap().world().iter::<Tree>().eq(sandbox.server().world().iter::<Tree>())
    );
}

#[test]
fn a_fixed_budget_is_kept_and_near_objects_update_more_often_than_far_ones_which_never_starve() {
    let mut sandbox = swaying_grove(200, config(|it| it.max_bytes_per_second = Some(20_000)), "rtt=40");
    idle(&mut sandbox, 5.0);
    let before = sandbox.client(0).stats();
    let mut updates = vec![std::collections::BTreeSet::new(); 200];
    sandbox.run(seconds(10.0), |_, client| {
        let scene = client.scene().unwrap();
        for ((id, _), ticks) in scene.world().iter::<Tree>().zip(&mut updates) {
            ticks.insert(scene.blend(id).unwrap().ticks.0);
        }
        Input::default()
    });
    let after = sandbox.client(0).stats();
    let headers = (after.snapshots - before.snapshots) * Packet::HEADER_BYTES as u64;
    let rate = (after.bytes_received - before.bytes_received + headers) / 10;
    assert!((17_000..=20_200).contains(&rate), "{rate} bytes a second");
    let (near, far) = (updates[0].len(), updates[199].len());
    assert!(near > far * 2 && far >= 40, "{near} and {far} updates");
}

fn longest_queue(sandbox: &mut Sandbox<Grove>, duration: f64) -> f64 {
    let frames = (0..(duration * 60.0) as u32).map(|_| {
        idle(sandbox, 0.01);
        sandbox.queueing(0).as_secs_f64()
    });
    frames.fold(0.0, f64::max)
}

#[test]
fn the_budget_falls_when_the_link_narrows_and_rises_when_it_widens() {
    let mut sandbox = swaying_grove(200, ServerConfig::default(), "rtt=60");
    let bytes_per_second = |sandbox: &mut Sandbox<Grove>| {
        let before = sandbox.client(0).stats().bytes_received;
        idle(sandbox, 2.0);
        (sandbox.client(0).stats().bytes_received - before) / 2
    };
    idle(&mut sandbox, 6.0);
    let unhindered = bytes_per_second(&mut sandbox);
    assert!(unhindered > 25_000, "{unhindered}");

    sandbox.set_link(0, link("rtt=60,kbps=128"));
    idle(&mut sandbox, 4.0);
    let queue = longest_queue(&mut sandbox, 30.0);
    assert!(queue < 0.1, "{queue} s");
    assert!(bytes_per_second(&mut sandbox) > 6_000);

    sandbox.set_link(0, link("rtt=60"));
    idle(&mut sandbox, 10.0);
    assert!(bytes_per_second(&mut sandbox) > unhindered * 9 / 10);
}

#[test]
fn a_queue_that_fills_when_a_link_collapses_drains_again() {
    let mut sandbox = swaying_grove(200, ServerConfig::default(), "rtt=150");
    idle(&mut sandbox, 6.0);
    sandbox.set_link(0, link("rtt=300,kbps=64"));
    assert!(longest_queue(&mut sandbox, 10.0) > 1.0);
    let queue = longest_queue(&mut sandbox, 30.0);
    assert!(queue < 0.3, "{queue} s");
}

#[test]
fn jitter_and_loss_alone_do_not_lower_the_budget() {
    let mut sandbox = swaying_grove(50, ServerConfig::default(), "rtt=200,jitter=50,loss=25");
    idle(&mut sandbox, 8.0);
    let before = sandbox.client(0).stats().snapshots;
    idle(&mut sandbox, 30.0);
    let received = sandbox.client(0).stats().snapshots - before;
    assert!(received > 30 * 60 * 70 / 100, "{received} snapshots");
}

#[test]
fn a_client_on_a_narrow_long_uplink_sends_less_often_and_loses_no_press() {
    let mut sandbox = swaying_grove(0, ServerConfig::default(), "rtt=300,kbps=64");
    let (mut random, mut queue) = (Random::new(1), 0.0f64);
    for frame in 0..1_800 {
        let aim = Vec2::new(random.range(-9.0..9.0), random.range(-9.0..9.0));
        sandbox.run(seconds(0.01), |_, _| {
            if frame > 300 && frame % 10 == 0 { jumping() } else { Input { aim, ..Input::default() } }
        });
        queue = queue.max(if frame > 600 { sandbox.queueing(0).as_secs_f64() } else { 0.0 });
    }
    idle(&mut sandbox, 2.0);
    assert!(queue < 0.3, "{queue} s");
    assert_eq!(pawn(sandbox.server().world(), 0).jumps, 149);
}

// Objects that change at every tick, of which every tenth has four times the priority.
game!(
    Weighted,
    |schema| {
        declare(schema);
        schema.rpc::<Chatter>();
        schema.object::<Swing>().priority_by(|swing, _| if swing.is_urgent { 1.0 } else { 0.25 });
    },
    schedule().authority_at(1, Swings)
);

#[derive(Clone, Networked)]
struct Swing {
    is_urgent: bool,
    noise: u32,
}

struct Swings;

impl Behaviour<Weighted> for Swings {
    type Object = Swing;

    fn world_loaded(&self, context: &mut Context<'_, Weighted>) {
        (0..200).for_each(|at| _ = context.spawn(Swing { is_urgent: at % 10 == 0, noise: 0 }));
    }

    fn tick(&self, context: &mut Context<'_, Weighted>, this: &mut Swing) {
        this.noise = context.random().bits() as u32;
    }
}

#[test]
fn under_a_tight_budget_objects_update_in_proportion_to_their_priority() {
    let mut sandbox = started(Weighted, config(|it| it.max_bytes_per_second = Some(12_000)), &["rtt=60"]);
    let mut logs = Logs::new(|watch| watch.on_change(Swing::NOISE, |log, it| log.push(it.object.is_urgent)));
    logs.idle(&mut sandbox, 1, 300);
    let urgent = logs.clients[0].iter().filter(|it| **it).count() as f32;
    let ratio = (urgent / 20.0) / ((logs.clients[0].len() as f32 - urgent) / 180.0);
    assert!((3.0..5.0).contains(&ratio), "{ratio}");
}

rpc!(Chatter(Vec<u8>), false);

#[test]
fn unreliable_calls_take_the_place_of_snapshots_in_the_budget() {
    let received = |chatter_bytes: usize| {
        let mut sandbox = started(Weighted, config(|it| it.max_bytes_per_second = Some(12_000)), &["rtt=60"]);
        sandbox.server_mut().set_director(move |stage: &mut Stage<'_, Weighted>| {
            if stage.tick().0.is_multiple_of(15) {
                stage.broadcast(&Chatter(vec![0; chatter_bytes])).unwrap();
            }
        });
        let before = sandbox.client(0).stats().bytes_received;
        idle(&mut sandbox, 5.0);
        sandbox.client(0).stats().bytes_received - before
    };
    // The 18,000 bytes of calls replace snapshots. Only the packet headers that this saves come on top.
    assert!(received(900) < received(0) + 9_000);
}

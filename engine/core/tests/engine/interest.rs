use crate::arena::*;
use cinderkeep_engine::*;

/// Half the width of the screen, and of the area of interest.
const SCREEN: f32 = 15.0;
const VIEW: f32 = 22.0;

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Tree {
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    pub sways: bool,
    pub lean: i32,
}

impl Tree {
    /// In the first player's lane.
    pub fn at(x: f32) -> Self {
        Self { position: Vec2::new(x, 10.0), sways: false, lean: 0 }
    }
}

#[derive(Networked)]
pub struct Banner {
    pub team: u8,
}

#[derive(Networked)]
pub struct Letter {
    pub to: PlayerId,
    pub text: Text<32>,
}

#[derive(Networked)]
struct Rustle {
    #[net(precision = 1.0)]
    position: Vec2,
}

struct Wind;

impl Behaviour<Grove> for Wind {
    type Object = Tree;

    fn tick(&self, context: &mut Context<'_, Grove>, this: &mut Tree) {
        if this.sways {
            // Noise, which cannot be compressed, so that a grove fills a budget.
            this.lean = context.random().below(1 << 21) as i32;
        }
    }
}

game!(
    Grove,
    |schema| {
        declare(schema);
        schema.object::<Tree>().in_grid(|tree| Area::around(tree.position, Vec2::ZERO));
        schema.object::<Banner>().in_group(|banner| banner.team);
        schema.object::<Letter>().filter(|_, letter, player| letter.to == player);
        schema.event::<Rustle>().in_grid(|rustle| Area::around(rustle.position, Vec2::ZERO));
    },
    schedule().at(1, Wind),
    fn view(&self, world: &World, player: PlayerId) -> Option<Area> {
        let centre = world.owned_by::<Pawn>(player).map_or(Vec2::ZERO, |(_, pawn)| pawn.position);
        Some(Area::around(centre, Vec2::splat(VIEW)))
    },
    fn groups(&self, _: &World, player: PlayerId) -> u64 {
        1_u64.unbounded_shl(player.0)
    }
);

pub fn plant<T: Networked>(server: &mut Server<Grove>, object: T) -> Ref<T> {
    let mut id = None;
    server.edit(|context| id = Some(context.spawn(object)));
    id.unwrap()
}

fn move_tree(sandbox: &mut Sandbox<Grove>, tree: Ref<Tree>, x: f32) {
    sandbox.server_mut().edit(|context| context.get_mut(tree).unwrap().position.x = x);
}

fn grove(links: &[&str]) -> Sandbox<Grove> {
    started(Grove, ServerConfig::default(), links)
}

fn lifecycle_logs() -> Logs<&'static str> {
    Logs::new(|watch| {
        watch
            .on_start(|log, _: Seen<'_, Tree>| log.push("start"))
            .on_enter(|log, _: Seen<'_, Tree>| log.push("enter"))
            .on_leave(|log, _: Seen<'_, Tree>| log.push("leave"))
            .on_destroy(|log, _: Seen<'_, Tree>| log.push("destroy"))
    })
}

#[test]
fn entering_and_leaving_are_told_apart_from_spawning_and_despawning() {
    let mut sandbox = grove(&["rtt=80,jitter=20,loss=10"]);
    let tree = plant(sandbox.server_mut(), Tree::at(0.0));
    let mut logs = lifecycle_logs();
    for x in [0.0, 100.0, 0.0] {
        move_tree(&mut sandbox, tree, x);
        logs.idle(&mut sandbox, 1, 60);
    }
    sandbox.server_mut().edit(|context| context.despawn(tree));
    logs.idle(&mut sandbox, 1, 60);
    assert_eq!(logs.clients[0], ["start", "leave", "destroy", "start", "enter", "destroy"]);
}

#[test]
fn leaving_and_returning_within_the_interpolation_delay_is_still_a_leave_and_an_enter() {
    let mut sandbox = grove(&["rtt=80,jitter=40"]);
    let tree = plant(sandbox.server_mut(), Tree::at(0.0));
    let mut logs = lifecycle_logs();
    for (x, frames) in [(0.0, 60), (100.0, 2), (0.0, 60)] {
        move_tree(&mut sandbox, tree, x);
        logs.idle(&mut sandbox, 1, frames);
    }
    assert_eq!(logs.clients[0], ["start", "leave", "destroy", "start", "enter"]);
}

#[test]
fn nothing_pops_in_or_out_on_a_runners_screen() {
    let mut sandbox = grove(&["rtt=300,jitter=20,loss=5"]);
    (30..200).for_each(|x| _ = plant(sandbox.server_mut(), Tree::at(x as f32)));
    let distance = |tree: Seen<'_, Tree>| tree.object.position.distance(pawn(tree.scene.world(), 0).position);
    let mut logs = Logs::new(|watch| {
        watch
            .on_start(move |log, tree| log.push(distance(tree)))
            .on_destroy(move |log, tree| log.push(distance(tree)))
    });
    logs.play(&mut sandbox, 1, 25 * 60, |_, _| running(1.0));
    assert_eq!(logs.clients[0].len(), 2 * 170);
    assert!(logs.clients[0].iter().all(|distance| *distance > SCREEN), "{:?}", logs.clients[0]);
}

#[test]
fn an_object_that_wobbles_on_a_border_does_not_flicker() {
    let mut sandbox = grove(&[""]);
    let tree = plant(sandbox.server_mut(), Tree::at(24.1));
    let mut logs = lifecycle_logs();
    for wobble in 0..20 {
        move_tree(&mut sandbox, tree, [24.1, 23.9][wobble % 2]);
        logs.idle(&mut sandbox, 1, 10);
    }
    assert_eq!(logs.clients[0], ["start", "enter"]);
}

#[test]
fn groups_filters_and_the_grid_decide_who_gets_objects_and_events() {
    let mut sandbox = grove(&["rtt=40"; 2]);
    edit_pawn(&mut sandbox, 1, |pawn| pawn.position.x = 500.0);
    plant(sandbox.server_mut(), Banner { team: 2 });
    plant(sandbox.server_mut(), Letter { to: player(0), text: Text::truncated("for you") });
    sandbox.server_mut().edit(|context| context.emit(Rustle { position: Vec2::new(500.0, 20.0) }));
    let mut logs = Logs::new(|watch| {
        watch
            .on_start(|log, _: Seen<'_, Banner>| log.push("banner"))
            .on_start(|log, _: Seen<'_, Letter>| log.push("letter"))
            .on_event(|log, _: &Rustle, _| log.push("rustle"))
    });
    logs.idle(&mut sandbox, 2, 60);
    assert_eq!(logs.clients, [vec!["letter"], vec!["banner", "rustle"]]);
}

/// The packets that each of some running clients is sent. `edit` runs on the server before each frame.
fn packets_sent<const CLIENTS: usize>(
    frames: u32,
    edit: impl Fn(&mut Server<Grove>, u32),
) -> [Vec<Packet>; CLIENTS] {
    let mut server = Server::new(Grove, ServerConfig::default()).unwrap();
    let mut peers = [(); CLIENTS]
        .map(|()| (Client::<Grove>::new(JoinRequest::new("p")), server.connect(seconds(0.0)), Vec::new()));
    for frame in 0..frames {
        let now = seconds(f64::from(frame) * 0.017);
        edit(&mut server, frame);
        for (client, connection, _) in &mut peers {
            client.frame(now, &running(1.0));
            std::iter::from_fn(|| client.poll_transmit()).for_each(|it| server.handle(now, *connection, it));
        }
        server.advance(now);
        while let Some((to, packet)) = server.poll_transmit() {
            let (client, _, packets) = peers.iter_mut().find(|peer| peer.1 == to).unwrap();
            packets.push(packet.clone());
            client.handle(now, packet);
        }
    }
    peers.map(|(.., packets)| packets)
}

#[test]
fn what_a_client_may_not_see_leaves_no_trace_in_its_packets() {
    let [without_secrets] = packets_sent(120, |_, _| {});
    let [with_secrets] = packets_sent(120, |server, frame| {
        if frame % 20 == 10 {
            let letter = plant(server, Letter { to: PlayerId(9), text: Text::truncated("secret") });
            plant(server, Banner { team: 9 });
            plant(server, Tree { sways: true, ..Tree::at(300.0) });
            let rustle = Rustle { position: Vec2::splat(300.0) };
            server.edit(|context| if frame > 50 { context.despawn(letter) } else { context.emit(rustle) });
        }
    });
    assert!(without_secrets.len() > 100);
    assert_eq!(with_secrets, without_secrets);
}

#[test]
fn what_only_another_player_is_sent_leaves_no_trace_in_the_entropy_models_that_a_client_is_sent() {
    let packets = |secret: u32| {
        packets_sent(900, |server, frame| {
            for (player, value) in [(PlayerId(1), secret), (PlayerId(2), 1_000)] {
                let Some((pawn, _)) = server.world().owned_by::<Pawn>(player) else { continue };
                server.edit(|context| context.get_mut(pawn).unwrap().secret = value + frame % 2 * 50);
                if frame % 5 == 0 {
                    plant(server, Letter { to: player, text: Text::truncated(&value.to_string()) });
                }
            }
        })
    };
    let ([insider, spy], [other_insider, other_spy]) = (packets(4_711), packets(9_090));
    assert!(insider != other_insider && spy.len() > 800);
    assert!(spy == other_spy);
}

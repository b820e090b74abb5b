use crate::arena::*;
use cinderkeep_engine::glam::Quat;
use cinderkeep_engine::*;
use std::f32::consts::TAU;
use std::num::NonZeroU8;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Level(NonZeroU8);

impl NetworkedAs for Level {
    type Repr = u8;

    fn to_repr(&self) -> u8 {
        self.0.get() - 1
    }

    fn from_repr(repr: u8) -> Self {
        Self(NonZeroU8::MIN.saturating_add(repr))
    }
}

#[derive(Clone, Debug, PartialEq, Networked)]
struct Top {
    #[net(precision = 1.0 / 4096.0, smooth)]
    rotation: Quat,
    is_spinning: bool,
    level: Level,
    #[net(precision = 0.25)]
    loot: List<(Level, f32), 2>,
}

const TURNS_A_SECOND: f32 = 1.3;

struct Spin;

impl Behaviour<Tops> for Spin {
    type Object = Top;

    fn tick(&self, context: &mut Context<'_, Tops>, this: &mut Top) {
        // The quaternion changes its sign whenever the angle wraps.
        let turns = (context.tick().0 as f32 * context.dt() * TURNS_A_SECOND).fract();
        if this.is_spinning {
            this.rotation = Quat::from_rotation_z(turns * TAU);
        }
    }
}

game!(Tops, |schema| { _ = schema.object::<Top>() }, Schedule::new().at(0, Spin));

fn top(rotation: Quat, is_spinning: bool) -> Top {
    let level = Level::from_repr(6);
    Top { rotation, is_spinning, level, loot: List::truncated([(level, 0.3)]) }
}

fn drawn_top(sandbox: &Sandbox<Tops>) -> Top {
    sandbox.client(0).scene().unwrap().world().iter::<Top>().next().unwrap().1.clone()
}

#[test]
fn a_type_of_the_games_own_and_a_tuple_arrive_rounded_under_every_netcode() {
    for &netcode in Netcode::ALL {
        let mut sandbox = started(Tops, ServerConfig::new(netcode), &["rtt=80"]);
        sandbox.server_mut().edit(|context| _ = context.spawn(top(Quat::IDENTITY, false)));
        idle(&mut sandbox, 1.0);
        let Top { level, loot, .. } = drawn_top(&sandbox);
        assert_eq!((level.0.get(), &loot[..]), (7, &[(level, 0.25)][..]), "{netcode:?}");
    }
}

#[test]
fn a_quaternion_turns_evenly_through_its_changes_of_sign() {
    let mut sandbox = started(Tops, config(|it| it.snapshot_rate = Some(20)), &["rtt=80"]);
    sandbox.server_mut().edit(|context| _ = context.spawn(top(Quat::IDENTITY, true)));
    idle(&mut sandbox, 1.0);
    for _ in 0..500 {
        let before = drawn_top(&sandbox).rotation;
        sandbox.advance(seconds(1.0 / 144.0));
        sandbox.frame(0, &Input::default());
        let after = drawn_top(&sandbox).rotation;
        let speed = after.angle_between(before) / TAU * 144.0;
        assert!(after.is_normalized() && (speed / TURNS_A_SECOND - 1.0).abs() < 0.2, "{speed}");
    }
}

#[test]
fn any_quaternion_becomes_a_unit_one_and_comes_to_rest() {
    let (mut sandbox, mut random) = (started(Tops, ServerConfig::default(), &[]), Random::new(1));
    let rotations = (0..500).map(|_| Quat::from_array([(); 4].map(|()| random.range(-1.0..1.0))));
    for rotation in rotations.chain([Quat::NAN, Quat::from_array([0.0; 4])]) {
        sandbox.server_mut().edit(|context| _ = context.spawn(top(rotation, false)));
    }
    idle(&mut sandbox, 0.2);
    let before = sandbox.server().world().hash();
    sandbox.advance(seconds(1.0 / 60.0));
    assert_eq!(sandbox.server().world().hash(), before);
    assert!(sandbox.server().world().iter::<Top>().all(|(_, it)| it.rotation.is_normalized()));
}

#[test]
fn collections_go_through_serde_as_plain_ones_and_refuse_what_does_not_fit() {
    type Bag = (List<u8, 2>, Map<u8, Text<4>, 2>);
    let json = r#"[[1,2],{"3":"axe","7":"bow"}]"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Bag>(json).unwrap()).unwrap(), json);
    for too_large in ["[[1,2,3],{}]", r#"[[],{"1":"","2":"","3":""}]"#] {
        assert!(serde_json::from_str::<Bag>(too_large).unwrap_err().to_string().contains("invalid length"));
    }
}

#[test]
fn no_index_makes_a_list_panic() {
    let mut list = List::<u8, 3>::truncated([1]);
    assert_eq!([list.insert(9, 3), list.insert(1, 2), list.insert(0, 0)], [Ok(()), Ok(()), Err(0)]);
    assert_eq!([list.swap_remove(9), list.swap_remove(0), list.pop()], [None, Some(1), Some(2)]);
    assert_eq!(*list, [3]);
}

#[test]
fn a_player_can_own_several_objects_of_a_type() {
    let mut sandbox = arena(&["rtt=40"; 2]);
    let session = pawn(sandbox.server().world(), 0).session;
    sandbox
        .server_mut()
        .edit(|context| _ = context.spawn(Pawn { health: 1, ..new_pawn(player(0), session) }));
    idle(&mut sandbox, 1.0);
    let world = sandbox.client(1).scene().unwrap().world();
    let healths =
        |client| Vec::from_iter(world.all_owned_by::<Pawn>(player(client)).map(|(_, it)| it.health));
    assert_eq!([healths(0), healths(1), healths(2)], [vec![100, 1], vec![100], vec![]]);
}

use crate::test_game::*;
use crate::trial::*;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::fmt::Debug;

/// Returns how many objects it checked.
fn check_blends<T: Networked + PartialEq + Debug>(
    scene: &Scene,
    server_state: impl Fn(Ref<T>, usize) -> Option<T>,
) -> usize {
    let ids: Vec<Ref<T>> = scene.world().iter().map(|(id, _)| id).collect();
    for id in &ids {
        let Blend { from, to, ticks, alpha, .. } = scene.blend(*id).unwrap();
        assert!((0.0..=1.0).contains(&alpha) && ticks.0 <= ticks.1);
        assert_eq!(Some(from), server_state(*id, ticks.0.0 as usize), "{id:?} at tick {}", ticks.0);
        assert_eq!(Some(to), server_state(*id, ticks.1.0 as usize), "{id:?} at tick {}", ticks.1);
    }
    ids.len()
}

fn check_scene(scene: &Scene, history: &[WorldCopy]) -> usize {
    let player = scene.local_player().unwrap();
    check_blends(scene, |id, tick| history[tick].objects.get(&id)?.as_seen_by(player))
        + check_blends(scene, |id, tick| history[tick].largest.get(&id).cloned())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn clients_draw_only_server_states_that_they_may_see_and_then_converge(scenario in any_scenario()) {
        let observe = &mut |scene: &Scene, history: &[WorldCopy]| _ = check_scene(scene, history);
        let mut trial = Trial::new(&scenario, observe);
        trial.play(&scenario, observe);
        trial.settle(observe);
    }

    #[test]
    fn damaged_datagrams_panic_neither_side(scenario in any_scenario()) {
        let observe = &mut |_: &Scene, _: &[WorldCopy]| {};
        let (mut trial, mut random) = (Trial::new(&scenario, observe), Random::new(scenario.seed));
        trial.tamper = Box::new(move |packet| match packet {
            Packet::Datagram(bytes) if random.chance(0.2) => {
                let mut bytes = bytes.to_vec();
                // Mostly past the tick, since a wrong one makes all later datagrams stale.
                let first = if random.chance(0.02) { 0 } else { 5.min(bytes.len() as u32 - 1) };
                let at = first + random.below(bytes.len() as u32 - first);
                bytes[at as usize] ^= random.bits() as u8;
                Packet::Datagram(bytes.into())
            }
            packet => packet,
        });
        trial.play(&scenario, observe);
    }
}

#[test]
fn random_histories_give_the_clients_plenty_to_draw() {
    let (link, mut checked) = (LinkProfile::default(), 0);
    let phases = vec![LinkPhase { ticks: 300, down: link, up: link, ticks_per_frame: 1 }];
    let scenario = Scenario { seed: 1, tick_hz: 60, ticks_per_snapshot: 1, budget: None, phases };
    let observe = &mut |scene: &Scene, history: &[WorldCopy]| checked += check_scene(scene, history);
    Trial::new(&scenario, observe).play(&scenario, observe);
    assert!(checked > 1_500, "{checked}");
}

/// The properties above compare with the server's world, which is rounded too, so they would miss a lossy encoding.
#[test]
fn values_within_their_precision_arrive_as_they_were_written() {
    let (large, small) = (u64::MAX - 1, i64::MIN + 1);
    let mut object = AllFields {
        owner: Some(PLAYERS[0]),
        integers: Integers(u8::MAX, i8::MIN, u16::MAX, i16::MIN, u32::MAX, i32::MIN, large, small),
        awake: true,
        mood: Mood::Wild,
        task: Task::Walk { goal: Vec2::new(-0.25, 9.5) },
        position: Vec2::new(-3.5, 1.0 / 256.0),
        cell: glam::IVec2::new(i32::MAX, -1),
        aim: Angle::from_degrees(-179.9),
        heading: Angle::from_turns(17.0 / 32.0),
        deadline: Tick(u32::MAX),
        charge: Some(0.0),
        pouch: Pouch { weight: 2.0, coins: 7 },
        name: Text::truncated("é語🔥\0"),
        slots: [1, 0, 255],
        secret: Text::truncated("hush"),
        ..AllFields::default()
    };
    object.trail.push(-1.5).unwrap();
    object.stock.insert(9, i16::MIN).unwrap();
    object.stock.insert(0, 4).unwrap();
    let (sandbox, id) = crate::collections::showing(object.clone());
    assert_eq!(sandbox.client(0).scene().unwrap().world().get(id), Some(&object));
}

//! Invalid states, and independence from distant props.

use super::world::*;

#[test]
fn props_with_absurd_state_return_to_the_map() {
    let values = [0.0, 30.0, 39.5, -0.5, 524_288.0, -524_288.0, 6.7e7, -6.7e7];
    for (hz, seed) in RATES_HZ.into_iter().flat_map(|hz| (0..8).map(move |seed| (hz, seed))) {
        let (mut world, mut random) = (TestWorld::empty(hz), Random::new(seed));
        let mut any = || values[random.below(8) as usize];
        for index in 0..60 {
            let motion = world.add([Crate, Orb][index % 2], vec2(any(), any()), vec2(any(), any()));
            (motion.spin, motion.calm_steps, motion.asleep) = (any(), any() as u8, any() < 0.0);
            world.props[index].carrier = (index % 7 == 0).then_some(index);
            world.walk(any(), any());
        }
        world.run(0.5);
        for PropBody { motion, .. } in world.props.iter().filter(|prop| !prop.motion.asleep) {
            assert!((motion.position - vec2(30.0, 20.0)).abs().cmple(vec2(31.0, 21.0)).all(), "{motion:?}");
            assert!(motion.velocity.length() < 41.0 && motion.spin.abs() <= 30.0, "{motion:?}");
        }
    }
}

#[test]
fn props_in_one_spot_come_apart_gently() {
    for hz in RATES_HZ {
        let mut world = TestWorld::empty(hz);
        for index in 0..10 {
            world.add([Crate, Orb][index % 2], vec2(30.0, FLOOR - 0.5), Vec2::ZERO);
        }
        world.run_with(1.0, |world| assert!(world.props.iter().all(|it| it.motion.velocity.length() < 20.0)));
        world.settle();
        assert!(world.overlap() < 0.0625, "{hz} Hz: {}", world.overlap());
    }
}

#[test]
fn a_prop_in_a_wall_comes_out_and_a_buried_one_sleeps() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        for depth in [0.1, 0.3, 0.45, 0.7, 1.5] {
            let mut world = TestWorld::new(hz, |x, _| if x >= 30 { '#' } else { ' ' });
            world.add(kind, vec2(29.5 + depth, FLOOR - 0.5 + depth), Vec2::ZERO);
            world.add(kind, vec2(45.0, 20.0), Vec2::ZERO);
            world.settle();
            let corner = world.position(0) + kind.half_size();
            assert!(corner.x < 30.02 && corner.y < FLOOR + 0.02, "{hz} Hz, {depth} deep: {corner}");
        }
    }
}

#[test]
fn a_heap_falls_the_same_whatever_happens_elsewhere() {
    for hz in RATES_HZ {
        let mut alone = TestWorld::pit(hz, 12, 30, 5);
        let mut among_others = alone.clone();
        for index in 0..10 {
            among_others.add(Orb, vec2(40.0 + index as f32, 20.0), vec2(20.0, 30.0));
        }
        alone.run_with(4.0, |alone| {
            among_others.tick();
            assert_eq!(alone.props, among_others.props[..30]);
        });
    }
}

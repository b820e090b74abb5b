//! Characters against props.

use super::world::*;

fn sleeping_row(mut world: TestWorld, count: usize) -> TestWorld {
    (0..count).for_each(|index| world.stack(20.5 + index as f32, 1));
    world.settle();
    world.touches.clear();
    world
}

#[test]
fn a_runner_bulldozes_a_few_crates() {
    for (hz, count) in RATES_HZ.into_iter().flat_map(|hz| [(hz, 1), (hz, 3)]) {
        let mut world = sleeping_row(TestWorld::empty(hz), count);
        world.walk(18.0, 10.0);
        world.run_with(1.5, |world| assert!(world.props.iter().all(|it| it.motion.velocity.length() < 13.0)));
        let lead = world.position(0) - world.pushers[0].centre;
        assert!(lead.distance(vec2(0.875, 0.25)) < 0.1, "{hz} Hz, {count} crates: {lead}");
        assert!(world.touches.contains(&(BodyIndex::Pusher(0), 0)));
    }
}

#[test]
fn a_runner_passes_through_crates_that_a_wall_holds_without_moving_them() {
    for (hz, count) in RATES_HZ.into_iter().flat_map(|hz| [(hz, 1), (hz, 3)]) {
        let wall = 20 + count as i32;
        let mut world = sleeping_row(TestWorld::new(hz, |x, _| if x == wall { '#' } else { ' ' }), count);
        world.walk(18.0, 10.0);
        world.run_with(1.0, |world| {
            if world.pushers[0].centre.x > wall as f32 - 0.9 {
                world.walk(wall as f32 - 0.8, 0.0);
            }
            assert!(world.overlap() < 0.0625, "{hz} Hz, {count} crates: {}", world.overlap());
        });
        world.settle();
        assert!(world.position(0).distance(vec2(20.5, FLOOR - 0.5)) < 0.25, "{hz} Hz: {}", world.position(0));
    }
}

#[test]
fn wading_through_a_heap_does_not_blow_it_up() {
    for hz in RATES_HZ {
        let mut world = TestWorld::pit(hz, 12, 60, 3);
        world.settle();
        world.walk(20.5, 10.0);
        world.run_with(5.0, |world| {
            let pusher = &mut world.pushers[0];
            if (pusher.centre.x - 26.0) * pusher.velocity.x.signum() > 5.0 {
                pusher.velocity = -pusher.velocity;
            }
            for PropBody { motion, .. } in &world.props {
                assert!(
                    motion.velocity.length() < 20.0 && (20.3..31.7).contains(&motion.position.x),
                    "{hz} Hz: {motion:?}"
                );
            }
        });
        world.pushers.clear();
        world.settle();
    }
}

#[test]
fn standing_beside_or_in_a_sleeper_or_walking_on_it_does_not_wake_it() {
    for hz in RATES_HZ {
        let mut world = sleeping_row(TestWorld::empty(hz), 5);
        for (x, speed, height) in
            [(19.625, 0.0, 0.0), (20.2, 0.0, 0.0), (19.625, -10.0, 0.0), (20.0, 10.0, 0.99)]
        {
            world.walk(x, speed);
            world.pushers[0].centre.y -= height;
            world.run_with(1.0, |world| assert_eq!(world.awake(), 0, "{hz} Hz, from {x} at {speed}"));
        }
        assert_eq!(world.touches, []);
    }
}

#[test]
fn a_thrown_prop_bounces_off_a_character() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        let mut world = TestWorld::empty(hz);
        world.walk(30.0, 0.0);
        world.add(kind, vec2(27.0, FLOOR - 1.0), Vec2::X * 40.0);
        world.run(0.15);
        assert!(
            world.position(0).x < 29.2 && world.props[0].motion.velocity.x < -2.0,
            "{hz} Hz: {:?}",
            world.props
        );
        assert_eq!(world.touches[0], (BodyIndex::Pusher(0), 0));
    }
}

#[test]
fn a_crate_sleeps_on_a_still_character_and_falls_when_that_is_removed() {
    for hz in RATES_HZ {
        let mut world = TestWorld::empty(hz);
        world.walk(30.0, 0.0);
        world.add(Crate, vec2(30.0, FLOOR - 2.5), Vec2::ZERO);
        world.run(3.0);
        assert!((world.position(0).y - (FLOOR - 2.0)).abs() < 0.02 && world.props[0].motion.asleep);
        world.pushers.clear();
        world.run(0.1);
        world.settle();
        assert!(world.position(0).y > FLOOR - 0.51);
    }
}

#[test]
fn a_wall_stops_a_carried_prop_and_the_one_that_it_rams() {
    for hz in RATES_HZ {
        let mut world = sleeping_row(TestWorld::new(hz, |x, _| if x == 22 { '#' } else { ' ' }), 1);
        world.walk(17.0, 0.0);
        world.stack(17.0, 1);
        world.props[1].carrier = Some(0);
        world.run_with(2.0, |world| {
            world.props[1].motion.velocity = Vec2::X * 40.0;
            assert!(world.position(0).x < 21.7 && world.position(1).x < 21.7, "{hz} Hz: {:?}", world.props);
        });
        assert!(world.position(1).x > 20.0);
    }
}

#[test]
fn a_carried_prop_goes_down_through_a_platform() {
    for hz in RATES_HZ {
        let mut world = TestWorld::new(hz, |_, y| if y == 34 { '=' } else { ' ' });
        world.walk(30.0, 0.0);
        world.add(Crate, vec2(31.0, 33.5), Vec2::Y * 10.0);
        world.props[0].carrier = Some(0);
        world.run(0.25);
        assert!((world.position(0).y - 36.0).abs() < 0.01, "{hz} Hz: {}", world.position(0));
    }
}

#[test]
fn a_crate_on_a_head_stays_asleep_while_other_props_move() {
    for hz in RATES_HZ {
        let mut world = TestWorld::empty(hz);
        world.walk(20.0, 0.0);
        world.add(PropKind::Crate, vec2(20.0, FLOOR - 2.1), Vec2::ZERO);
        world.settle();
        world.add(PropKind::Orb, vec2(40.0, FLOOR - 20.0), Vec2::ZERO);
        world.run_with(1.0, |world| assert!(world.props[0].motion.asleep, "at {hz} Hz"));
        assert!(world.position(0).y < FLOOR - 1.9);
    }
}

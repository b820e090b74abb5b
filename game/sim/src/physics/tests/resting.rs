//! Stacks, heaps, sleeping and waking.

use super::world::*;

fn sleeping_stack(hz: u32) -> TestWorld {
    let mut world = TestWorld::empty(hz);
    world.stack(30.0, 5);
    world.settle();
    world.touches.clear();
    world
}

#[test]
fn a_stack_of_five_sleeps_and_stays_the_same_for_a_minute() {
    for hz in RATES_HZ {
        let mut world = sleeping_stack(hz);
        let before = world.props.clone();
        assert!(world.position(4).distance(vec2(30.0, FLOOR - 4.5)) < 0.04, "{hz} Hz: {}", world.position(4));
        assert!(before.iter().all(|prop| prop.motion.velocity == Vec2::ZERO && prop.motion.spin == 0.0));
        // Something awake elsewhere keeps the solver at work.
        world.add(Orb, vec2(5.0, 30.0), Vec2::ZERO);
        world.run_with(60.0, |world| world.props[5].motion.wake());
        assert_eq!(world.props[..5], before);
    }
}

#[test]
fn a_crooked_stack_of_five_stands_for_a_minute_though_kept_awake() {
    for (hz, seed) in RATES_HZ.into_iter().flat_map(|hz| (0..4).map(move |seed| (hz, seed))) {
        let (mut world, mut random) = (TestWorld::empty(hz), Random::new(seed));
        world.stack(30.0, 5);
        world
            .props
            .iter_mut()
            .for_each(|prop| prop.motion.position.x += random.range(-0.04..0.04) * seed as f32);
        let top = world.position(4);
        world.run_with(60.0, |world| world.props.iter_mut().for_each(|prop| prop.motion.wake()));
        assert!(
            world.position(4).distance(top) < 0.0625,
            "{hz} Hz, seed {seed}: moved by {}",
            world.position(4) - top
        );
    }
}

#[test]
fn a_heap_of_a_hundred_sleeps_within_ten_seconds_with_under_a_pixel_of_overlap() {
    for hz in RATES_HZ {
        for (seed, width) in (0..).zip([9, 12, 12, 18, 24]) {
            let mut world = TestWorld::pit(hz, width, 100, seed);
            world.settle();
            assert!(world.overlap() < 0.0625, "{hz} Hz, seed {seed}: {}", world.overlap());
        }
    }
}

#[test]
fn a_sleeping_heap_stays_put_when_woken() {
    for hz in RATES_HZ {
        let mut world = TestWorld::pit(hz, 12, 100, 7);
        world.settle();
        let before = world.clone();
        world.props.iter_mut().for_each(|prop| prop.motion.wake());
        world.settle();
        let moved =
            (0..100).map(|prop| world.position(prop).distance(before.position(prop))).fold(0.0, f32::max);
        assert!(moved < 0.125, "{hz} Hz: {moved}");
    }
}

#[test]
fn a_stack_drops_however_its_bottom_crate_is_removed() {
    let removals: [fn(&mut TestWorld); 3] = [
        |world| world.props[0].motion.kick(Crate, Vec2::X * 30.0, vec2(30.0, FLOOR - 0.5)),
        |world| world.props[0].motion = Motion::at(vec2(5.0, FLOOR - 0.5)),
        |world| {
            world.walk(29.0, 0.0);
            world.props[0].carrier = Some(0);
            world.run_with(1.0, |world| world.props[0].motion.velocity = Vec2::X * 10.0);
            world.props[0].carrier = None;
            world.pushers.clear();
        },
    ];
    for hz in RATES_HZ {
        for (way, remove) in removals.iter().enumerate() {
            let mut world = sleeping_stack(hz);
            let before = world.clone();
            remove(&mut world);
            world.settle();
            let fell = |prop: usize| world.position(prop).y > before.position(prop).y + 0.9;
            assert!((2..5).all(fell), "{hz} Hz, way {way}: {:?}", world.props);
        }
    }
}

#[test]
fn a_crate_laid_on_a_sleeping_stack_sleeps_without_waking_it() {
    for hz in RATES_HZ {
        let mut world = sleeping_stack(hz);
        world.add(Crate, world.position(4) - Vec2::Y, Vec2::ZERO);
        world.run_with(1.0, |world| assert!(world.props[..5].iter().all(|prop| prop.motion.asleep)));
        assert_eq!(world.awake(), 0);
        assert!(!world.touches.is_empty() && world.touches.iter().all(|it| *it == (BodyIndex::Prop(4), 5)));
    }
}

#[test]
fn an_impact_passes_through_a_sleeping_row_and_is_reported() {
    for hz in RATES_HZ {
        let mut world = TestWorld::empty(hz);
        (0..3).for_each(|index| world.stack(30.0 + index as f32, 1));
        world.stack(50.0, 1);
        world.settle();
        world.touches.clear();
        world.add(Crate, vec2(27.0, FLOOR - 0.6), Vec2::X * 30.0);
        world.settle();
        assert!(world.position(2).x > 32.5, "{hz} Hz: {}", world.position(2));
        for (by, prop) in [(4, 0), (0, 4), (0, 1), (1, 2)] {
            assert!(world.touches.contains(&(BodyIndex::Prop(by), prop)));
        }
        assert!(world.touches.iter().all(|(_, prop)| *prop != 3));
    }
}

#[test]
fn nothing_sleeps_at_the_top_of_its_arc_or_in_a_carrier_s_hands() {
    for hz in RATES_HZ {
        let mut world = TestWorld::empty(hz);
        world.add(Orb, vec2(10.0, 20.0), Vec2::NEG_Y * 0.25).calm_steps = u8::MAX;
        world.walk(30.0, 0.0);
        world.add(Crate, vec2(30.25, FLOOR - 1.0), Vec2::ZERO).asleep = true;
        world.props[1].carrier = Some(0);
        world.run_with(1.0, |world| assert_eq!(world.awake(), 2));
        assert_eq!(world.position(1), vec2(30.25, FLOOR - 1.0));
    }
}

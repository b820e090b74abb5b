//! Stacks, heaps, sleeping and waking.

use super::yard::*;

fn sleeping_stack(hz: u32) -> Yard {
    let mut yard = Yard::empty(hz);
    yard.stack(30.0, 5);
    yard.settle();
    yard.touches.clear();
    yard
}

#[test]
fn a_stack_of_five_sleeps_and_stays_the_same_for_a_minute() {
    for hz in RATES_HZ {
        let mut yard = sleeping_stack(hz);
        let before = yard.solids.clone();
        assert!(yard.place(4).distance(vec2(30.0, FLOOR - 4.5)) < 0.04, "{hz} Hz: {}", yard.place(4));
        assert!(before.iter().all(|solid| solid.motion.velocity == Vec2::ZERO && solid.motion.spin == 0.0));
        // Something awake elsewhere keeps the solver at work.
        yard.add(Orb, vec2(5.0, 30.0), Vec2::ZERO);
        yard.watch(60.0, |yard| yard.solids[5].motion.wake());
        assert_eq!(yard.solids[..5], before);
    }
}

#[test]
fn a_crooked_stack_of_five_stands_for_a_minute_though_kept_awake() {
    for (hz, seed) in RATES_HZ.into_iter().flat_map(|hz| (0..4).map(move |seed| (hz, seed))) {
        let (mut yard, mut random) = (Yard::empty(hz), Random::new(seed));
        yard.stack(30.0, 5);
        yard.solids
            .iter_mut()
            .for_each(|solid| solid.motion.position.x += random.range(-0.04..0.04) * seed as f32);
        let top = yard.place(4);
        yard.watch(60.0, |yard| yard.solids.iter_mut().for_each(|solid| solid.motion.wake()));
        assert!(
            yard.place(4).distance(top) < 0.0625,
            "{hz} Hz, seed {seed}: moved by {}",
            yard.place(4) - top
        );
    }
}

#[test]
fn a_heap_of_a_hundred_sleeps_within_ten_seconds_with_under_a_pixel_of_overlap() {
    for hz in RATES_HZ {
        for (seed, width) in (0..).zip([9, 12, 12, 18, 24]) {
            let mut yard = Yard::pit(hz, width, 100, seed);
            yard.settle();
            assert!(yard.overlap() < 0.0625, "{hz} Hz, seed {seed}: {}", yard.overlap());
        }
    }
}

#[test]
fn a_sleeping_heap_stays_put_when_woken() {
    for hz in RATES_HZ {
        let mut yard = Yard::pit(hz, 12, 100, 7);
        yard.settle();
        let before = yard.clone();
        yard.solids.iter_mut().for_each(|solid| solid.motion.wake());
        yard.settle();
        let moved = (0..100).map(|solid| yard.place(solid).distance(before.place(solid))).fold(0.0, f32::max);
        assert!(moved < 0.125, "{hz} Hz: {moved}");
    }
}

#[test]
fn the_rest_drop_however_the_bottom_crate_goes() {
    let removals: [fn(&mut Yard); 3] = [
        |yard| yard.solids[0].motion.kick(Crate, Vec2::X * 30.0, vec2(30.0, FLOOR - 0.5)),
        |yard| yard.solids[0].motion = Motion::at(vec2(5.0, FLOOR - 0.5)),
        |yard| {
            yard.walk(29.0, 0.0);
            yard.solids[0].carrier = Some(0);
            yard.watch(1.0, |yard| yard.solids[0].motion.velocity = Vec2::X * 10.0);
            yard.solids[0].carrier = None;
            yard.pushers.clear();
        },
    ];
    for hz in RATES_HZ {
        for (way, remove) in removals.iter().enumerate() {
            let mut yard = sleeping_stack(hz);
            let before = yard.clone();
            remove(&mut yard);
            yard.settle();
            let fell = |solid: usize| yard.place(solid).y > before.place(solid).y + 0.9;
            assert!((2..5).all(fell), "{hz} Hz, way {way}: {:?}", yard.solids);
        }
    }
}

#[test]
fn a_crate_laid_on_a_sleeping_stack_sleeps_without_waking_it() {
    for hz in RATES_HZ {
        let mut yard = sleeping_stack(hz);
        yard.add(Crate, yard.place(4) - Vec2::Y, Vec2::ZERO);
        yard.watch(1.0, |yard| assert!(yard.solids[..5].iter().all(|solid| solid.motion.asleep)));
        assert_eq!(yard.awake(), 0);
        assert!(!yard.touches.is_empty() && yard.touches.iter().all(|it| *it == (Toucher::Solid(4), 5)));
    }
}

#[test]
fn a_blow_passes_through_a_sleeping_row_and_is_reported() {
    for hz in RATES_HZ {
        let mut yard = Yard::empty(hz);
        (0..3).for_each(|index| yard.stack(30.0 + index as f32, 1));
        yard.stack(50.0, 1);
        yard.settle();
        yard.touches.clear();
        yard.add(Crate, vec2(27.0, FLOOR - 0.6), Vec2::X * 30.0);
        yard.settle();
        assert!(yard.place(2).x > 32.5, "{hz} Hz: {}", yard.place(2));
        for (by, solid) in [(4, 0), (0, 4), (0, 1), (1, 2)] {
            assert!(yard.touches.contains(&(Toucher::Solid(by), solid)));
        }
        assert!(yard.touches.iter().all(|(_, solid)| *solid != 3));
    }
}

#[test]
fn nothing_sleeps_at_the_top_of_its_arc_or_in_a_carrier_s_hands() {
    for hz in RATES_HZ {
        let mut yard = Yard::empty(hz);
        yard.add(Orb, vec2(10.0, 20.0), Vec2::NEG_Y * 0.25).calm_steps = u8::MAX;
        yard.walk(30.0, 0.0);
        yard.add(Crate, vec2(30.25, FLOOR - 1.0), Vec2::ZERO).asleep = true;
        yard.solids[1].carrier = Some(0);
        yard.watch(1.0, |yard| assert_eq!(yard.awake(), 2));
        assert_eq!(yard.place(1), vec2(30.25, FLOOR - 1.0));
    }
}

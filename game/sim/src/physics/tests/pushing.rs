//! Characters against props.

use super::yard::*;

fn sleeping_row(mut yard: Yard, count: usize) -> Yard {
    (0..count).for_each(|index| yard.stack(20.5 + index as f32, 1));
    yard.settle();
    yard.touches.clear();
    yard
}

#[test]
fn a_runner_bulldozes_a_few_crates() {
    for (hz, count) in RATES_HZ.into_iter().flat_map(|hz| [(hz, 1), (hz, 3)]) {
        let mut yard = sleeping_row(Yard::empty(hz), count);
        yard.walk(18.0, 10.0);
        yard.watch(1.5, |yard| assert!(yard.solids.iter().all(|it| it.motion.velocity.length() < 13.0)));
        let lead = yard.place(0) - yard.pushers[0].centre;
        assert!(lead.distance(vec2(0.875, 0.25)) < 0.1, "{hz} Hz, {count} crates: {lead}");
        assert!(yard.touches.contains(&(Toucher::Pusher(0), 0)));
    }
}

#[test]
fn a_runner_passes_through_crates_that_a_wall_holds_and_leaves_them_be() {
    for (hz, count) in RATES_HZ.into_iter().flat_map(|hz| [(hz, 1), (hz, 3)]) {
        let wall = 20 + count as i32;
        let mut yard = sleeping_row(Yard::new(hz, |x, _| if x == wall { '#' } else { ' ' }), count);
        yard.walk(18.0, 10.0);
        yard.watch(1.0, |yard| {
            if yard.pushers[0].centre.x > wall as f32 - 0.9 {
                yard.walk(wall as f32 - 0.8, 0.0);
            }
            assert!(yard.overlap() < 0.0625, "{hz} Hz, {count} crates: {}", yard.overlap());
        });
        yard.settle();
        assert!(yard.place(0).distance(vec2(20.5, FLOOR - 0.5)) < 0.25, "{hz} Hz: {}", yard.place(0));
    }
}

#[test]
fn wading_through_a_heap_does_not_blow_it_up() {
    for hz in RATES_HZ {
        let mut yard = Yard::pit(hz, 12, 60, 3);
        yard.settle();
        yard.walk(20.5, 10.0);
        yard.watch(5.0, |yard| {
            let pusher = &mut yard.pushers[0];
            if (pusher.centre.x - 26.0) * pusher.velocity.x.signum() > 5.0 {
                pusher.velocity = -pusher.velocity;
            }
            for Solid { motion, .. } in &yard.solids {
                assert!(
                    motion.velocity.length() < 20.0 && (20.3..31.7).contains(&motion.position.x),
                    "{hz} Hz: {motion:?}"
                );
            }
        });
        yard.pushers.clear();
        yard.settle();
    }
}

#[test]
fn standing_beside_or_in_a_sleeper_or_walking_on_it_does_not_wake_it() {
    for hz in RATES_HZ {
        let mut yard = sleeping_row(Yard::empty(hz), 5);
        for (x, speed, height) in
            [(19.625, 0.0, 0.0), (20.2, 0.0, 0.0), (19.625, -10.0, 0.0), (20.0, 10.0, 0.99)]
        {
            yard.walk(x, speed);
            yard.pushers[0].centre.y -= height;
            yard.watch(1.0, |yard| assert_eq!(yard.awake(), 0, "{hz} Hz, from {x} at {speed}"));
        }
        assert_eq!(yard.touches, []);
    }
}

#[test]
fn a_thrown_prop_bounces_off_a_character() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        let mut yard = Yard::empty(hz);
        yard.walk(30.0, 0.0);
        yard.add(kind, vec2(27.0, FLOOR - 1.0), Vec2::X * 40.0);
        yard.run(0.15);
        assert!(
            yard.place(0).x < 29.2 && yard.solids[0].motion.velocity.x < -2.0,
            "{hz} Hz: {:?}",
            yard.solids
        );
        assert_eq!(yard.touches[0], (Toucher::Pusher(0), 0));
    }
}

#[test]
fn a_crate_on_a_still_head_sleeps_and_falls_when_the_head_goes() {
    for hz in RATES_HZ {
        let mut yard = Yard::empty(hz);
        yard.walk(30.0, 0.0);
        yard.add(Crate, vec2(30.0, FLOOR - 2.5), Vec2::ZERO);
        yard.run(3.0);
        assert!((yard.place(0).y - (FLOOR - 2.0)).abs() < 0.02 && yard.solids[0].motion.asleep);
        yard.pushers.clear();
        yard.run(0.1);
        yard.settle();
        assert!(yard.place(0).y > FLOOR - 0.51);
    }
}

#[test]
fn a_wall_stops_a_carried_prop_and_the_one_that_it_rams() {
    for hz in RATES_HZ {
        let mut yard = sleeping_row(Yard::new(hz, |x, _| if x == 22 { '#' } else { ' ' }), 1);
        yard.walk(17.0, 0.0);
        yard.stack(17.0, 1);
        yard.solids[1].carrier = Some(0);
        yard.watch(2.0, |yard| {
            yard.solids[1].motion.velocity = Vec2::X * 40.0;
            assert!(yard.place(0).x < 21.7 && yard.place(1).x < 21.7, "{hz} Hz: {:?}", yard.solids);
        });
        assert!(yard.place(1).x > 20.0);
    }
}

#[test]
fn a_carried_prop_goes_down_through_a_platform() {
    for hz in RATES_HZ {
        let mut yard = Yard::new(hz, |_, y| if y == 34 { '=' } else { ' ' });
        yard.walk(30.0, 0.0);
        yard.add(Crate, vec2(31.0, 33.5), Vec2::Y * 10.0);
        yard.solids[0].carrier = Some(0);
        yard.run(0.25);
        assert!((yard.place(0).y - 36.0).abs() < 0.01, "{hz} Hz: {}", yard.place(0));
    }
}

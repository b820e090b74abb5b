//! Props on ramps and half blocks.

use super::world::*;
use crate::test_maps::{drawn, rubble};
use crate::tuning::physics::contact::MAX_SINK_TILES;

/// A slope that falls to the right from (20, 28) to the floor, in pieces that each drop one tile.
fn slope(hz: u32, pieces: &'static str) -> TestWorld {
    TestWorld::new(hz, |x, y| {
        let along = x - 20 - (y - 28) * pieces.len() as i32;
        if y < 28 {
            ' '
        } else if along < 0 {
            '#'
        } else {
            pieces.chars().nth(along as usize).unwrap_or(' ')
        }
    })
}

#[test]
fn an_orb_rolls_down_a_ramp_and_never_bounces() {
    for (hz, pieces) in RATES_HZ.into_iter().flat_map(|hz| [(hz, "\\"), (hz, "Bb")]) {
        let (mut world, along) = (slope(hz, pieces), vec2(pieces.len() as f32, 1.0).normalize());
        let (start, mut speed) = (vec2(20.0, 28.0) + along - along.perp() * Orb.half_size(), 0.0);
        world.add(Orb, start, Vec2::ZERO);
        while world.position(0).y < FLOOR - 1.5 {
            world.tick();
            let (off_course, now) =
                ((world.position(0) - start).perp_dot(along), world.props[0].motion.velocity.dot(along));
            assert!(
                off_course.abs() < 0.02 && (now > speed || now > 12.0),
                "{pieces} at {hz} Hz: {:?}",
                world.props[0]
            );
            // Past that speed its spin is at the limit, and friction holds it back.
            speed = now;
        }
    }
}

#[test]
fn a_crate_rests_on_a_gentle_ramp_and_slides_off_one_of_45_degrees() {
    for (hz, (pieces, stays)) in RATES_HZ.into_iter().flat_map(|hz| [(hz, ("\\", false)), (hz, ("Bb", true))])
    {
        let (mut world, along) = (slope(hz, pieces), vec2(pieces.len() as f32, 1.0).normalize());
        let start = vec2(20.0, 28.0) + along * 2.0 - along.perp() * Crate.half_size();
        world.add(Crate, start, Vec2::ZERO).angle = Angle::of(along);
        world.settle();
        assert_eq!(
            world.position(0).distance(start) < 0.1,
            stays,
            "{pieces} at {hz} Hz: {}",
            world.position(0)
        );
        assert!(stays || world.position(0).y > FLOOR - 1.0);
    }
}

#[test]
fn a_prop_slides_from_blocks_onto_shapes_with_the_same_top_as_if_there_were_no_seam() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        let [whole, mixed] = ["########################", "###~~79#cCDd~#~GH#######"].map(|row| {
            let mut world = TestWorld::new(hz, drawn(&[row], 20, 30));
            world.add(kind, vec2(20.5, 30.0 - kind.half_size()), Vec2::X * 20.0);
            world.run(0.8);
            world.position(0)
        });
        assert!(whole.distance(mixed) < 0.05, "{kind:?} at {hz} Hz: {whole} and {mixed}");
    }
}

#[test]
fn props_that_are_thrown_into_any_rubble_stay_out_of_it_and_come_to_rest() {
    for (seed, hz) in (0..120).zip(RATES_HZ.into_iter().cycle()) {
        let (mut world, mut random) =
            (TestWorld::new(hz, rubble(seed, [0.1, 0.2, 0.3, 0.4][seed as usize % 4])), Random::new(seed));
        while world.props.len() < 12 {
            let place = vec2(random.range(1.0..59.0), random.range(1.0..37.0));
            let is_apart = world.props.iter().all(|it| it.motion.position.distance(place) > 2.0);
            if is_apart && !world.map.is_blocked(crate::map::snap(place), Vec2::splat(0.5)) {
                let velocity =
                    Angle::from_turns(random.range(0.0..1.0)).direction() * random.range(0.0..40.0);
                world.add([Crate, Orb][world.props.len() % 2], place, velocity);
            }
        }
        let (core, mut before) = (Orb.half_size() - MAX_SINK_TILES - 1.0 / 64.0, world.props.clone());
        world.run_with(10.0, |world| {
            for (old, new) in
                before.iter().zip(&world.props).map(|(old, new)| (old.motion.position, new.motion.position))
            {
                // At 20 Hz a tick is three steps, whose path may go round a corner.
                let has_tunnelled = hz >= 60 && !world.map.is_clear_between(old, new);
                assert!(
                    !world.map.is_blocked(crate::map::snap(new), Vec2::splat(core)) && !has_tunnelled,
                    "map {seed} at {hz} Hz: from {old} to {new}"
                );
            }
            before.clone_from(&world.props);
        });
        world.settle();
        assert!(world.overlap() < 0.0625, "map {seed} at {hz} Hz: {}", world.overlap());
    }
}

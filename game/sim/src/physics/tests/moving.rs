//! Throws, bounces, slides, walls and platforms.

use super::world::*;
use crate::tuning::physics::{FRICTION, GRAVITY_TILES_PER_S2, MAX_TILES_PER_S};

#[test]
fn nothing_leaves_a_thin_walled_room_with_a_platform_for_a_floor() {
    for (hz, seed) in RATES_HZ.into_iter().flat_map(|hz| (0..12).map(move |seed| (hz, seed))) {
        let mut world = TestWorld::new(hz, |x, y| match (x, y) {
            (20 | 28, 10..=18) | (20..=28, 10) => '#',
            (21..28, 18) => '=',
            _ => ' ',
        });
        let mut random = Random::new(seed);
        for index in 0..=seed {
            let place = vec2(22.0, 12.0) + vec2((index % 4) as f32, (index / 4) as f32) * 1.5;
            world.add([Crate, Orb][random.below(2) as usize], place, Vec2::ZERO);
        }
        world.run_with(10.0, |world| {
            for PropBody { motion, .. } in &mut world.props {
                let is_inside = (motion.position - vec2(24.5, 14.5)).abs().max_element() < 3.25;
                assert!(
                    is_inside && motion.velocity.length() < MAX_TILES_PER_S + 0.1,
                    "{hz} Hz, seed {seed}: {motion:?}"
                );
                if random.chance(2.0 / hz as f32) {
                    motion.wake();
                    motion.velocity = Angle::from_turns(random.range(0.0..1.0)).direction() * MAX_TILES_PER_S;
                    motion.spin = random.range(-30.0..30.0);
                }
            }
        });
    }
}

#[test]
fn props_slide_and_roll_over_the_seams_of_tiles_and_platforms() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        let mut world =
            TestWorld::new(hz, |x, y| if y == 20 { ['#', '#', '=', '='][x as usize % 4] } else { ' ' });
        let height = 20.0 - kind.half_size();
        world.add(kind, vec2(3.0, height), Vec2::X * 30.0);
        world.run_with(1.5, |world| {
            assert!((world.position(0).y - height).abs() < 0.02, "{hz} Hz: {:?}", world.props)
        });
        let slide = 30.0 * 30.0 / (2.0 * FRICTION * GRAVITY_TILES_PER_S2);
        let Motion { position, velocity, spin, .. } = world.props[0].motion;
        match kind {
            Crate | crate::PropKind::Keg => {
                assert!((position.x - 3.0 - slide).abs() < 1.0, "{hz} Hz: {position}")
            }
            Orb => assert!(
                position.x > 3.0 + slide && velocity.x > 5.0 && spin > 10.0,
                "{hz} Hz: {:?}",
                world.props
            ),
        }
    }
}

#[test]
fn a_crate_slides_over_a_row_of_crates_and_falls_along_a_wall() {
    for hz in RATES_HZ {
        let mut world = TestWorld::new(hz, |x, _| if x == 19 || x == 30 { '#' } else { ' ' });
        (0..10).for_each(|index| world.stack(20.5 + index as f32, 1));
        world.settle();
        world.add(Crate, world.position(0) - Vec2::Y, Vec2::X * 15.0);
        world.add(Crate, vec2(18.51, 10.0), Vec2::ZERO);
        world.run(1.0);
        assert!(
            world.position(10).x > 25.0 && world.position(11).y > 29.5,
            "{hz} Hz: {:?}",
            &world.props[10..]
        );
    }
}

#[test]
fn a_platform_lets_props_up_and_sideways_but_not_down() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, Crate), (hz, Orb)]) {
        let mut world = TestWorld::new(hz, |x, y| if y == 34 && (10..20).contains(&x) { '=' } else { ' ' });
        world.add(kind, vec2(18.0, 37.0), Vec2::NEG_Y * 22.0);
        world.add(kind, vec2(9.0, 34.3), Vec2::X * 8.0);
        world.run(0.25);
        assert_eq!(world.props[1].motion.velocity.x, 8.0);
        world.settle();
        assert!(
            (world.position(0).y + kind.half_size() - 34.0).abs() < 0.01,
            "{hz} Hz: {}",
            world.position(0)
        );
        assert!(world.position(1).y > 37.0);
    }
}

#[test]
fn an_orb_bounces_well_and_a_crate_hardly() {
    for hz in RATES_HZ {
        for (kind, heights) in [(Crate, 0.05..0.4), (Orb, 2.5..3.2)] {
            let mut world = TestWorld::empty(hz);
            let rest = FLOOR - kind.half_size();
            world.add(kind, vec2(30.0, rest - 10.0), Vec2::ZERO);
            world.run(0.75);
            let mut height = 0.0_f32;
            world.run_with(1.0, |world| height = height.max(rest - world.position(0).y));
            assert!(heights.contains(&height), "{hz} Hz: {kind:?} rose {height}");
            assert!(
                (world.position(0).x - 30.0).abs() < 0.0625,
                "{hz} Hz: {kind:?} strayed to {}",
                world.position(0)
            );
        }
    }
}

#[test]
fn a_kick_off_centre_spins_a_prop() {
    let mut motion = Motion { asleep: true, ..Motion::at(vec2(5.0, 5.0)) };
    motion.kick(Crate, Vec2::X * 2.0, vec2(4.5, 4.75));
    assert!(!motion.asleep && motion.velocity == Vec2::X * 2.0 && (motion.spin - 3.0).abs() < 1e-4);
}

/// The most that the energy rises above its lowest so far.
fn regained_energy(mut world: TestWorld) -> f32 {
    let (mut least, mut regained) = (world.energy(), 0.0_f32);
    world.run_with(4.0, |world| {
        least = least.min(world.energy());
        regained = regained.max(world.energy() - least);
    });
    regained
}

#[test]
fn tumbling_props_gain_less_energy_than_would_lift_them_by_half_a_pixel() {
    for hz in RATES_HZ {
        for (seed, count) in (0..40).zip([1, 2, 5, 20].into_iter().cycle()) {
            let regained = regained_energy(TestWorld::pit(hz, 12, count, seed));
            assert!(
                regained < count as f32 * GRAVITY_TILES_PER_S2 / 32.0,
                "{hz} Hz, seed {seed}: {regained}"
            );
        }
    }
}

#[test]
fn a_crashing_heap_springs_back_with_under_a_fiftieth_of_its_energy() {
    for (hz, seed) in RATES_HZ.into_iter().flat_map(|hz| (0..3).map(move |seed| (hz, seed))) {
        let world = TestWorld::pit(hz, 12, 100, seed);
        let share = regained_energy(world.clone()) / world.energy();
        assert!(share < 0.02, "{hz} Hz, seed {seed}: {share}");
    }
}

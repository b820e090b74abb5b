//! Random values that favour the edges of their types.

use crate::test_game::*;
use cinderkeep_engine::glam::{IVec2, Vec3};
use cinderkeep_engine::*;

pub fn pick<T: Clone>(random: &mut Random, options: &[T]) -> T {
    options[random.below(options.len() as u32) as usize].clone()
}

macro_rules! integer {
    ($random:ident, $type:ty) => {{
        let any = $random.bits() as $type;
        pick($random, &[<$type>::MIN, <$type>::MAX, 0, 1, any, any])
    }};
}

/// Within 2³¹ steps of a hundredth. Past that, a decimal precision takes two ticks to settle.
fn moderate(random: &mut Random) -> f32 {
    let (small, large) = (random.range(-10.0..10.0), random.range(-1e7..1e7));
    pick(random, &[small, small, small, large, 0.0])
}

fn float(random: &mut Random) -> f32 {
    if random.chance(0.7) { moderate(random) } else { pick(random, &[f32::MAX, f32::NEG_INFINITY, f32::NAN]) }
}

pub fn vector(random: &mut Random) -> Vec2 {
    Vec2::new(float(random), float(random))
}

fn text<const N: usize>(random: &mut Random) -> Text<N> {
    let text: String = (0..random.below(12)).map(|_| pick(random, &['a', '\0', 'é', '語', '🔥'])).collect();
    Text::truncated(&text)
}

pub fn player(random: &mut Random) -> Option<PlayerId> {
    pick(random, &[None, Some(PlayerId(1)), Some(PlayerId(2))])
}

pub fn task(random: &mut Random) -> Task {
    match random.below(3) {
        0 => Task::Idle,
        1 => Task::Wait(Tick(integer!(random, u32)), integer!(random, i8)),
        _ => Task::Walk { goal: vector(random) },
    }
}

fn integers(random: &mut Random) -> Integers {
    Integers(
        integer!(random, u8),
        integer!(random, i8),
        integer!(random, u16),
        integer!(random, i16),
        integer!(random, u32),
        integer!(random, i32),
        integer!(random, u64),
        integer!(random, i64),
    )
}

pub fn largest_object(random: &mut Random) -> LargestObject {
    LargestObject { words: std::array::from_fn(|_| (random.bits() as i32).into()) }
}

/// Changes one field.
pub fn mutate(it: &mut AllFields, random: &mut Random, friend: Option<Ref<AllFields>>) {
    match random.below(26) {
        0 => it.owner = player(random),
        1 => it.jumps = it.jumps.wrapping_add(1),
        2 => it.visibility.far = random.chance(0.3),
        3 => it.visibility.other_group = random.chance(0.3),
        4 => it.visibility.hidden_from = player(random),
        5 => it.visibility = Visibility::default(),
        6 => it.integers = integers(random),
        7 => it.awake = !it.awake,
        8 => it.mood = pick(random, &[Mood::Calm, Mood::Wary, Mood::Wild]),
        9 => it.task = task(random),
        10 => it.position = vector(random),
        11 => it.spin = Vec3::new(moderate(random), moderate(random), moderate(random)),
        12 => it.cell = IVec2::new(integer!(random, i32), integer!(random, i32)),
        13 => it.mass = float(random).into(),
        14 => (it.aim, it.heading) = (Angle::from_turns(float(random)), Angle::from_turns(float(random))),
        15 => it.deadline = Tick(integer!(random, u32)),
        16 => it.friend = friend,
        17 => it.charge = random.chance(0.6).then(|| float(random)),
        18 => it.pouch = Pouch { weight: moderate(random), coins: integer!(random, u16) },
        19 => it.name = text(random),
        20 => it.slots[random.below(3) as usize] = integer!(random, u8),
        21 => _ = it.trail.push(float(random)),
        22 => _ = it.trail.remove(random.below(3) as usize),
        23 => _ = it.stock.insert(random.below(4) as u8, integer!(random, i16)),
        24 => _ = it.stock.remove(&(random.below(4) as u8)),
        _ => it.secret = text(random),
    }
}

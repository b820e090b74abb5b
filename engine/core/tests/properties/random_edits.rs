//! Random edits to the server's world: rests, lines, parabolas, jumps, spawns and despawns.

use crate::random_values;
use crate::test_game::*;
use cinderkeep_engine::*;

const MAX_OBJECTS: usize = 8;

struct Mover {
    id: Ref<AllFields>,
    velocity: Vec2,
    acceleration: Vec2,
    /// The chance in each tick that some field jumps.
    mutation_chance: f32,
}

pub struct RandomEdits {
    random: Random,
    movers: Vec<Mover>,
    largest: Vec<Ref<LargestObject>>,
    baton: Option<Ref<Baton>>,
    /// The number of events so far, and so the next one's serial.
    pub events: u32,
}

impl RandomEdits {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), movers: Vec::new(), largest: Vec::new(), baton: None, events: 0 }
    }

    /// Makes the changes of one tick.
    pub fn step(&mut self, context: &mut Context<'_, TestGame>) {
        self.spawn_and_despawn(context);
        self.move_objects(context);
        self.change_largest(context);
        let random = &mut self.random;
        let baton = *self.baton.get_or_insert_with(|| context.spawn(Baton { holder: None, passes: 0 }));
        if let Some(baton) = context.get_mut(baton).filter(|_| random.chance(0.05)) {
            *baton = Baton { holder: random_values::player(random), passes: baton.passes + 1 };
        }
        while random.chance(0.15) {
            context.emit(NumberedEvent { serial: self.events, task: random_values::task(random) });
            self.events += 1;
        }
    }

    fn spawn_and_despawn(&mut self, context: &mut Context<'_, TestGame>) {
        let random = &mut self.random;
        if !self.movers.is_empty() && random.chance(0.04) {
            context.despawn(self.movers.remove(random.below(self.movers.len() as u32) as usize).id);
        }
        if self.movers.len() < MAX_OBJECTS && random.chance(0.2) {
            let mut object = AllFields::default();
            (0..random.below(40)).for_each(|_| random_values::mutate(&mut object, random, None));
            let id = context.spawn(object);
            let (velocity, acceleration) = Default::default();
            self.movers.push(Mover { id, velocity, acceleration, mutation_chance: 0.5 });
        }
    }

    fn move_objects(&mut self, context: &mut Context<'_, TestGame>) {
        let (random, friend) = (&mut self.random, self.movers.last().map(|mover| mover.id));
        for mover in &mut self.movers {
            let Some(object) = context.get_mut(mover.id) else { continue };
            if random.chance(0.03) {
                let (speed, pull) = (random_values::vector(random), Vec2::new(0.0, random.range(-0.1..0.1)));
                let (rest, line, parabola) = ((Vec2::ZERO, Vec2::ZERO), (speed, Vec2::ZERO), (speed, pull));
                (mover.velocity, mover.acceleration) = random_values::pick(random, &[rest, line, parabola]);
                mover.mutation_chance = random_values::pick(random, &[0.0, 0.0, 0.1, 0.8]);
            }
            mover.velocity += mover.acceleration;
            object.position += mover.velocity;
            let turn = Angle::from_turns(mover.acceleration.y * 4.0);
            (object.aim, object.heading) = (object.aim + turn, object.heading - turn);
            while random.chance(mover.mutation_chance) {
                random_values::mutate(object, random, friend);
            }
        }
    }

    fn change_largest(&mut self, context: &mut Context<'_, TestGame>) {
        let random = &mut self.random;
        for &id in &self.largest {
            if let Some(largest_object) = context.get_mut(id).filter(|_| random.chance(0.1)) {
                *largest_object = random_values::largest_object(random);
            }
        }
        if self.largest.len() < 2 && random.chance(0.02) {
            self.largest.push(context.spawn(random_values::largest_object(random)));
        } else if random.chance(0.005) {
            self.largest.drain(..).for_each(|id| context.despawn(id));
        }
    }
}

//! A random life for the server's world: rests, lines, parabolas, jumps, spawns and despawns.

use crate::draw;
use crate::zoo::*;
use cinderkeep_engine::*;

const MAX_SPECIMENS: usize = 8;

struct Actor {
    id: Ref<Specimen>,
    velocity: Vec2,
    acceleration: Vec2,
    /// The chance in each tick that some field jumps.
    restlessness: f32,
}

pub struct History {
    random: Random,
    actors: Vec<Actor>,
    giants: Vec<Ref<Giant>>,
    baton: Option<Ref<Baton>>,
    /// Every event so far, by its serial.
    pub chimes: u32,
}

impl History {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), actors: Vec::new(), giants: Vec::new(), baton: None, chimes: 0 }
    }

    /// Makes the changes of one tick.
    pub fn step(&mut self, context: &mut Context<'_, Zoo>) {
        self.spawn_and_despawn(context);
        self.move_specimens(context);
        self.stir_giants(context);
        let random = &mut self.random;
        let baton = *self.baton.get_or_insert_with(|| context.spawn(Baton { holder: None, passes: 0 }));
        if let Some(baton) = context.get_mut(baton).filter(|_| random.chance(0.05)) {
            *baton = Baton { holder: draw::player(random), passes: baton.passes + 1 };
        }
        while random.chance(0.15) {
            context.emit(Chime { serial: self.chimes, errand: draw::errand(random) });
            self.chimes += 1;
        }
    }

    fn spawn_and_despawn(&mut self, context: &mut Context<'_, Zoo>) {
        let random = &mut self.random;
        if !self.actors.is_empty() && random.chance(0.04) {
            context.despawn(self.actors.remove(random.below(self.actors.len() as u32) as usize).id);
        }
        if self.actors.len() < MAX_SPECIMENS && random.chance(0.2) {
            let mut specimen = Specimen::default();
            (0..random.below(40)).for_each(|_| draw::mutate(&mut specimen, random, None));
            let id = context.spawn(specimen);
            self.actors.push(Actor { id, velocity: Vec2::ZERO, acceleration: Vec2::ZERO, restlessness: 0.5 });
        }
    }

    fn move_specimens(&mut self, context: &mut Context<'_, Zoo>) {
        let (random, friend) = (&mut self.random, self.actors.last().map(|actor| actor.id));
        for actor in &mut self.actors {
            let Some(specimen) = context.get_mut(actor.id) else { continue };
            if random.chance(0.03) {
                let (speed, pull) = (draw::vector(random), Vec2::new(0.0, random.range(-0.1..0.1)));
                let (rest, line, parabola) = ((Vec2::ZERO, Vec2::ZERO), (speed, Vec2::ZERO), (speed, pull));
                (actor.velocity, actor.acceleration) = draw::pick(random, &[rest, line, parabola]);
                actor.restlessness = draw::pick(random, &[0.0, 0.0, 0.1, 0.8]);
            }
            actor.velocity += actor.acceleration;
            specimen.position += actor.velocity;
            let turn = Angle::from_turns(actor.acceleration.y * 4.0);
            (specimen.aim, specimen.heading) = (specimen.aim + turn, specimen.heading - turn);
            while random.chance(actor.restlessness) {
                draw::mutate(specimen, random, friend);
            }
        }
    }

    fn stir_giants(&mut self, context: &mut Context<'_, Zoo>) {
        let random = &mut self.random;
        for &id in &self.giants {
            if let Some(giant) = context.get_mut(id).filter(|_| random.chance(0.1)) {
                *giant = draw::giant(random);
            }
        }
        if self.giants.len() < 2 && random.chance(0.02) {
            self.giants.push(context.spawn(draw::giant(random)));
        } else if random.chance(0.005) {
            self.giants.drain(..).for_each(|id| context.despawn(id));
        }
    }
}

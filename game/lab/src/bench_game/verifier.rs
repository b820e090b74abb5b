//! Compares what clients decoded with what the server had.

use super::{BenchGame, Body};
use cinderkeep_engine::{Ref, Scene, Server, Tick};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Verifier {
    truth: BTreeMap<Tick, Vec<(Ref<Body>, Body)>>,
    /// Decoded numbers that the server did not have at their tick.
    pub mismatches: u64,
    /// Bodies that a scene had exactly as they were at its tick, rather than outdated or not at all.
    pub exact_states: u64,
}

impl Verifier {
    pub fn note_tick(&mut self, server: &Server<BenchGame>) {
        let bodies = server.world().iter::<Body>().map(|(id, body)| (id, body.clone()));
        self.truth.insert(server.tick(), bodies.collect());
    }

    /// Call it once for each tick that a client draws.
    pub fn check(&mut self, scene: &Scene) {
        for (index, (id, present)) in self.truth.get(&scene.tick()).into_iter().flatten().enumerate() {
            let Some(blend) = scene.blend(*id) else { continue };
            let truth = self.truth.get(&blend.ticks.0).map(|bodies| &bodies[index].1);
            self.mismatches += truth.map_or(6, |truth| differences(truth, &blend.from));
            self.exact_states += u64::from(blend.from == *present);
        }
    }
}

fn differences(first: &Body, second: &Body) -> u64 {
    let angles = first.rotation.iter().zip(&second.rotation).filter(|(first, second)| first != second);
    u64::from(first.position.cmpne(second.position).bitmask().count_ones()) + angles.count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench_game::{Mover, motion::Workload};
    use cinderkeep_engine::Angle;

    #[test]
    fn one_step_off_in_a_coordinate_or_an_angle_is_a_mismatch() {
        let (mut server, _) = Mover::start(Workload::Wander, 3, 1).unwrap();
        // The first call only starts the clock.
        server.advance(Default::default());
        server.advance(server.deadline());
        let mut verifier = Verifier::default();
        verifier.note_tick(&server);
        let bodies = verifier.truth.get_mut(&server.tick()).unwrap();
        bodies[0].1.position.z += 0.001;
        bodies[1].1.rotation[2] = Angle::from_turns(1.0 / 4096.0);
        verifier.check(server.scene());
        assert_eq!((verifier.mismatches, verifier.exact_states), (2, 1));
    }
}

//! The sword under lag compensation.

use crate::helpers::*;
use crate::test_maps::tmx_of;
use cinderkeep_engine::{Axis, LAG_COMPENSATION, Random, Watch};
use cinderkeep_sim::{Cinderkeep, Input, Map, Slash};

/// Ada slashes at Bob as she sees him, while he runs and jumps about her.
#[test]
fn on_a_bad_link_the_server_agrees_with_what_the_attacker_saw_only_with_lag_compensation() {
    const TRIES: usize = 500;
    let text = tmx_of([10, 8], true, &[(5.0, 8.0)], |_, _| ' ');
    let game = Cinderkeep::on(Map::from_tmx("cell", &text).unwrap()).harmless();
    let mut sandbox = with_ada_and_bob(new_sandbox(game, 60), "rtt=150,jitter=20,loss=5");
    let mut watches = [(); 2].map(|()| Watch::<Vec<bool>>::new());
    watches.iter_mut().for_each(|it| _ = it.on_event::<Slash>(|hits, slash, _| hits.push(slash.has_hit)));
    let (mut random, mut inputs, mut seen, mut judged) =
        (Random::new(1), [Input::default(); 2], vec![], vec![]);
    for frame in 0..TRIES * 60 {
        inputs[ADA].aim = character_in(drawn(&sandbox, ADA), &sandbox, BOB).unwrap().position;
        inputs[ADA].sword.pressed = frame % 60 == 0;
        if frame % 15 == 0 {
            inputs[BOB].run = Axis::new(random.below(2) as f32 * 2.0 - 1.0);
        }
        inputs[BOB].jump = inputs[BOB].jump.then(inputs[BOB].jump.held != random.chance(0.05));
        sandbox.advance(FRAME);
        watches[0].dispatch(sandbox.server_mut().scene(), &mut judged);
        watches[1].dispatch(sandbox.frame(ADA, &inputs[ADA]).unwrap(), &mut seen);
        sandbox.frame(BOB, &inputs[BOB]);
    }
    assert_eq!((seen.len(), judged.len()), (TRIES, TRIES));
    let (agreed, hits) =
        (seen.iter().zip(&judged).filter(|(a, b)| a == b).count(), seen.iter().filter(|it| **it).count());
    println!("{agreed} of {TRIES} agreed; the attacker saw {hits} hits");
    assert!((TRIES / 5..TRIES * 4 / 5).contains(&hits));
    assert!(if LAG_COMPENSATION { agreed * 100 >= TRIES * 99 } else { agreed * 100 < TRIES * 90 });
}

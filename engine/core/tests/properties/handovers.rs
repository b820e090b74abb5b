//! Objects that pass in and out of view, or between the two timelines.

use crate::collections::showing;
use crate::test_game::*;
use crate::trial::*;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::time::Duration;

#[test]
fn an_absence_shorter_than_the_interpolation_delay_is_still_a_leave() {
    let (mut sandbox, id) = showing(AllFields::default());
    sandbox.set_link(0, "rtt=100,jitter=40".parse().unwrap());
    sandbox.run(Duration::from_secs(4), |_, _| ());
    let (mut watch, mut log) = (Watch::<Vec<&str>>::new(), Vec::new());
    watch
        .on_leave(|log, _: Seen<'_, AllFields>| log.push("leave"))
        .on_destroy(|log, _: Seen<'_, AllFields>| log.push("destroy"))
        .on_start(|log, _: Seen<'_, AllFields>| log.push("start"))
        .on_enter(|log, _: Seen<'_, AllFields>| log.push("enter"));
    for frame in 0..1_050 {
        let other_group = frame % 100 >= 95;
        sandbox
            .server_mut()
            .edit(|context| context.get_mut(id).unwrap().visibility.other_group = other_group);
        sandbox.advance(Duration::from_millis(10));
        watch.dispatch(sandbox.frame(0, &()).unwrap(), &mut log);
    }
    assert_eq!(log, ["leave", "destroy", "start", "enter"].repeat(10));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn an_object_never_vanishes_as_its_prediction_changes_hands(scenario in any_scenario()) {
        let mut seen_interpolated = [false; 2];
        let observe = &mut |scene: &Scene, _: &[WorldCopy]| {
            let seen = &mut seen_interpolated[usize::from(scene.local_player() == Some(PLAYERS[1]))];
            let baton = scene.world().iter::<Baton>().next();
            assert!(baton.is_some() || !*seen, "it vanished at tick {}", scene.tick());
            // One that was predicted from its spawn may be newer than the interpolated tick.
            *seen |= baton.is_some_and(|(_, baton)| baton.holder != scene.local_player());
        };
        let mut trial = Trial::new(&scenario, observe);
        trial.play(&scenario, observe);
    }
}

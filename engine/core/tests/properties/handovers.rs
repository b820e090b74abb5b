//! Objects that pass in and out of view.

use crate::collections::showing;
use crate::zoo::*;
use cinderkeep_engine::*;
use std::time::Duration;

#[test]
fn an_absence_shorter_than_the_interpolation_delay_is_still_a_leave() {
    let (mut sandbox, id) = showing(Specimen::default());
    sandbox.set_link(0, "rtt=100,jitter=40".parse().unwrap());
    sandbox.run(Duration::from_secs(4), |_, _| ());
    let (mut watch, mut log) = (Watch::<Vec<&str>>::new(), Vec::new());
    watch
        .on_leave(|log, _: Seen<'_, Specimen>| log.push("leave"))
        .on_destroy(|log, _: Seen<'_, Specimen>| log.push("destroy"))
        .on_start(|log, _: Seen<'_, Specimen>| log.push("start"))
        .on_enter(|log, _: Seen<'_, Specimen>| log.push("enter"));
    for frame in 0..1_050 {
        let backstage = frame % 100 >= 95;
        sandbox.server_mut().edit(|context| context.get_mut(id).unwrap().cover.backstage = backstage);
        sandbox.advance(Duration::from_millis(10));
        watch.dispatch(sandbox.frame(0, &()).unwrap(), &mut log);
    }
    assert_eq!(log, ["leave", "destroy", "start", "enter"].repeat(10));
}

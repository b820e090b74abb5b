use crate::arena::*;
use cinderkeep_engine::*;

fn health_logs() -> Logs<(u8, u8)> {
    Logs::new(|watch| watch.on_change(Pawn::HEALTH, |log, change| log.push((change.previous, change.new))))
}

#[test]
fn one_change_is_one_callback_for_the_owner_an_onlooker_and_the_server() {
    let mut sandbox = arena(&["rtt=100,jitter=45,duplicate=50"; 2]);
    let mut logs = health_logs();
    logs.idle(&mut sandbox, 2, 1);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.health = 75);
    logs.play(&mut sandbox, 2, 120, |_, frame| running((frame / 7 % 2) as f32));
    assert_eq!(logs.clients, [[(100, 75)], [(100, 75)]]);
    assert_eq!(logs.server, [(100, 75)]);
}

#[test]
fn resimulation_fires_no_callbacks() {
    let mut sandbox = arena(&["rtt=200"]);
    let mut logs = Logs::new(|watch| watch.on_change(Pawn::JUMPS, |log, change| log.push(change.new)));
    for _ in 0..20 {
        edit_pawn(&mut sandbox, 0, |pawn| pawn.position.y += 1.0);
        logs.play(&mut sandbox, 1, 5, once(jumping()));
    }
    logs.idle(&mut sandbox, 1, 60);
    assert_eq!(sandbox.client(0).stats().corrections, 20);
    assert_eq!(logs.clients[0], (1..=20).collect::<Vec<_>>());
}

#[test]
fn first_sight_is_a_start_and_not_a_change() {
    let mut sandbox = arena(&[""]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.health = 40);
    idle(&mut sandbox, 0.5);
    let late = sandbox.join(JoinRequest::new("late"), link("rtt=80"));
    let mut logs = health_logs();
    logs.idle(&mut sandbox, 2, 120);
    assert_eq!(drawn(&sandbox, late, 0).health, 40);
    assert_eq!(logs.clients[late], []);
}

#[test]
fn a_change_is_reported_in_the_frame_that_draws_it() {
    let mut sandbox = arena(&["rtt=100,jitter=30"; 2]);
    let mut logs = Logs::new(|watch| {
        watch.on_change(Pawn::HEALTH, |log, change| {
            log.push((change.new, change.scene.world().get(change.id).unwrap().health))
        })
    });
    edit_pawn(&mut sandbox, 0, |pawn| pawn.health = 1);
    logs.idle(&mut sandbox, 2, 60);
    assert_eq!(logs.clients, [[(1, 1)], [(1, 1)]]);
}

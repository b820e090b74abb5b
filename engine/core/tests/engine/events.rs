use crate::arena::*;
use cinderkeep_engine::*;

fn shot_logs() -> Logs<u32> {
    Logs::new(|watch| watch.on_event(|log, shot: &Shot, _| log.push(shot.number)))
}

fn fire_every_sixth_frame(client: usize, frame: u32) -> Input {
    if client == 0 && frame.is_multiple_of(6) { firing_at(Vec2::ZERO) } else { Input::default() }
}

#[test]
fn fifty_shots_show_fifty_times_everywhere_despite_loss_and_sparse_snapshots() {
    let links = ["rtt=120,jitter=20,loss=10,duplicate=10"; 3];
    let mut sandbox = started(Arena, config(|it| it.snapshot_rate = Some(20)), &links);
    let mut logs = shot_logs();
    logs.play(&mut sandbox, 3, 300, fire_every_sixth_frame);
    logs.idle(&mut sandbox, 3, 300);
    for mut shown in logs.clients {
        shown.sort_unstable();
        assert_eq!(shown, (1..=50).collect::<Vec<_>>());
    }
}

#[test]
fn the_shooter_sees_a_shot_in_the_next_tick_and_not_again() {
    let mut sandbox = arena(&["rtt=300"]);
    let mut logs = shot_logs();
    logs.play(&mut sandbox, 1, 2, fire_every_sixth_frame);
    assert_eq!(logs.clients[0], [1]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position.x += 1.0);
    logs.idle(&mut sandbox, 1, 600);
    assert_eq!(logs.clients[0], [1]);
}

#[test]
fn a_shot_that_the_server_applies_late_still_shows_once() {
    let mut sandbox = arena(&["rtt=60"]);
    let mut logs = shot_logs();
    sandbox.set_link(0, link("loss=100"));
    logs.play(&mut sandbox, 1, 18, fire_every_sixth_frame);
    sandbox.set_link(0, link("rtt=60"));
    logs.idle(&mut sandbox, 1, 120);
    assert_eq!(logs.server, [1, 2, 3]);
    assert_eq!(logs.clients[0], [1, 2, 3]);
}

#[test]
fn a_shot_that_the_server_never_fires_does_not_swallow_the_next() {
    let mut sandbox = arena(&["rtt=60"]);
    let mut logs = shot_logs();
    sandbox.set_link(0, link("loss=100"));
    logs.play(&mut sandbox, 1, 1, fire_every_sixth_frame);
    logs.idle(&mut sandbox, 1, 75);
    sandbox.set_link(0, link("rtt=60"));
    logs.idle(&mut sandbox, 1, 45);
    logs.play(&mut sandbox, 1, 1, fire_every_sixth_frame);
    logs.idle(&mut sandbox, 1, 60);
    assert_eq!((logs.clients[0].len(), logs.server.len()), (2, 1));
}

#[test]
fn a_late_joiner_gets_the_state_and_no_old_effects() {
    let mut sandbox = arena(&[""]);
    let mut logs = shot_logs();
    logs.play(&mut sandbox, 1, 60, fire_every_sixth_frame);
    let late = sandbox.join(JoinRequest::new("late"), link("rtt=40"));
    logs.idle(&mut sandbox, 2, 120);
    assert_eq!(logs.clients[late], [0; 0]);
    assert_eq!(drawn(&sandbox, late, 0).shots, 10);
}

#[test]
fn a_refused_shot_does_not_hide_one_that_follows_within_the_round_trip() {
    struct FireIfAlive;
    impl Behaviour<Duel> for FireIfAlive {
        type Object = Pawn;

        fn tick(&self, context: &mut Context<'_, Duel>, this: &mut Pawn) {
            if context.input(this.owner).fire.pressed && this.health > 0 {
                context.emit(Shot { shooter: this.owner, number: 0, struck: None });
            }
        }
    }
    game!(Duel, |schema| { declare(schema) }, Schedule::new().authority_at(0, Sessions).at(1, FireIfAlive));

    for gap in [2, 6, 12, 20] {
        let mut sandbox = started(Duel, ServerConfig::default(), &["rtt=150"]);
        let mut logs = shot_logs();
        let lead = sandbox.client(0).scene().unwrap().predicted_tick().since(sandbox.server().tick());
        for frame in 0..120 {
            edit_pawn(&mut sandbox, 0, |pawn| pawn.health = u8::from(frame != lead));
            let input = if frame == 0 || frame == gap { firing_at(Vec2::ZERO) } else { Input::default() };
            logs.play(&mut sandbox, 1, 1, once(input));
        }
        assert_eq!((logs.clients[0].len(), logs.server.len()), (2, 1), "{gap} frames apart");
    }
}

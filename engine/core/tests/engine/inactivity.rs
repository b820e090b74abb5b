use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::*;
use std::ops::RangeInclusive;

/// Client 0 is the one who may stop playing. Client 1, if there is one, plays on.
fn serve(netcode: Netcode, players: usize, change: impl FnOnce(&mut ServerConfig)) -> Sandbox<MapGame> {
    let mut config = ServerConfig::new(netcode);
    config.inactivity_limit = Some(seconds(90.0));
    change(&mut config);
    let mut sandbox = Sandbox::new(Server::new(BUILT_IN, config).unwrap(), 1);
    for _ in 0..players {
        sandbox.join(JoinRequest::new("player"), link("rtt=20"));
        idle(&mut sandbox, 0.1);
    }
    sandbox
}

fn play(sandbox: &mut Sandbox<MapGame>, duration: u32, first: impl Fn(u32) -> Input) {
    for second in 0..duration {
        let active = running(if sandbox.now().as_secs().is_multiple_of(2) { 1.0 } else { -1.0 });
        sandbox.run(seconds(1.0), |client, _| if client == 0 { first(second) } else { active.clone() });
    }
}

fn no_input(_: u32) -> Input {
    Input::default()
}

/// Plays until client 0 is a spectator, and checks at which seconds it was first warned, and unseated.
#[track_caller]
fn assert_unseated(
    sandbox: &mut Sandbox<MapGame>,
    input: impl Fn(u32) -> Input,
    expected: [RangeInclusive<u32>; 2],
) {
    let (mut warned, mut second) = (None, 0);
    while !sandbox.client(0).is_spectating() && second < 200 {
        play(sandbox, 1, |_| input(second));
        second += 1;
        warned = warned.or(sandbox.client(0).inactivity_warning().map(|_| second));
    }
    let warned = warned.expect("a warning");
    assert!(
        expected[0].contains(&warned) && expected[1].contains(&second),
        "warned at {warned}, moved at {second}"
    );
    assert!(sandbox.client(0).seat_loss().unwrap().contains("stopped playing"));
    assert_eq!(sandbox.client(0).inactivity_warning(), None);
}

#[test]
fn a_player_who_gives_no_input_is_warned_and_unseated_after_90_s_and_can_come_back() {
    for &netcode in Netcode::ALL {
        let mut sandbox = serve(netcode, 2, |_| {});
        assert_unseated(&mut sandbox, no_input, [74..=76, 89..=91]);
        assert!(!sandbox.client(1).is_spectating() && sandbox.client(1).inactivity_warning().is_none());

        sandbox.client_mut(0).take_seat();
        play(&mut sandbox, 20, no_input);
        let client = sandbox.client(0);
        assert!(client.scene().unwrap().world().owned_by::<Pawn>(player(0)).is_some(), "{netcode}");
        assert_eq!((client.seat_loss(), client.inactivity_warning()), (None, None), "{netcode}");
    }
}

#[test]
fn a_stuck_key_and_an_aim_that_drifts_with_the_camera_are_no_input() {
    let drifting = |second: u32| Input { aim: Vec2::splat(second as f32), ..running(1.0) };
    assert_unseated(&mut serve(Netcode::Snapshots, 2, |_| {}), drifting, [74..=77, 89..=92]);
}

#[test]
fn a_change_of_maps_does_not_start_the_count_afresh() {
    let mut sandbox = serve(Netcode::Snapshots, 2, |_| {});
    play(&mut sandbox, 60, no_input);
    sandbox.server_mut().load(BUILT_IN).unwrap();
    assert_unseated(&mut sandbox, no_input, [14..=16, 29..=31]);
}

#[test]
fn one_press_or_a_report_of_activity_lifts_the_warning_and_starts_the_count_afresh() {
    let signs: [fn(&mut Sandbox<MapGame>); 2] =
        [|it| _ = it.frame(0, &jumping()), |it| it.client_mut(0).report_activity()];
    for show_activity in signs {
        let mut sandbox = serve(Netcode::Snapshots, 2, |_| {});
        play(&mut sandbox, 85, no_input);
        assert!((4..=6).contains(&sandbox.client(0).inactivity_warning().unwrap().as_secs()));
        show_activity(&mut sandbox);
        assert_unseated(&mut sandbox, no_input, [74..=76, 89..=91]);
    }
}

#[test]
fn a_player_is_unseated_sooner_when_someone_waits_but_never_without_notice() {
    for (idle_for, is_spectator, expected) in
        [(5, false, [24..=26, 39..=41]), (60, false, [1..=2, 15..=17]), (60, true, [1..=3, 15..=18])]
    {
        let mut sandbox = serve(Netcode::Snapshots, 2, |it| it.max_players = 2);
        play(&mut sandbox, idle_for, no_input);
        let waiting = sandbox.join(JoinRequest::new("late").spectating(is_spectator), link(""));
        idle(&mut sandbox, 0.1);
        sandbox.client_mut(waiting).take_seat();
        assert_unseated(&mut sandbox, no_input, expected);
    }
}

#[test]
fn a_lone_player_is_left_alone_unless_theirs_is_the_only_seat() {
    let mut sandbox = serve(Netcode::Snapshots, 1, |_| {});
    play(&mut sandbox, 200, no_input);
    sandbox.join(JoinRequest::new("friend"), link(""));
    assert_unseated(&mut sandbox, no_input, [74..=76, 89..=91]);
    assert_unseated(&mut serve(Netcode::Snapshots, 1, |it| it.max_players = 1), no_input, [74..=76, 89..=91]);
}

#[test]
fn where_nobody_may_watch_a_player_is_kicked_only_from_a_full_match() {
    for (seats, is_kicked) in [(2, true), (3, false)] {
        let mut sandbox = serve(Netcode::Snapshots, 2, |it| (it.max_players, it.max_spectators) = (seats, 0));
        play(&mut sandbox, 100, no_input);
        assert_eq!(close_reason(&sandbox, 0).contains("stopped playing"), is_kicked);
    }
}

#[test]
fn a_game_that_sets_no_limit_unseats_nobody() {
    let mut sandbox = arena(&["", ""]);
    idle(&mut sandbox, 120.0);
    assert_eq!(sandbox.server().world().iter::<Session>().count(), 2);
}

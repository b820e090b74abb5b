use super::{QUICK, Served, room};
use cinderkeep_engine::{JoinRequest, Packet, Server};
use cinderkeep_host::{HostPlan, MatchSettings};
use cinderkeep_quic::internal::Destination;
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{OtherBuild, Player, ServerProcess, program, refusal, run_to_end};

#[test]
fn nine_quick_match_clients_end_up_in_rooms_of_4_4_and_1_waiting() {
    let server = ServerProcess::start(&[]);
    let flags = format!("swarm --connect {} --players 9 --seconds 1 --quick-match --json", server.address());
    let output = run_to_end(program("cinderkeep-lab").args(flags.split(' ')));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let players_in = |room| report["rooms"].as_array().unwrap().iter().filter(|it| *it == room).count();
    assert_eq!(["goals-1", "goals-2", "goals-3"].map(players_in), [4, 4, 1], "{report}");
    assert!(output.status.success() && report["waiting"] == 1, "{report}");
    server.wait_for_log("goals-3");
}

#[test]
fn the_fullest_room_is_filled_first_and_an_empty_one_goes_away() {
    let mut plan = HostPlan { max_rooms: 3, ..HostPlan::usual("Keep", MatchSettings::default()) };
    plan.pools[0].most = 3;
    let (server, _) = Served::plan(&plan);
    let mut players: Vec<_> = (0..6).map(|_| server.join(QUICK, "Ada")).collect();
    assert_eq!(
        server.refusal(QUICK),
        "every room is full, and the server opens no more than 3; try again later"
    );

    players.truncate(5);
    players.drain(..2);
    server.see_rooms(&[("main", 0), ("goals-1", 1), ("goals-2", 2)]);
    let bo = server.join(Destination::QuickMatch(Some("goals".into())), "Bo");
    assert_eq!(bo.remote().room(), Some("goals-2"));

    players.remove(0);
    server.see_rooms(&[("main", 0), ("goals-2", 3)]);
    assert!(server.refusal(room("goals-1")).contains("no room"));
    assert_eq!(server.join(QUICK, "Cy").remote().room(), Some("goals-3"));
    assert!(server.refusal(Destination::QuickMatch(Some("duel".into()))).ends_with("it has goals"));
}

#[test]
fn refused_clients_hold_no_seat_and_leave_no_room() {
    let mut settings = MatchSettings::default();
    settings.server.password = Some("sesame".into());
    let (server, _) = Served::plan(&HostPlan::usual("Keep", settings));
    let giving = |password: &str| JoinRequest::new("Ada").with_password(Some(password.into()));
    let options = |password| server.options(QUICK, giving(password));
    assert!(refusal::<Cinderkeep>(options("guess")).contains("password"));
    assert!(refusal::<OtherBuild<false>>(options("sesame")).contains("another version"));
    let watching = server.options(QUICK, giving("sesame").spectating(true));
    assert!(refusal::<Cinderkeep>(watching.clone()).contains("nobody is playing"));
    assert_eq!(server.control.counters().rooms_opened, 1);

    let mut crowd: Vec<_> =
        ["guess", "sesame"].repeat(8).into_iter().map(options).map(Player::connect).collect();
    crowd.iter_mut().step_by(2).for_each(|guesser| assert!(guesser.closed_for().contains("password")));
    server.see_rooms(&[("main", 0), ("goals-1", 4), ("goals-2", 4)]);
    let mut spectator = Player::connect(watching);
    spectator.idle_until("a frame", |client| client.scene().is_some());
    assert_eq!((spectator.remote().room(), server.control.counters().rooms_opened), (Some("goals-1"), 3));
}

#[test]
fn a_held_seat_stays_taken_and_keeps_its_room_open_and_its_address_known() {
    let mut plan = HostPlan::usual("Keep", MatchSettings::default());
    (plan.pools[0].least, plan.pools[0].most) = (1, 1);
    let (server, _) = Served::plan(&plan);
    let _ada = server.join(QUICK, "Ada");
    let lose = |server: &mut Server<Cinderkeep>| {
        let connection = server.people().next().unwrap().connection.unwrap();
        server.handle(server.deadline(), connection, Packet::Lost("cut".into()));
    };
    server.control.with_server("goals-1", lose).unwrap();
    let _bo = server.join(QUICK, "Bo");
    server.see_rooms(&[("main", 0), ("goals-1", 1), ("goals-2", 1)]);

    let held = server.control.people("goals-1").unwrap().remove(0);
    assert!(held.round_trip.is_none() && held.address.is_some());
    server.control.kick("goals-1", held.player, "banned").unwrap();
    server.see_rooms(&[("main", 0), ("goals-2", 1)]);
}

#[test]
fn a_pool_that_could_never_play_or_is_ill_named_stops_the_start() {
    for (name, least, fault) in
        [("goals", 5, "from 1 to its most, 4"), ("goals", 0, "not 0"), ("a b", 2, "letters")]
    {
        let mut plan = HostPlan::usual("Keep", MatchSettings::default());
        (plan.pools[0].name, plan.pools[0].least) = (name.into(), least);
        assert!(plan.start().err().unwrap().to_string().contains(fault), "{fault}");
    }
}

use super::{QUICK, RoomServer, play_on, room, two_rooms};
use cinderkeep_engine::Watch;
use cinderkeep_host::{HostSettings, MatchSettings, RecordingSettings};
use cinderkeep_native::recording::{self, open_replay};
use cinderkeep_sim::{ChatLine, Input, MatchState, Mode, Phase};
use cinderkeep_tests::{Player, YARD, wait_for};

#[test]
fn a_draining_server_takes_nobody_new_and_stops_when_matches_have_ended_or_people_have_left() {
    let mut plan = two_rooms(&MatchSettings::default());
    plan.pools = HostSettings::with_default_pool("", MatchSettings::default()).pools;
    let (server, _) = RoomServer::plan(&plan);
    let [mut ada, mut bo, mut waiting] = [room("a"), room("b"), QUICK].map(|it| server.join(it, "Ada"));
    server.control.drain();
    assert!(waiting.closed_for().contains("closing down"));
    for destination in [room("a"), QUICK] {
        assert!(server.refusal(destination).contains("takes nobody new"));
    }
    play_on(&mut ada);

    let end_match = |server: &mut cinderkeep_engine::Server<_>| {
        server.edit(|context| {
            let (id, ends_at) =
                (context.world().iter::<MatchState>().next().unwrap().0, Some(context.after(1.5)));
            *context.get_mut(id).unwrap() =
                MatchState { phase: Phase::Result, ends_at, ..MatchState::default() };
        })
    };
    server.control.with_server("a", end_match).unwrap();
    assert_eq!(ada.closed_for(), "the match is over, and the server is closing down");
    play_on(&mut bo);
    assert!(server.control.status().draining && !server.control.has_stopped());
    drop(bo);
    wait_for("the stop", || server.control.has_stopped().then_some(()));
}

#[test]
fn stopping_tells_everyone_and_finishes_every_rooms_replay() {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(RecordingSettings { dir: folder.path().into(), max_bytes: None });
    let (server, _) = RoomServer::plan(&HostSettings::with_default_pool(
        "Keep",
        MatchSettings { record, ..MatchSettings::default() },
    ));
    let players = [room("main"), QUICK].map(|it| server.join(it, "Ada"));
    assert!(server.control.is_healthy());
    server.control.stop("back at noon");
    assert_eq!(players.map(|mut it| it.closed_for()), ["back at noon"; 2]);
    let RoomServer { hosted, control } = server;
    drop(hosted);
    let is_complete = |it: &recording::ReplaySummary| open_replay(&it.path).unwrap().is_complete();
    assert_eq!(recording::list(folder.path()).replays.iter().map(is_complete).collect::<Vec<_>>(), [true; 2]);

    let counters = control.counters();
    assert!(
        counters.ticks > 0 && counters.bytes_sent > 0 && counters.bytes_received > 0 && !control.is_healthy()
    );
    for times in [counters.tick_time, counters.round_trip] {
        assert!(times.count > 0 && times.count == times.buckets.iter().map(|it| it.1).sum::<u64>());
    }
}

#[test]
fn the_server_speaks_to_one_room_or_all() {
    let (server, host) = RoomServer::plan(&two_rooms(&MatchSettings::default()));
    host.say(Some("a"), "to nobody").unwrap();
    let players = ["a", "b"].map(|it| server.join(room(it), "Server"));
    host.say(Some("b"), "only\nb").unwrap();
    host.say(None, "everyone").unwrap();
    let hear = |mut player: Player| {
        let (mut watch, mut heard) = (Watch::<Vec<String>>::new(), Vec::new());
        watch.on_rpc::<ChatLine>(|heard, line, _| heard.extend(line.is_from_server().then_some(line.text)));
        player.play_until("the last line", &Input::default(), |scene| {
            watch.dispatch(scene, &mut heard);
            heard.contains(&"everyone".into()).then(|| heard.join("|"))
        })
    };
    assert_eq!(players.map(hear), ["everyone", "only b|everyone"]);
    for text in [" \u{200b}", &"a".repeat(121)] {
        assert!(host.say(None, text).unwrap_err().to_string().contains("1 to 120"));
    }
}

#[test]
fn a_change_of_map_keeps_the_mode_and_a_bad_one_changes_nothing() {
    let mut settings = MatchSettings { bots: 1, ..MatchSettings::default() };
    settings.rules.mode = Mode::Teams;
    let (server, host) = RoomServer::plan(&HostSettings::with_default_pool("Keep", settings));
    let plays = |player: &mut Player, map: &str| {
        player.idle_until(map, |client| client.game().is_some_and(|it| it.map().name() == map));
        play_on(player);
        player.client_mut().game().unwrap().rules().mode
    };
    host.change_map("main", "spire".as_ref()).unwrap();
    assert_eq!(server.control.status().rooms[0].labels["map"], "spire");
    let [mut ada, mut bo] = [room("main"), QUICK].map(|it| server.join(it, "Ada"));
    assert_eq!(plays(&mut ada, "spire"), Mode::Teams);
    let folder = tempfile::tempdir().unwrap();
    let yard = folder.path().join("yard.tmx");
    std::fs::write(&yard, YARD).unwrap();
    host.change_map("main", &yard).unwrap();
    assert_eq!(plays(&mut ada, "yard"), Mode::Teams);

    for (room, map, fault) in
        [("goals-1", "keep", "lacks goals"), ("goals-1", "moat", "moat"), ("c", "keep", "no room")]
    {
        assert!(host.change_map(room, map.as_ref()).unwrap_err().to_string().contains(fault), "{fault}");
    }
    assert_eq!(plays(&mut bo, "court"), Mode::Goals);
}

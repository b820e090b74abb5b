use super::{QUICK, RoomServer, play_on, room};
use cinderkeep_engine::{Server, ServerConfig, Stage};
use cinderkeep_host::HostError;
use cinderkeep_session::{Destination, Match, Rooms};
use cinderkeep_sim::{Cinderkeep, PlayerSession};
use cinderkeep_tests::{Player, wait_for};
use std::sync::{Arc, Mutex, mpsc};

/// Panics once somebody called Bomb is in the match.
fn fragile() -> Server<Cinderkeep> {
    let mut server = Server::new(Cinderkeep::on_built_in("keep").unwrap(), ServerConfig::default()).unwrap();
    server.set_director(|stage: &mut Stage<'_, Cinderkeep>| {
        assert!(stage.world().iter::<PlayerSession>().all(|(_, it)| &*it.nickname != "Bomb"), "as planned");
    });
    server
}

fn fragile_match(_room: &str) -> Result<Match<Cinderkeep>, HostError> {
    Ok(Match::new(fragile()))
}

fn bomb(server: &RoomServer, destination: Destination) -> String {
    Player::connect(server.options(destination, cinderkeep_engine::JoinRequest::new("Bomb"))).closed_for()
}

#[test]
fn a_panic_ends_only_its_own_room_on_a_shared_thread_or_another() {
    for threads in [1, 3] {
        let mut rooms = Rooms::new("Keep");
        rooms.max_threads = threads.try_into().ok();
        rooms.add_room("safe", fragile_match).unwrap();
        rooms.add_room("doomed", fragile_match).unwrap();
        rooms.add_pool("pool", 1, fragile_match).unwrap();
        let server = RoomServer::new(rooms);
        let mut bystander = server.join(room("safe"), "Ada");
        for destination in [room("doomed"), QUICK] {
            let mut victim = server.join(destination.clone(), "Bo");
            assert!(bomb(&server, destination).contains("a fault in the server"));
            assert!(victim.closed_for().contains("a fault in the server"));
        }
        play_on(&mut bystander);
        server.see_rooms(&[("safe", 1), ("doomed", 0)]);
        assert_eq!(server.control.counters().room_failures, 2);
        for destination in [room("doomed"), QUICK] {
            server.join(destination, "Cy").see_players(&["Cy"]);
        }
    }
}

#[test]
fn a_panic_in_a_lone_server_tells_its_players_and_stops_the_serving() {
    let server = RoomServer::new(fragile().into());
    assert!(bomb(&server, Destination::Any).contains("a fault in the server"));
    wait_for("the stop", || server.control.has_stopped().then_some(()));
}

#[test]
fn a_room_that_is_slow_to_open_or_fails_to_holds_up_no_other() {
    let (verdicts, awaited) = mpsc::channel();
    let (awaited, (begun, has_begun)) = (Arc::new(Mutex::new(awaited)), mpsc::channel());
    let mut rooms = Rooms::new("Keep");
    rooms.max_threads = 1.try_into().ok();
    rooms.add_room("main", fragile_match).unwrap();
    verdicts.send(Ok(())).unwrap();
    let slow = move |room: &str| {
        let _ = begun.send(());
        awaited.lock().unwrap().recv().unwrap_or(Ok(())).and_then(|()| fragile_match(room))
    };
    rooms.add_pool("pool", 1, slow).unwrap();
    let server = RoomServer::new(rooms);
    drop(server.join(QUICK, "First"));
    server.see_rooms(&[("main", 0)]);

    let mut waiting = Player::connect(server.options(QUICK, cinderkeep_engine::JoinRequest::new("Bo")));
    has_begun.iter().nth(1).unwrap();
    play_on(&mut server.join(room("main"), "Ada"));
    verdicts
        .send(cinderkeep_host::check_mode(
            &cinderkeep_sim::Map::built_in("keep").unwrap(),
            cinderkeep_sim::Mode::Goals,
        ))
        .unwrap();
    assert!(waiting.closed_for().contains("cannot open a room"));
    drop(verdicts);
    play_on(&mut server.join(QUICK, "Bo"));
}

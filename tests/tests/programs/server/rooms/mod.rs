//! Many rooms on one port, over real QUIC.

mod failures;
mod operating;
mod quick_match;

use cinderkeep_engine::JoinRequest;
use cinderkeep_host::{Host, HostPlan, MatchSettings};
use cinderkeep_quic::internal::{Control, Destination, Rooms};
use cinderkeep_quic::{ConnectOptions, Hosted, Identity, Listener, Trust};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::{Player, refusal, wait_for};

/// A server on a thread of this process.
struct Served {
    hosted: Hosted,
    control: Control<Cinderkeep>,
}

impl Served {
    fn new(rooms: Rooms<Cinderkeep>) -> Self {
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        Self { control: rooms.control(), hosted: listener.spawn_rooms(rooms).unwrap() }
    }

    fn plan(plan: &HostPlan) -> (Self, Host) {
        let (rooms, host) = plan.start().unwrap();
        (Self::new(rooms), host)
    }

    fn options(&self, destination: Destination, request: JoinRequest) -> ConnectOptions {
        let mut options = ConnectOptions::new(self.hosted.local_addr().to_string(), request, Trust::Any);
        options.destination = destination;
        options
    }

    fn join(&self, destination: Destination, name: &str) -> Player {
        Player::join_with(self.options(destination, JoinRequest::new(name)))
    }

    fn refusal(&self, destination: Destination) -> String {
        refusal::<Cinderkeep>(self.options(destination, JoinRequest::new("Late")))
    }

    /// Waits until these are all the rooms, with their players.
    #[track_caller]
    fn see_rooms(&self, expected: &[(&str, u32)]) {
        wait_for(&format!("the rooms {expected:?}"), || {
            let rooms = self.control.status().rooms;
            rooms.iter().map(|it| (&*it.name, it.players)).eq(expected.iter().copied()).then_some(())
        });
    }
}

const QUICK: Destination = Destination::QuickMatch(None);

fn room(name: &str) -> Destination {
    Destination::Room(name.into())
}

/// The rooms `a` and `b`.
fn two_rooms(settings: &MatchSettings) -> HostPlan {
    HostPlan { rooms: ["a", "b"].map(|name| (name.into(), settings.clone())).into(), ..HostPlan::default() }
}

#[track_caller]
fn play_on(player: &mut Player) {
    let tick = player.play_until("a frame", &Input::default(), |scene| Some(scene.tick()));
    player.play_until("more ticks", &Input::default(), |scene| (scene.tick() > tick + 20).then_some(()));
}

#[test]
fn players_meet_only_those_in_their_room_and_a_full_one_sends_the_undecided_to_the_next() {
    let mut settings = MatchSettings::default();
    settings.server.max_players = 2;
    let (server, _) = Served::plan(&two_rooms(&settings));
    let mut players = ["Ada", "Bo", "Cy"].map(|name| server.join(Destination::Any, name));
    assert_eq!(players.each_ref().map(|it| it.remote().room().unwrap()), ["a", "a", "b"]);
    assert!(server.refusal(room("a")).contains("full"));
    let _di = server.join(room("b"), "Di");
    players[0].see_players(&["Ada", "Bo"]);
    players[2].see_players(&["Cy", "Di"]);

    assert!(server.refusal(Destination::Any).contains("full"));
    assert_eq!(server.refusal(room("c")), r#"the server has no room "c"; it has a, b"#);
    assert_eq!(server.refusal(QUICK), "the server has no quick match");
    let status = cinderkeep_quic::internal::query(&server.hosted.local_addr().to_string()).unwrap().status;
    assert!(
        status.suits::<Cinderkeep>()
            && status.rooms[1].labels["map"] == "keep"
            && status.rooms[1].players == 2
    );
}

#[test]
fn the_undecided_are_not_sent_on_to_a_room_with_another_password() {
    for usual in [None, Some("ember".to_owned())] {
        let locked = |password| {
            let mut settings = MatchSettings::default();
            (settings.server.max_players, settings.server.password) = (1, password);
            settings
        };
        let mut plan = two_rooms(&locked(usual.clone()));
        plan.rooms.insert(1, ("private".into(), locked(Some("friends only".into()))));
        let (server, _) = Served::plan(&plan);
        let options =
            || server.options(Destination::Any, JoinRequest::new("Ada").with_password(usual.clone()));
        let players = [(); 2].map(|()| Player::join_with(options()));
        assert_eq!(players.each_ref().map(|it| it.remote().room().unwrap()), ["a", "b"]);
        assert!(refusal::<Cinderkeep>(options()).contains("full"));
    }
}

#[test]
fn an_empty_room_does_not_tick_and_does_not_catch_up_when_it_wakes() {
    let (server, _) = Served::plan(&two_rooms(&MatchSettings { bots: 2, ..MatchSettings::default() }));
    let tick_of = |room| server.control.with_server(room, |server| server.tick().0).unwrap();
    let mut witness = server.join(room("b"), "Bo");
    play_on(&mut witness);
    assert_eq!(tick_of("a"), 0);

    drop(server.join(room("a"), "Ada"));
    wait_for("the room to sleep", || server.control.status().rooms[0].asleep.then_some(()));
    let (stopped_at, then) = (tick_of("a"), tick_of("b"));
    witness.play_until("a second", &Input::default(), |scene| (scene.tick().0 > then + 60).then_some(()));
    assert_eq!(tick_of("a"), stopped_at);

    let woken = std::time::Instant::now();
    server.join(room("a"), "Ada").see_players(&["Ada", "Ash Bot", "Flint Bot"]);
    assert!(f64::from(tick_of("a") - stopped_at) <= 1.0 + woken.elapsed().as_secs_f64() * 60.0);
}

#[test]
fn one_room_plays_on_the_networks_thread_and_a_second_gets_its_own() {
    let plan = HostPlan { threads: 2.try_into().ok(), ..two_rooms(&MatchSettings::default()) };
    let (server, _) = Served::plan(&plan);
    let _players = ["b", "a"].map(|name| server.join(room(name), "Ada"));
    let thread = |room| server.control.with_server(room, |_| std::thread::current().name().map(String::from));
    assert_eq!([thread("b"), thread("a")], ["server", "rooms-1"].map(|it| Ok(Some(it.into()))));
}

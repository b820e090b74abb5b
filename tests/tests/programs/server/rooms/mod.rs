//! Rooms of the real game on real threads and sockets. The session crate's tests cover their rules in virtual time.

mod failures;
mod operating;

use cinderkeep_engine::JoinRequest;
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_native::Host;
use cinderkeep_quic::rooms::Control;
use cinderkeep_quic::{ConnectOptions, Hosted, Identity, Listener, Trust};
use cinderkeep_session::{Destination, Rooms};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::{Player, ServerProcess, program, refusal, run_to_end, wait_for};

/// A server on a thread of this process.
struct RoomServer {
    hosted: Hosted,
    control: Control<Cinderkeep>,
}

impl RoomServer {
    fn new(rooms: Rooms<Cinderkeep>) -> Self {
        let listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        Self { control: Control::new(&rooms), hosted: listener.spawn_rooms(rooms).unwrap() }
    }

    fn plan(plan: &HostSettings) -> (Self, Host) {
        let (rooms, host) = Host::start(plan).unwrap();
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
fn two_rooms(settings: &MatchSettings) -> HostSettings {
    HostSettings {
        rooms: ["a", "b"].map(|name| (name.into(), settings.clone())).into(),
        ..HostSettings::default()
    }
}

#[track_caller]
fn play_on(player: &mut Player) {
    let tick = player.play_until("a frame", &Input::default(), |scene| Some(scene.tick()));
    player.play_until("more ticks", &Input::default(), |scene| (scene.tick() > tick + 20).then_some(()));
}

#[test]
fn one_room_plays_on_the_networks_thread_and_a_second_gets_its_own_and_both_are_listed() {
    let plan = HostSettings { threads: 2.try_into().ok(), ..two_rooms(&MatchSettings::default()) };
    let (server, _) = RoomServer::plan(&plan);
    let _players = ["b", "a"].map(|name| server.join(room(name), "Ada"));
    let thread = |room| server.control.with_server(room, |_| std::thread::current().name().map(String::from));
    assert_eq!([thread("b"), thread("a")], ["server", "rooms-1"].map(|it| Ok(Some(it.into()))));

    let status = cinderkeep_quic::rooms::query(&server.hosted.local_addr().to_string()).unwrap().status;
    assert!(
        status.suits::<Cinderkeep>()
            && status.rooms[1].labels["map"] == "keep"
            && status.rooms[1].players == 1
    );
}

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

//! Outages and changes of address, over real QUIC.

mod nat;

use cinderkeep_engine::{Axis, JoinRequest, Netcode, PlayerId};
use cinderkeep_host::{Host, HostPlan, MatchSettings};
use cinderkeep_quic::{ConnectOptions, Hosted, Identity, Listener, Trust};
use cinderkeep_sim::{Input, PlayerSession};
use cinderkeep_tests::{Player, own_character, wait_for};
use nat::Nat;
use std::net::Ipv4Addr;
use std::time::Duration;

/// Ada, behind a router, in the second of two rooms, which she fills.
struct Setting {
    ada: Player,
    id: PlayerId,
    nat: Nat,
    host: Host,
    _hosted: Hosted,
}

const ROOM: &str = "second";

impl Setting {
    fn new(netcode: Netcode, window_s: u64) -> Self {
        let mut settings =
            MatchSettings { server: MatchSettings::usual_server(netcode), ..Default::default() };
        (settings.server.max_players, settings.server.reconnect_window) = (1, Duration::from_secs(window_s));
        let mut plan = HostPlan::single("test", settings.clone());
        plan.rooms.push((ROOM.into(), settings));
        let (rooms, host) = plan.start().unwrap();
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into(), &Identity::ephemeral().unwrap());
        let hosted = listener.unwrap().spawn_rooms(rooms).unwrap();
        // He keeps the first room full until Ada has been put in the second.
        let _bo = Player::join(hosted.local_addr(), "Bo");
        let nat = Nat::to(hosted.local_addr());
        let options = ConnectOptions::new(nat.address.to_string(), JoinRequest::new("Ada"), Trust::Any);
        let ada = Player::join_with(options);
        assert_eq!(ada.remote().room(), Some(ROOM));
        Self { id: ada.remote().client().player().unwrap(), ada, nat, host, _hosted: hosted }
    }

    fn idle_until(&mut self, what: &str, check: impl Fn(&Self) -> bool) {
        wait_for(what, || {
            self.ada.idle_until(what, |_| true);
            check(self).then_some(())
        });
    }

    fn on_server<T: Send + 'static>(&self, read: fn(&PlayerSession) -> T) -> Option<T> {
        let id = self.id;
        let session =
            move |server: &mut cinderkeep_engine::Server<_>| Some(read(server.world().owned_by(id)?.1));
        self.host.control().with_server(ROOM, session).unwrap()
    }

    fn cut_until_both_have_noticed(&mut self) {
        self.nat.cut(true);
        self.idle_until("both ends to notice", |it| {
            it.ada.remote().is_reconnecting() && it.on_server(|it| it.is_away) == Some(true)
        });
    }

    /// The server moves her character as she says, and she hears from it.
    fn assert_in_control(&mut self, direction: f32) {
        let (id, control) = (self.id, self.host.control());
        let (run, heard) =
            (Input { run: Axis::new(direction), ..Input::default() }, self.ada.remote().client().stats());
        self.ada.play_until("Ada to run", &run, |scene| {
            own_character(scene)?;
            let speed = control.with_server(ROOM, move |server| {
                Some(server.world().owned_by::<cinderkeep_sim::PlayerCharacter>(id)?.1.velocity.x)
            });
            (speed.unwrap()? * direction > 0.5).then_some(())
        });
        self.ada.idle_until("snapshots", |client| client.stats().snapshots > heard.snapshots + 20);
        assert_eq!(self.ada.remote().client().player(), Some(id));
    }

    fn reconnects(&self) -> u64 {
        self.ada.remote().client().stats().reconnects
    }
}

#[test]
fn a_change_of_port_or_address_and_a_socket_gone_bad_cost_no_connection() {
    let mut it = Setting::new(Netcode::Snapshots, 60);
    it.nat.move_to(Ipv4Addr::LOCALHOST);
    it.assert_in_control(1.0);
    // Only Linux has all of 127/8 without being told.
    it.nat.move_to(Ipv4Addr::new(127, 0, 0, if cfg!(target_os = "linux") { 2 } else { 1 }));
    it.assert_in_control(-1.0);
    it.nat.spoil_sockets();
    it.assert_in_control(1.0);
    assert_eq!(it.reconnects(), 0);
}

#[test]
fn a_dropped_player_returns_to_her_room_and_score_on_a_full_draining_server_under_every_netcode() {
    let play = |netcode| {
        let mut it = Setting::new(netcode, 60);
        let id = it.id;
        let award = move |context: &mut cinderkeep_engine::Context<'_, _>| {
            let (session, _) = context.world().owned_by::<PlayerSession>(id).unwrap();
            context.get_mut(session).unwrap().score = 3;
        };
        it.host.control().with_server(ROOM, move |server| server.edit(award)).unwrap();
        it.cut_until_both_have_noticed();
        it.host.control().drain();
        it.nat.spoil_sockets();
        it.nat.cut(false);
        it.assert_in_control(1.0);
        assert_eq!((it.on_server(|it| it.score), it.ada.remote().room()), (Some(3), Some(ROOM)), "{netcode}");
        assert!(it.reconnects() > 0 && !it.ada.remote().is_reconnecting(), "{netcode}");

        let Setting { ada, host, .. } = &mut it;
        ada.client_mut().leave();
        assert_eq!(ada.closed_for(), "left the match");
        wait_for("the drain to end", || host.control().has_stopped().then_some(()));
    };
    std::thread::scope(|scope| Netcode::ALL.iter().copied().for_each(|it| _ = scope.spawn(move || play(it))));
}

#[test]
fn a_player_who_was_kicked_during_an_outage_is_told_so_and_stays_out() {
    let mut it = Setting::new(Netcode::Snapshots, 60);
    it.cut_until_both_have_noticed();
    it.host.control().kick(ROOM, it.id, "kicked for idling").unwrap();
    it.nat.spoil_sockets();
    it.nat.cut(false);
    assert_eq!(it.ada.closed_for(), "could not reconnect: kicked for idling");
    assert!(it.host.control().people(ROOM).unwrap().is_empty() && !it.ada.remote().is_reconnecting());
}

#[test]
fn a_player_who_cannot_reach_the_server_in_time_is_told_so_and_her_seat_is_freed() {
    // Under this netcode the server gives up on a connection sooner than QUIC does.
    let mut it = Setting::new(Netcode::Paced, 1);
    it.nat.cut(true);
    assert_eq!(
        it.ada.closed_for(),
        "the connection was lost, and the server could not be reached again in 1 s"
    );
    wait_for("the seat", || it.host.control().people(ROOM).unwrap().is_empty().then_some(()));
}

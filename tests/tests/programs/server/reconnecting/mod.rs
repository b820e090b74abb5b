//! Outages and changes of address, over real QUIC. The session crate's tests cover more in virtual time.

mod nat;

use cinderkeep_engine::{Axis, JoinRequest, PlayerId};
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_native::Host;
use cinderkeep_quic::{ConnectOptions, Hosted, Identity, Listener, Trust};
use cinderkeep_sim::{Input, PlayerSession};
use cinderkeep_tests::{Player, own_character, wait_for};
use nat::Nat;
use std::net::Ipv4Addr;

/// Ada, behind a router, in the second of two rooms, which she fills.
struct BehindNat {
    ada: Player,
    id: PlayerId,
    nat: Nat,
    host: Host,
    _hosted: Hosted,
}

const ROOM: &str = "second";

impl BehindNat {
    fn new(reconnects: bool) -> Self {
        let mut settings = MatchSettings::default();
        settings.server.max_players = 1;
        let mut plan = HostSettings::single("test", settings.clone());
        plan.rooms.push((ROOM.into(), settings));
        let (rooms, host) = Host::start(&plan).unwrap();
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into(), &Identity::ephemeral().unwrap());
        let hosted = listener.unwrap().spawn_rooms(rooms).unwrap();
        // He keeps the first room full until Ada has been put in the second.
        let _bo = Player::join(hosted.local_addr(), "Bo");
        let nat = Nat::to(hosted.local_addr());
        let mut options = ConnectOptions::new(nat.address.to_string(), JoinRequest::new("Ada"), Trust::Any);
        options.reconnects = reconnects;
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
}

#[test]
fn a_change_of_port_or_address_a_broken_socket_and_an_outage_of_3_s_cost_no_connection() {
    let mut it = BehindNat::new(false);
    it.nat.move_to(Ipv4Addr::LOCALHOST);
    it.assert_in_control(1.0);
    // Only Linux has all of 127/8 without being told.
    it.nat.move_to(Ipv4Addr::new(127, 0, 0, if cfg!(target_os = "linux") { 2 } else { 1 }));
    it.assert_in_control(-1.0);
    it.nat.break_mappings();
    it.assert_in_control(1.0);
    it.nat.cut(true);
    it.idle_until("the server to notice the outage", |it| it.on_server(|it| it.is_away) == Some(true));
    it.nat.cut(false);
    it.assert_in_control(-1.0);
}

#[test]
fn a_dropped_player_returns_to_her_room_and_score_on_a_full_draining_server() {
    let mut it = BehindNat::new(true);
    let id = it.id;
    let award = move |context: &mut cinderkeep_engine::Context<'_, _>| {
        let (session, _) = context.world().owned_by::<PlayerSession>(id).unwrap();
        context.get_mut(session).unwrap().score = 3;
    };
    it.host.control().with_server(ROOM, move |server| server.edit(award)).unwrap();
    it.cut_until_both_have_noticed();
    it.host.control().drain();
    it.nat.break_mappings();
    it.nat.cut(false);
    it.assert_in_control(1.0);
    assert_eq!((it.on_server(|it| it.score), it.ada.remote().room()), (Some(3), Some(ROOM)));
    assert!(it.ada.remote().client().stats().reconnects > 0 && !it.ada.remote().is_reconnecting());

    let BehindNat { ada, host, .. } = &mut it;
    ada.client_mut().leave();
    assert_eq!(ada.closed_for(), "left the match");
    wait_for("the drain to end", || host.control().has_stopped().then_some(()));
}

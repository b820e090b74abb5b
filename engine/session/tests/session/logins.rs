//! A host that takes its time over logins, in rooms and pools.

use crate::game::Walkers;
use crate::harness::*;
use cinderkeep_engine::host::{Host, Login};
use cinderkeep_engine::{JoinRequest, Server};
use cinderkeep_session::{Destination, Match, RoomError, Rooms};
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
struct SlowHost(Arc<Mutex<Vec<Login<()>>>>);

impl Host<Walkers> for SlowHost {
    type Account = ();

    fn log_in(&mut self, login: Login<()>) {
        self.0.lock().unwrap().push(login);
    }
}

impl SlowHost {
    fn with_pools(max_rooms: u32) -> (Harness, Self) {
        let (mut rooms, host) = (Rooms::new("Keep"), Self::default());
        rooms.max_rooms = max_rooms;
        for pool in ["duel", "other"] {
            let host = host.clone();
            let make = move |_: &str| {
                let mut server = Server::new(Walkers(None), config(2, None)).unwrap();
                server.set_host(host.clone());
                Ok::<_, RoomError>(Match::new(server))
            };
            rooms.add_pool(pool, 2, make).unwrap();
        }
        (Harness::new(rooms), host)
    }

    fn answer_after_2_s(&self, it: &mut Harness) {
        it.run(2.0);
        for login in self.0.lock().unwrap().drain(..) {
            if login.name() == "Ada" { login.accept(()) } else { login.refuse("unknown") }
        }
        it.run(2.0);
    }
}

#[test]
fn five_who_wait_for_their_logins_at_once_all_get_a_quick_match_and_learn_its_room() {
    let (mut it, host) = SlowHost::with_pools(64);
    let clients = [1, 2, 3, 4, 5].map(|address| it.connect(address, &QUICK, JoinRequest::new("Ada")));
    host.answer_after_2_s(&mut it);
    assert_eq!(it.occupancy(), "duel-1:2 duel-2:2 duel-3:1");
    for client in clients {
        assert!(it.room_of(client).starts_with("duel-"));
        it.assert_in_control(client);
    }
}

#[test]
fn a_refused_login_leaves_no_room_open_and_closes_nobody_elses() {
    let (mut it, host) = SlowHost::with_pools(3);
    let other = Destination::QuickMatch(Some("other".into()));
    let stranger = it.connect(9, &other, JoinRequest::new("Eve"));
    host.answer_after_2_s(&mut it);
    assert_eq!((it.outcome(stranger), it.occupancy()), (Err("unknown".into()), String::new()));

    (0..6).for_each(|_| _ = it.connect(1, &QUICK, JoinRequest::new("Ada")));
    host.answer_after_2_s(&mut it);
    let stranger = it.connect(9, &other, JoinRequest::new("Eve"));
    host.answer_after_2_s(&mut it);
    assert!(it.outcome(stranger).unwrap_err().starts_with("every room is full"));
    assert_eq!(it.occupancy(), "duel-1:2 duel-2:2 duel-3:2");
}

#[test]
fn each_connection_answers_a_challenge_of_its_own_and_the_host_sees_its_address() {
    let (mut it, host) = SlowHost::with_pools(8);
    let echoing = || JoinRequest::new("Ada").with_proof(|_, challenge| challenge.to_vec());
    for (address, request) in [(1, echoing()), (2, echoing()), (3, JoinRequest::new("Ada"))] {
        it.connect(address, &QUICK, request);
        it.run(1.0);
    }
    let logins = host.0.lock().unwrap();
    assert_eq!(Vec::from_iter(logins.iter().map(Login::address)), [1, 2, 3].map(|it| Some(ip(it))));
    let [first, second] = [0, 1].map(|index| logins[index].proof().unwrap());
    assert!(first.response == first.challenge && second.response == second.challenge);
    assert!(first.challenge != second.challenge && logins[2].proof().is_none());
}

//! In a crowd nobody is sent everything.

use crate::harness::*;
use cinderkeep_engine::{JoinRequest, Vec2};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::control::{Callout, CalloutKind};
use cinderkeep_sim::{GiveUp, PlayerSession, Say};

/// Its clients are 1 to `people`.
fn citadel(people: u8) -> TestRoom {
    let mut settings = MatchSettings { map: "citadel".into(), ..MatchSettings::default() };
    settings.server.max_players = 1_024;
    let mut room = TestRoom::new(settings);
    (1..=people).for_each(|host| _ = room.connect(host, JoinRequest::new("One of many")));
    room.run(5.0);
    room
}

/// How far the first client's character is from each one's.
fn distances(room: &mut TestRoom, people: usize) -> Vec<f32> {
    let players = Vec::from_iter((1..=people).map(|client| room.info(client).you));
    room.with_server(move |server| {
        let place = |player| PlayerSession::place_of(server.world(), player).unwrap();
        players.iter().map(|it| place(*it).distance(place(players[0]))).collect()
    })
}

#[test]
fn everyone_is_told_of_a_kill_and_an_emote_but_in_a_crowd_only_those_near() {
    for (people, is_crowd) in [(8, false), (70, true)] {
        let mut room = citadel(people);
        let distances = distances(&mut room, people.into());
        room.send(1, &Callout { kind: CalloutKind::Hello, position: Vec2::ZERO });
        room.call(1, &GiveUp);
        assert!(distances.iter().any(|it| *it > 120.0));
        for (client, distance) in (1..).zip(distances) {
            let told = (room.received(client).kills.len(), room.received(client).callouts.len());
            if !is_crowd || distance < 30.0 {
                assert_eq!(told, (1, 1), "{distance} tiles away");
            } else if distance > 120.0 {
                assert_eq!(told, (0, 0), "{distance} tiles away");
            }
        }
    }
}

#[test]
fn a_crowd_gets_the_leaders_pings_and_each_their_own_and_its_chat_stays_readable() {
    let mut room = citadel(70);
    let leader = room.info(70).you;
    room.with_server(move |server| {
        server.edit(|context| {
            context.for_each_mut(|_, it: &mut PlayerSession| it.score = (it.player == leader).into())
        })
    });
    room.run(8.0);
    for client in 1..=70 {
        let pings = &room.received(client).pings;
        assert_eq!((pings.len(), pings[0], pings[48]), (49, leader, room.info(client).you));
    }

    let line = |text: &str| Say { text: text.into(), team_only: false };
    for _ in 0..8 {
        (1..=8).for_each(|client| room.send(client, &line("again")));
        room.run(1.2);
    }
    room.call(9, &line("at last"));
    assert_eq!(room.last_line(70), "at last");
    assert!((15..=30).contains(&room.received(70).chat.len()), "{:?}", room.received(70).chat);
    assert!((1..=8).any(|client| room.received(client).chat.iter().any(|it| it.contains("chat is busy"))));
}

//! The HUD of a spectator.

use super::*;
use crate::input::{Bindings, Labels};

impl Seat {
    /// Returns Ada, who plays.
    fn spectate(&mut self) -> PlayerId {
        let ada = self.sandbox.client(self.client).player().unwrap();
        self.client = self.sandbox.join(JoinRequest::new("Eve").spectating(true), LinkProfile::default());
        self.hints.controls = Bindings::default().watching_summary(false, &Labels::default());
        self.hints.offer = Some(Offer::Seats { free: 1, key: "E".into() });
        self.play(1.0);
        ada
    }

    fn departures(&self) -> Vec<String> {
        let texts = self.texts(WINDOW, false).into_iter().map(|(text, _)| text);
        let mut lines =
            Vec::from_iter(texts.filter(|it| it.ends_with(" left") || it.ends_with(" is watching")));
        lines.sort();
        lines
    }
}

#[test]
fn a_spectator_is_shown_whom_they_follow_and_how_to_join() {
    let mut seat = Seat::new("Ada", 0, Terms::default());
    let ada = seat.spectate();
    seat.change_sessions(|session| session.score = 7);
    seat.assert_shows(false, &["Free camera", "7", "best", "E Join the match", "Spectating · 1 seat free"]);
    (seat.followed, seat.hints.offer) = (Some(ada), Some(Offer::Seats { free: 0, key: "E".into() }));
    seat.say("hello", false);
    seat.assert_shows(false, &["Ada", "100", "1st", "The match is full", "[Spectator] Eve: hello"]);
    seat.assert_shows(true, &["Deathmatch on keep", "Ada"]);
    seat.assert_tidy(false);
}

#[test]
fn a_spectator_sees_the_teams_scores_and_is_on_neither_side_of_the_result() {
    let mut seat = Seat::new("Ada", 0, Terms { mode: Mode::Teams, score_limit: Some(1), ..Terms::default() });
    seat.spectate();
    seat.assert_shows(false, &["Red", "Blue"]);
    seat.sandbox.server_mut().edit(|context| {
        let (round, _) = context.world().iter::<Round>().next().unwrap();
        context.get_mut(round).unwrap().scores[1] = 1;
    });
    seat.play(0.5);
    seat.assert_shows(false, &["Blue team wins"]);
    assert!(!seat.texts(WINDOW, false).iter().any(|(text, _)| text.starts_with("You")));
}

#[test]
fn the_keys_of_a_replay_take_one_line_in_the_usual_window() {
    let height = |controls: &[_]| {
        let texts = texts_drawn(WINDOW, |pen| key_hints::draw(pen, controls, true));
        texts[0].1.height()
    };
    let controls = Bindings::default().watching_summary(true, &Labels::default());
    assert!(height(&controls) < 1.5 * height(&controls[..1]));
}

#[test]
fn whoever_goes_to_the_spectators_is_watching_and_only_who_goes_away_has_left() {
    for &netcode in cinderkeep_engine::Netcode::ALL {
        let server = cinderkeep_engine::ServerConfig::new(netcode);
        let mut seat = Seat::at("Ada", MatchSettings { server, ..MatchSettings::default() });
        seat.sandbox.set_link(seat.client, "rtt=150,jitter=20,loss=5".parse().unwrap());
        let [bob, cy] =
            ["Bob", "Cy"].map(|name| seat.sandbox.join(JoinRequest::new(name), LinkProfile::default()));
        seat.play(1.0);
        seat.sandbox.client_mut(bob).give_up_seat();
        let cy = seat.sandbox.client(cy).player().unwrap();
        seat.sandbox.server_mut().kick(cy, "");
        seat.play(1.0);
        seat.sandbox.client_mut(seat.client).give_up_seat();
        seat.play(2.0);
        assert_eq!(seat.departures(), ["Ada is watching", "Bob is watching", "Cy left"], "{netcode}");
    }
}

#[test]
fn a_player_whom_the_server_unseats_is_watching_too() {
    let mut settings = MatchSettings::default();
    (settings.server.max_players, settings.server.inactivity_limit) = (1, Some(Duration::from_secs(20)));
    let mut seat = Seat::at("Ada", settings);
    seat.sandbox.join(JoinRequest::new("Bob"), LinkProfile::default());
    while !seat.sandbox.client(seat.client).is_spectating() && seat.sandbox.now().as_secs() < 30 {
        seat.play(1.0);
    }
    seat.play(1.0);
    assert_eq!(seat.departures(), ["Ada is watching"]);
}

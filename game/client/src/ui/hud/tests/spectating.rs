use super::*;
use crate::input::{Bindings, Labels};

impl Fixture {
    /// Returns Ada, who plays.
    fn spectate(&mut self) -> PlayerId {
        let ada = self.sandbox.client(self.client).player().unwrap();
        self.client = self.sandbox.join(JoinRequest::new("Eve").spectating(true), LinkProfile::default());
        self.hints.controls = Bindings::default().spectator_summary(false, &Labels::default());
        self.hints.offer = Some(SeatOffer::Seats { free: 1, key: "E".into() });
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
    let mut fixture = Fixture::new(0, MatchRules::default());
    let ada = fixture.spectate();
    fixture.change_sessions(|session| session.score = 7);
    fixture
        .assert_shows(false, &["Free camera", "7", "best", "E Join the match", "Spectating · 1 seat free"]);
    (fixture.followed, fixture.hints.offer) =
        (Some(ada), Some(SeatOffer::Seats { free: 0, key: "E".into() }));
    fixture.say("hello", false);
    fixture.assert_shows(false, &["Ada", "100", "1st", "The match is full", "[Spectator] Eve: hello"]);
    fixture.assert_shows(true, &["Deathmatch on keep", "Ada"]);
    fixture.assert_no_overlap(false);
}

#[test]
fn a_spectator_sees_the_teams_scores_and_is_on_neither_side_of_the_result() {
    let mut fixture =
        Fixture::new(0, MatchRules { mode: Mode::Teams, score_limit: Some(1), ..MatchRules::default() });
    fixture.spectate();
    fixture.assert_shows(false, &["Red", "Blue"]);
    edit_all(&mut fixture.sandbox, |match_state: &mut MatchState| match_state.scores[1] = 1);
    fixture.play(0.5);
    fixture.assert_shows(false, &["Blue team wins"]);
    assert!(!fixture.texts(WINDOW, false).iter().any(|(text, _)| text.starts_with("You")));
}

#[test]
fn the_keys_of_a_replay_take_one_line_in_the_usual_window() {
    let height = |controls: &[_]| {
        let texts = texts_drawn(WINDOW, |painter| key_hints::draw(painter, controls, true, None));
        texts[0].1.height()
    };
    let controls = Bindings::default().spectator_summary(true, &Labels::default());
    assert!(height(&controls) < 1.5 * height(&controls[..1]));
}

#[test]
fn whoever_goes_to_the_spectators_is_spectating_and_only_a_player_who_disconnects_has_left() {
    for &netcode in cinderkeep_engine::Netcode::ALL {
        let server = cinderkeep_engine::ServerConfig::new(netcode);
        let mut fixture = Fixture::at("Ada", MatchSettings { server, ..MatchSettings::default() });
        fixture.sandbox.set_link(fixture.client, "rtt=150,jitter=20,loss=5".parse().unwrap());
        let [bob, cy] = ["Bob", "Cy"].map(|name| fixture.join(name));
        fixture.play(1.0);
        fixture.sandbox.client_mut(bob).give_up_seat();
        let cy = fixture.sandbox.client(cy).player().unwrap();
        fixture.sandbox.server_mut().kick(cy, "");
        fixture.play(1.0);
        fixture.sandbox.client_mut(fixture.client).give_up_seat();
        fixture.play(2.0);
        assert_eq!(fixture.departures(), ["Ada is watching", "Bob is watching", "Cy left"], "{netcode}");
    }
}

#[test]
fn a_player_whom_the_server_unseats_is_spectating_too() {
    let mut settings = MatchSettings::default();
    (settings.server.max_players, settings.server.inactivity_limit) = (1, Some(Duration::from_secs(20)));
    let mut fixture = Fixture::at("Ada", settings);
    fixture.join("Bob");
    while !fixture.sandbox.client(fixture.client).is_spectating() && fixture.sandbox.now().as_secs() < 30 {
        fixture.play(1.0);
    }
    fixture.play(1.0);
    assert_eq!(fixture.departures(), ["Ada is watching"]);
}

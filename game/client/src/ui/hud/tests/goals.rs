//! The HUD of a match of goals.

use super::*;
use crate::staging::{FLOOR, goals_match, score, set_props};
use cinderkeep_sim::{Prop, PropKind};

impl Seat {
    /// Ada is red, and the others stand idle on the next sides.
    fn on_the_court(others: &[&str]) -> Self {
        let mut settings = goals_match();
        settings.terms.score_limit = Some(3);
        let mut seat = Self::at("Ada", settings);
        for name in others {
            seat.sandbox.join(JoinRequest::new(name), LinkProfile::default());
            seat.play(0.3);
        }
        seat
    }

    fn score(&mut self, side: Team, against: Team) {
        score(&mut self.sandbox, side, against);
        self.play(0.4);
    }

    fn shows(&self, words: &str) -> bool {
        self.texts(WINDOW, false).iter().any(|(text, _)| text.contains(words))
    }
}

#[test]
fn goals_are_told_with_who_scored_against_whom_up_to_the_result() {
    let mut seat = Seat::on_the_court(&["Bob", "Cy", "Di"]);
    seat.assert_shows(false, &["You", "Blue", "Green", "Gold", "to 3"]);
    seat.score(Team::Red, Team::Gold);
    seat.assert_shows(false, &["GOAL!", "You scored against Gold", "Ada Gold goal", "1"]);
    seat.score(Team::Green, Team::Red);
    seat.assert_shows(false, &["Cy scored against you", "Cy Red goal"]);
    assert!(!seat.shows("GOAL!"));
    seat.assert_tidy(false);
    seat.score(Team::Green, Team::Blue);
    seat.assert_shows(true, &["Goals on court", "Goals", "Green team: 2", "Red team: 1", "Gold team: 0"]);
    seat.score(Team::Green, Team::Blue);
    seat.assert_shows(false, &["Green team wins", "Your team came 2nd of 4"]);
    seat.assert_tidy(false);
}

#[test]
fn a_late_joiner_is_shown_the_scores_and_not_told_of_the_goals_behind_them() {
    let mut seat = Seat::on_the_court(&["Bob"]);
    (0..2).for_each(|_| seat.score(Team::Blue, Team::Red));
    seat.client = seat.sandbox.join(JoinRequest::new("Cy"), "rtt=150,loss=20".parse().unwrap());
    (seat.watch, seat.hud) = (watch(), Hud::default());
    seat.play(2.0);
    seat.assert_shows(false, &["Red", "Blue", "You", "2"]);
    assert!(!seat.shows("scored") && !seat.shows("Gold"));
}

#[test]
fn a_prop_in_reach_names_its_key_and_a_carrier_is_pointed_to_the_open_goals_of_others() {
    let mut seat = Seat::on_the_court(&["Bob"]);
    let me = seat.sandbox.client(seat.client).player().unwrap();
    assert!(!seat.shows("Grab"));
    set_props(&mut seat.sandbox, PropKind::Orb, &[FLOOR + Vec2::new(1.2, -0.5)]);
    seat.sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<PlayerCharacter>(me).unwrap();
        context.get_mut(id).unwrap().position = FLOOR - Vec2::Y;
    });
    seat.play(1.0);
    assert!(seat.shows("G Grab") && !seat.shows("▶"));
    seat.sandbox.server_mut().edit(|context| {
        let (now, (id, _)) = (context.tick(), context.world().iter::<Prop>().next().unwrap());
        let custody = &mut context.get_mut(id).unwrap().custody;
        assert!(custody.take(me, custody.sequence(), now));
    });
    seat.play(0.5);
    seat.assert_shows(false, &["G Throw it into a rival's goal", "Blue ▼ ▶"]);
    // A minimised window is one pixel on Windows.
    for pane in [WINDOW, Vec2::ONE] {
        assert_eq!(seat.texts(pane, false).iter().filter(|(text, _)| text.contains('▶')).count(), 1);
    }
}

use super::*;
use crate::common::test_matches::{FLOOR, edit_character, goals_match, score, set_props};
use cinderkeep_sim::{Prop, PropKind};

impl Fixture {
    /// Ada is red, and the others stand idle on the next sides.
    fn on_the_court(others: &[&str]) -> Self {
        let mut settings = goals_match();
        settings.rules.score_limit = Some(3);
        let mut fixture = Self::at("Ada", settings);
        for name in others {
            fixture.join(name);
            fixture.play(0.3);
        }
        fixture
    }

    fn score(&mut self, side: Team, against: Team) {
        score(&mut self.sandbox, side, against);
        self.play(0.4);
    }
}

#[test]
fn goals_are_announced_with_who_scored_against_whom_up_to_the_result() {
    let mut fixture = Fixture::on_the_court(&["Bob", "Cy", "Di"]);
    fixture.assert_shows(false, &["You", "Blue", "Green", "Gold", "to 3"]);
    fixture.score(Team::Red, Team::Gold);
    fixture.assert_shows(false, &["GOAL!", "You scored against Gold", "Ada Gold goal", "1"]);
    fixture.score(Team::Green, Team::Red);
    fixture.assert_shows(false, &["Cy scored against you", "Cy Red goal"]);
    assert_eq!(fixture.mentions("GOAL!"), 0);
    fixture.assert_no_overlap(false);
    fixture.score(Team::Green, Team::Blue);
    fixture.assert_shows(true, &["Goals on court", "Goals", "Green team: 2", "Red team: 1", "Gold team: 0"]);
    fixture.score(Team::Green, Team::Blue);
    fixture.assert_shows(false, &["Green team wins", "Your team came 2nd of 4"]);
    fixture.assert_no_overlap(false);
}

#[test]
fn a_late_joiner_is_shown_the_scores_and_not_told_of_the_goals_behind_them() {
    let mut fixture = Fixture::on_the_court(&["Bob"]);
    (0..2).for_each(|_| fixture.score(Team::Blue, Team::Red));
    fixture.client = fixture.sandbox.join(JoinRequest::new("Cy"), "rtt=150,loss=20".parse().unwrap());
    (fixture.watch, fixture.hud) = (watch(), Hud::default());
    fixture.play(2.0);
    fixture.assert_shows(false, &["Red", "Blue", "You", "2"]);
    assert_eq!(fixture.mentions("scored") + fixture.mentions("Gold"), 0);
}

#[test]
fn a_prop_in_reach_names_its_key_and_a_carrier_is_pointed_to_the_open_goals_of_others() {
    let mut fixture = Fixture::on_the_court(&["Bob"]);
    let me = fixture.sandbox.client(fixture.client).player().unwrap();
    assert_eq!(fixture.mentions("Grab"), 0);
    set_props(&mut fixture.sandbox, PropKind::Orb, &[FLOOR + Vec2::new(1.2, -0.5)]);
    edit_character(&mut fixture.sandbox, me, |it| it.position = FLOOR - Vec2::Y);
    fixture.play(1.0);
    assert!(fixture.mentions("G Grab") > 0 && fixture.mentions("▶") == 0);
    fixture.sandbox.server_mut().edit(|context| {
        let (now, (id, _)) = (context.tick(), context.world().iter::<Prop>().next().unwrap());
        let custody = &mut context.get_mut(id).unwrap().custody;
        assert!(custody.take(me, custody.sequence(), now));
    });
    fixture.play(0.5);
    fixture.assert_shows(false, &["G Throw it into a rival's goal", "Blue ▼ ▶"]);
    // A minimised window is one pixel on Windows.
    for viewport in [WINDOW, Vec2::ONE] {
        assert_eq!(fixture.texts(viewport, false).iter().filter(|(text, _)| text.contains('▶')).count(), 1);
    }
}

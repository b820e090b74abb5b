use super::*;
use crate::common::test_matches::{FLOOR, goals_match, score, set_props};
use crate::world::view::props::{NEUTRAL, dye};
use cinderkeep_sim::{Prop, PropKind, Team};

impl Fixture {
    /// The viewer is red and stands next to the only prop. The other is blue.
    fn on_the_court() -> Self {
        let mut fixture = Self::at(goals_match());
        fixture.places[0] = FLOOR - Vec2::Y * PlayerCharacter::HALF_SIZE.y;
        set_props(&mut fixture.sandbox, PropKind::Crate, &[FLOOR + Vec2::new(1.5, -0.5)]);
        fixture.play(200);
        fixture
    }

    /// The prop's colour, and whether it has a trail.
    fn prop_look(&self) -> (crate::world::render::Colour, bool) {
        let world = self.sandbox.client(self.viewer).scene().unwrap().world();
        let (id, prop) = world.iter::<Prop>().next().unwrap();
        (dye(prop, world), self.view.props.trail(id, prop).is_some())
    }

    /// Presses grab, and plays for less time than the press takes to reach the server.
    fn press_grab(&mut self) {
        let (grab, aim) = (Button::default().then(true), FLOOR + Vec2::new(20.0, -3.0));
        self.input = Input { grab, aim, reach_for: self.view.props.reach, ..Input::default() };
        self.play(1);
        self.input.grab = Button::default();
        self.play(3);
    }
}

#[test]
fn the_prop_in_reach_takes_its_holders_colour_and_trails_when_thrown_at_once_and_is_neutral_at_rest() {
    let (mut fixture, red) = (Fixture::on_the_court(), colour::of_team(Team::Red));
    assert!(fixture.view.props.reach.is_some() && fixture.prop_look() == (NEUTRAL, false));
    fixture.press_grab();
    assert!(fixture.view.props.reach.is_none() && fixture.prop_look() == (red, false));
    fixture.play(40);
    fixture.press_grab();
    assert_eq!(fixture.prop_look(), (red, true));
    fixture.play(300);
    assert_eq!(fixture.prop_look(), (NEUTRAL, false));
}

#[test]
fn only_the_goals_of_sides_with_players_are_open_and_the_one_scored_in_flares() {
    let mut fixture = Fixture::on_the_court();
    let sides = |view: &WorldView, wanted: fn(&GoalView) -> bool| {
        Vec::from_iter(
            view.goals.iter().filter(|goal_view| wanted(goal_view)).map(|goal_view| goal_view.goal.team),
        )
    };
    assert_eq!(sides(&fixture.view, |goal_view| goal_view.is_open), [Team::Red, Team::Blue]);
    score(&mut fixture.sandbox, Team::Blue, Team::Red);
    fixture.frames_until(|view| view.goals.iter().any(GoalView::is_flaring));
    assert_eq!(sides(&fixture.view, GoalView::is_flaring), [Team::Red]);
}

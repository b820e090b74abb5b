//! Props and gates.

use super::*;
use crate::staging::{FLOOR, goals_match, score, set_props};
use crate::view::props::{NEUTRAL, dye};
use cinderkeep_sim::{Prop, PropKind, Team};

impl Stage {
    /// The viewer is red and stands next to the only prop. The other is blue.
    fn on_the_court() -> Self {
        let mut stage = Self::at(goals_match());
        stage.places[0] = FLOOR - Vec2::Y * PlayerCharacter::HALF_SIZE.y;
        set_props(&mut stage.sandbox, PropKind::Crate, &[FLOOR + Vec2::new(1.5, -0.5)]);
        stage.play(200);
        stage
    }

    /// The prop's colour, and whether it has a trail.
    fn prop_look(&self) -> (crate::paint::Colour, bool) {
        let world = self.sandbox.client(self.viewer).scene().unwrap().world();
        let (id, prop) = world.iter::<Prop>().next().unwrap();
        (dye(prop, world), self.view.props.trail(id, prop).is_some())
    }

    /// Gives the server less time than the press takes to reach it.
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
    let (mut stage, red) = (Stage::on_the_court(), colour::of_team(Team::Red));
    assert!(stage.view.props.reach.is_some() && stage.prop_look() == (NEUTRAL, false));
    stage.press_grab();
    assert!(stage.view.props.reach.is_none() && stage.prop_look() == (red, false));
    stage.play(40);
    stage.press_grab();
    assert_eq!(stage.prop_look(), (red, true));
    stage.play(300);
    assert_eq!(stage.prop_look(), (NEUTRAL, false));
}

#[test]
fn only_the_gates_of_sides_with_players_are_open_and_the_one_scored_in_flares() {
    let mut stage = Stage::on_the_court();
    let sides = |view: &View, wanted: fn(&Gate) -> bool| {
        Vec::from_iter(view.gates.iter().filter(|gate| wanted(gate)).map(|gate| gate.goal.team))
    };
    assert_eq!(sides(&stage.view, |gate| gate.is_open), [Team::Red, Team::Blue]);
    score(&mut stage.sandbox, Team::Blue, Team::Red);
    stage.frames_until(|view| view.gates.iter().any(Gate::is_flaring));
    assert_eq!(sides(&stage.view, Gate::is_flaring), [Team::Red]);
}

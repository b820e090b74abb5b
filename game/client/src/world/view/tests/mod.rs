//! The view of a real match, through a link with delay.

mod goals;

use super::character_view::knight::{FALL, IDLE, JUMP, LAND, RUN, RUN_BACKWARDS, SOMERSAULT};
use super::*;
use crate::common::test_matches::edit_all;
use cinderkeep_engine::{Axis, Button, JoinRequest, Sandbox, Tick, Watch};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input, PickupKind, WeaponKind};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(16);
const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

/// A viewer and a second player, who are both held where the test puts them.
struct Fixture {
    sandbox: Sandbox<Cinderkeep>,
    viewer: usize,
    map: Map,
    watch: Watch<WorldView>,
    view: WorldView,
    input: Input,
    /// The viewer's, then the other's.
    places: [Vec2; 2],
}

impl Fixture {
    fn at(settings: MatchSettings) -> Self {
        let mut sandbox = Sandbox::new(settings.start().unwrap(), 1);
        let link = "rtt=200".parse().unwrap();
        let [viewer, _] = ["Viewer", "Other"].map(|name| sandbox.join(JoinRequest::new(name), link));
        let map = sandbox.server().game().map().clone();
        let (view, places) = (WorldView::new(&map), [map.spawns()[0], map.spawns()[1]]);
        Self { sandbox, viewer, map, watch: watch(), view, input: Input::default(), places }
    }

    /// Once both have appeared, and their spawn protection is over.
    fn settled() -> Self {
        let mut fixture = Self::at(MatchSettings::default());
        fixture.play(200);
        fixture
    }

    /// Changes each character on the server. The viewer's has the index 0.
    fn edit(&mut self, change: impl Fn(usize, &mut PlayerCharacter)) {
        let me = self.sandbox.client(self.viewer).player();
        edit_all(&mut self.sandbox, |it: &mut PlayerCharacter| change(usize::from(Some(it.owner) != me), it));
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            let places = self.places;
            self.edit(|index, character| {
                (character.position, character.velocity) = (places[index], Vec2::ZERO)
            });
            self.step();
        }
    }

    fn step(&mut self) {
        self.sandbox.advance(FRAME);
        let me = self.sandbox.client(self.viewer).player();
        if let Some(scene) = self.sandbox.frame(self.viewer, &self.input) {
            self.watch.dispatch(scene, &mut self.view);
            self.view.animate(scene, &self.map, FRAME.as_secs_f32());
            self.view.follow(scene, me, Vec2::splat(0.5), FRAME.as_secs_f32());
        }
    }

    fn frames_until(&mut self, wanted: impl Fn(&WorldView) -> bool) -> u32 {
        let found = (1..1000).find(|_| {
            self.play(1);
            wanted(&self.view)
        });
        found.expect("it never showed")
    }

    /// Has the viewer fire at the other from close by.
    fn open_fire(&mut self) {
        self.places[1] = self.places[0] + Vec2::X * 2.0;
        self.play(40);
        self.input = Input { fire: Button::default().then(true), aim: self.places[1], ..Input::default() };
    }
}

#[test]
fn a_character_that_leaves_the_view_and_returns_shielded_neither_dies_nor_spawns() {
    let mut fixture = Fixture::at(MatchSettings { map: "depths".into(), ..MatchSettings::default() });
    let far = fixture.map.width() as f32 - 1.5;
    // The characters in view at the end, and whether any was seen to appear or die.
    let mut hold_other_at = |x: f32| {
        (fixture.view.effects, fixture.places) = (Effects::new(), [Vec2::new(1.5, 2.5), Vec2::new(x, 2.5)]);
        let mut seen = false;
        for _ in 0..100 {
            fixture.edit(|_, character| character.protected_until = Tick(100_000));
            fixture.play(1);
            seen |= fixture.view.effects.tracers() + fixture.view.effects.corpse_parts() > 0;
        }
        (fixture.view.characters.len(), seen)
    };
    assert_eq!(hold_other_at(3.5), (2, true), "spawning");
    assert_eq!(hold_other_at(far), (1, false), "leaving");
    assert_eq!(hold_other_at(3.5), (2, false), "entering");
}

#[test]
fn a_tracer_shows_at_once_and_blood_waits_for_the_server() {
    let mut fixture = Fixture::settled();
    fixture.open_fire();
    assert!(fixture.frames_until(|view| view.effects.tracers() > 0) <= 3);
    assert!(FRAME * fixture.frames_until(|view| view.effects.shows_blood()) >= Duration::from_millis(180));
}

#[test]
fn a_corpse_outlasts_its_character_and_then_is_gone() {
    let mut fixture = Fixture::settled();
    fixture.open_fire();
    fixture.frames_until(|view| view.characters.len() == 1);
    assert!(fixture.view.effects.corpse_parts() > 0);
    fixture.input = Input::default();
    let lasted = FRAME * fixture.frames_until(|view| view.effects.corpse_parts() == 0);
    assert!((3..5).contains(&lasted.as_secs()), "{lasted:?}");
}

#[test]
fn with_screen_shake_off_neither_shots_nor_blasts_nor_wounds_move_the_camera() {
    let moves = |screen_shake, weapon| {
        let mut fixture = Fixture::settled();
        fixture.view.screen_shake = screen_shake;
        fixture.edit(|_, character| character.weapon.give(weapon));
        fixture.open_fire();
        // Shown no character, the camera has nothing but the shake to move it.
        let at_rest = fixture.view.projection(WINDOW).bounds();
        (0..90).any(|_| {
            fixture.sandbox.advance(FRAME);
            let scene = fixture.sandbox.frame(fixture.viewer, &fixture.input).unwrap();
            fixture.watch.dispatch(scene, &mut fixture.view);
            fixture.view.animate(scene, &fixture.map, FRAME.as_secs_f32());
            fixture.view.follow(scene, None, Vec2::ZERO, FRAME.as_secs_f32());
            fixture.view.projection(WINDOW).bounds() != at_rest
        })
    };
    for weapon in WeaponKind::ALL {
        assert_eq!([moves(true, weapon), moves(false, weapon)], [true, false], "{weapon:?}");
    }
}

#[test]
fn a_weapon_vanishes_as_it_is_touched_and_stays_away_until_it_returns() {
    let mut fixture = Fixture::settled();
    let pickup = *fixture.map.pickups().iter().find(|it| it.kind != PickupKind::Health).unwrap();
    fixture.places[0] = pickup.position - Vec2::X * 1.2;
    fixture.play(60);
    // Fury is away at the start of a match.
    let is_all_there =
        |view: &WorldView| view.pickups.values().filter(|it| !PickupView::is_present(it)).count() == 1;
    assert!(is_all_there(&fixture.view));

    fixture.input = Input { run: Axis::new(1.0), ..Input::default() };
    let touched = (0..20).any(|_| {
        fixture.step();
        !is_all_there(&fixture.view)
    });
    let on_server = fixture
        .sandbox
        .server()
        .world()
        .iter::<Pickup>()
        .all(|(_, it)| it.returns_at.is_none() || it.kind == PickupKind::Fury);
    assert!(touched && on_server, "it waited for the server");

    (0..15).for_each(|_| fixture.step());
    fixture.input = Input::default();
    let away_s = (FRAME * fixture.frames_until(is_all_there)).as_secs_f32();
    assert!((away_s - pickup.kind.return_s()).abs() < 0.5, "{away_s} s");
}

#[test]
fn a_knight_is_drawn_running_either_way_jumping_twice_falling_and_landing() {
    let mut fixture = Fixture::settled();
    let (aim, held) = (Vec2::X * 1000.0, Button::default().then(true));
    let mut poses = |frames, run, jump| {
        fixture.input = Input { run: Axis::new(run), jump, aim, ..Input::default() };
        let mut seen = Vec::from_iter((0..frames).map(|_| {
            fixture.step();
            fixture.input.jump.pressed = false;
            let client = fixture.sandbox.client(fixture.viewer);
            let (id, character) = client.scene().unwrap().world().owned_by(client.player().unwrap()).unwrap();
            let column = fixture.view.characters[&id].pose(character, Vec2::X);
            let all = [IDLE, RUN, RUN_BACKWARDS, JUMP, FALL, LAND, SOMERSAULT];
            all.into_iter().find(|it| (it.first..it.first + it.count).contains(&column)).unwrap()
        }));
        seen.dedup();
        seen
    };
    assert_eq!(poses(6, 1.0, Button::default()).last(), Some(&RUN));
    assert_eq!(poses(14, -1.0, Button::default()).last(), Some(&RUN_BACKWARDS));
    assert_eq!(poses(20, 0.0, Button::default()).last(), Some(&IDLE));
    assert_eq!(poses(4, 0.0, held).last(), Some(&JUMP));
    poses(2, 0.0, Button::default());
    let rest = poses(100, 0.0, held);
    assert!(rest.contains(&SOMERSAULT) && rest.ends_with(&[FALL, LAND, IDLE]), "{rest:?}");
}

//! The HUD of a client in a real match, read back from what it paints.

mod chat;
mod goals;
mod watching;

use super::{layout::CONTROLS_SECONDS, names::name_of, *};
use crate::paint::{Pane, Projection};
use crate::typeface::{DOT, in_test_frame};
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Vec2, Watch};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{
    Cause, Input, Kill, Mode, PlayerCharacter, PlayerSession, Round, Say, Team, Terms, WeaponKind,
};
use egui::{Rect, Shape, vec2};
use std::time::Duration;

const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
/// The usual window, the smallest, and a pane of the sandbox.
const PANES: [Vec2; 3] = [WINDOW, Vec2::new(800.0, 600.0), Vec2::new(636.0, 566.0)];
const FRAME: Duration = Duration::from_millis(25);

struct Seat {
    sandbox: Sandbox<Cinderkeep>,
    client: usize,
    watch: Watch<Hud>,
    hud: Hud,
    hints: Hints,
    show_pings: bool,
    followed: Option<PlayerId>,
}

impl Seat {
    fn new(name: &str, bots: u32, terms: Terms) -> Self {
        let (map, next) = if terms.mode == Mode::Goals { ("court", "court") } else { ("keep", "spire") };
        let mut settings = MatchSettings {
            bots,
            terms,
            map: map.into(),
            rotation: vec![next.into()],
            ..MatchSettings::default()
        };
        settings.server.max_players = 64;
        Self::at(name, settings)
    }

    fn at(name: &str, settings: MatchSettings) -> Self {
        let mut sandbox = Sandbox::new(settings.start().unwrap(), 1);
        let client = sandbox.join(JoinRequest::new(name), LinkProfile::default());
        let mut seat = Self {
            sandbox,
            client,
            watch: watch(),
            hud: Hud::default(),
            hints: Hints {
                opacity: 1.0,
                grab_key: Some("G".into()),
                weapon_keys: std::array::from_fn(|slot| ["Q", "E", "R", "F"][slot % 4].into()),
                ..Hints::default()
            },
            show_pings: true,
            followed: None,
        };
        seat.play(1.0);
        seat
    }

    fn play(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME.as_secs_f32()) as u32 {
            self.sandbox.advance(FRAME);
            if let Some(scene) = self.sandbox.frame(self.client, &Input::default()) {
                if scene.is_first() {
                    self.hud.begin_map();
                }
                self.watch.dispatch(scene, &mut self.hud);
                self.hud.animate(scene, self.followed, FRAME.as_secs_f32());
                self.hud.observe_link(self.sandbox.client(self.client), FRAME.as_secs_f32());
            }
        }
    }

    fn change_sessions(&mut self, change: impl Fn(&mut PlayerSession)) {
        self.sandbox.server_mut().edit(|context| {
            let sessions: Vec<_> = context.world().iter::<PlayerSession>().map(|(id, _)| id).collect();
            sessions.into_iter().for_each(|id| change(context.get_mut(id).unwrap()));
        });
        self.play(0.5);
    }

    fn say(&mut self, text: &str, team_only: bool) {
        self.sandbox.client_mut(self.client).call(&Say { text: text.into(), team_only }).unwrap();
        self.play(0.5);
    }

    /// Each text, with the place of its letters.
    fn texts(&self, pane: Vec2, show_scores: bool) -> Vec<(String, Rect)> {
        texts_drawn(pane, |pen| self.draw(pen, pane, show_scores))
    }

    fn draw(&self, pen: &Pen, pane: Vec2, show_scores: bool) {
        let client = self.sandbox.client(self.client);
        let situation = Situation {
            game: client.game().unwrap(),
            info: client.info(),
            scene: client.scene().unwrap(),
            projection: Projection::new(pane, Vec2::splat(-1000.0)),
            cursor: None,
            stick_aim: None,
            show_notices: true,
            show_scores,
            show_pings: self.show_pings,
            hints: &self.hints,
        };
        self.hud.draw(pen, &situation);
    }

    #[track_caller]
    fn assert_shows(&self, show_scores: bool, wanted: &[&str]) {
        let texts: Vec<_> = self.texts(WINDOW, show_scores).into_iter().map(|(text, _)| text).collect();
        for words in wanted {
            assert!(texts.iter().any(|text| text.trim() == *words), "{words:?} is not in {texts:?}");
        }
    }

    #[track_caller]
    fn assert_tidy(&self, show_scores: bool) {
        for pane in PANES {
            let (texts, screen) =
                (self.texts(pane, show_scores), Rect::from_x_y_ranges(0.0..=pane.x, 0.0..=pane.y));
            for (index, (text, area)) in texts.iter().enumerate() {
                assert!(screen.contains_rect(*area), "{text:?} leaves {pane}");
                let covered = texts[..index].iter().find(|(_, other)| other.intersects(*area));
                assert_eq!(covered, None, "under {text:?} in {pane}");
            }
        }
    }
}

fn texts_drawn(pane: Vec2, draw: impl Fn(&Pen)) -> Vec<(String, Rect)> {
    let painted = in_test_frame(WINDOW, |context| draw(&Pen::new(context, Pane::whole(pane))));
    let texts = painted.shapes.into_iter().filter_map(|clipped| match clipped.shape {
        Shape::Text(text) if text.override_text_color.is_none() => {
            Some((text.galley.text().into(), text.visual_bounding_rect().shrink(DOT / 2.0)))
        }
        _ => None,
    });
    texts.collect()
}

#[test]
fn a_match_is_told_from_its_warm_up_to_its_result() {
    let terms =
        Terms { warm_up_s: Some(3), time_limit_s: Some(12), score_limit: Some(50), ..Terms::default() };
    let mut seat = Seat::new("Ada", 1, terms);
    seat.play(0.5);
    seat.assert_shows(false, &["Warm-up · get ready", "2"]);
    seat.play(2.2);
    seat.assert_shows(false, &["FIGHT!", "0:12", "to 50", "1st", "of 2", "100", "Q", "F"]);
    seat.play(2.0);
    seat.assert_shows(false, &["Ten seconds left"]);
    seat.assert_shows(true, &["Ada", "bot", "Deathmatch on keep"]);
    seat.change_sessions(|session| session.score = if session.is_bot { 0 } else { 50 });
    let countdown = format!("Next map: spire in {} s", cinderkeep_sim::tuning::round::RESULT_S);
    seat.assert_shows(false, &["You win!", "50", &countdown]);
}

#[test]
fn level_scores_at_the_time_limit_are_shown_as_a_draw() {
    let mut seat =
        Seat::new("Ada", 0, Terms { mode: Mode::Teams, time_limit_s: Some(2), ..Terms::default() });
    seat.play(2.0);
    seat.assert_shows(false, &["Draw", "Red team: 0", "Blue team: 0"]);
}

#[test]
fn the_scoreboard_has_pings_and_says_whether_lag_is_compensated() {
    let mut seat = Seat::new("Ada", 0, Terms::default());
    seat.sandbox.set_link(seat.client, "rtt=200".parse().unwrap());
    seat.play(10.0);
    let texts = seat.texts(WINDOW, true);
    assert!(texts.iter().any(|(text, _)| text.parse().is_ok_and(|ping: u32| (180..260).contains(&ping))));
    let state = if seat.sandbox.server().info().lag_compensation() { "on" } else { "off" };
    assert!(texts.iter().any(|(text, _)| text.starts_with(&format!("Lag compensation {state}"))));
    seat.show_pings = false;
    seat.assert_shows(true, &["–"]);
}

#[test]
fn team_chat_is_marked_and_a_change_of_team_is_told() {
    let mut seat = Seat::new("Ada", 0, Terms { mode: Mode::Teams, ..Terms::default() });
    seat.say("left", true);
    seat.say("<b>hi</b>", false);
    seat.assert_shows(false, &["You are on the Red team", "[Team] Ada: left", "Ada: <b>hi</b>"]);
    seat.change_sessions(|session| session.team = Team::Blue);
    seat.assert_shows(false, &["You were moved to the Blue team", "Blue (you)"]);
}

#[test]
fn sixty_four_wide_names_and_huge_scores_fit_the_scoreboard_and_the_result() {
    for mode in Mode::ALL {
        let mut seat = Seat::new("Ada", 63, Terms { mode, time_limit_s: Some(6), ..Terms::default() });
        seat.change_sessions(|session| {
            session.nickname = cinderkeep_sim::Nickname::truncated(&"W".repeat(32));
            let score = if session.is_bot { 1_000_000 * session.player.0 as i32 } else { i32::MIN / 2 };
            (session.score, session.kills, session.deaths) = (score, u32::MAX / 2, u32::MAX / 2);
        });
        seat.play(3.0);
        let names =
            |seat: &Seat, pane| seat.texts(pane, true).iter().filter(|(it, _)| it.contains("…#")).count();
        // Four tables have room for 14 each, and a line that counts the rest.
        assert_eq!(names(&seat, WINDOW), if mode == Mode::Goals { 56 } else { 64 });
        let own = format!("#{}", seat.sandbox.client(seat.client).player().unwrap());
        assert!(seat.texts(PANES[2], true).iter().any(|(text, _)| text.ends_with(&own)));
        seat.assert_tidy(true);
        seat.play(2.0);
        seat.assert_tidy(false);
    }
}

#[test]
fn the_widest_names_and_lines_neither_leave_the_screen_nor_cover_each_other() {
    let mut seat = Seat::new(&"W".repeat(32), 0, Terms { time_limit_s: Some(86_400), ..Terms::default() });
    for letter in ["Ж", "﷽", "W"] {
        seat.say(&letter.repeat(Say::MAX_CHARACTERS), false);
    }
    let scene = seat.sandbox.client(seat.client).scene().unwrap();
    let (victim, cause) = (scene.local_player().unwrap(), Cause::Weapon(WeaponKind::Lance));
    for _ in 0..20 {
        seat.hud.feed.add(&Kill { killer: Some(victim), victim, cause, position: Vec2::ZERO }, scene);
    }
    seat.hud.notices.note_kill(name_of(victim, scene));
    seat.assert_tidy(false);
}

#[test]
fn the_controls_are_shown_with_their_keys_along_the_bottom_and_then_go() {
    let mut seat = Seat::new("Ada", 0, Terms::default());
    seat.hints.controls = vec![("Left Shift".into(), "jump"); 7];
    let place =
        |seat: &Seat| seat.texts(WINDOW, false).into_iter().find(|(it, _)| it.starts_with("Left\u{a0}Shift"));
    assert!(place(&seat).unwrap().1.top() > 0.9 * WINDOW.y);
    seat.assert_tidy(false);
    seat.play(CONTROLS_SECONDS);
    assert_eq!(place(&seat), None);
}

#[test]
fn a_plate_fades_only_while_a_character_is_behind_it() {
    in_test_frame(WINDOW, |context| {
        let plate = Rect::from_x_y_ranges(100.0..=400.0, 10.0..=80.0);
        let opacity = |place| {
            Pen::new(context, Pane::whole(WINDOW)).sparing([place].into_iter()).over(plate).painter.opacity()
        };
        assert!(opacity(plate.center()) < 0.5);
        assert_eq!(opacity(plate.center_bottom() + vec2(0.0, 50.0)), 1.0);
    });
}

#[test]
fn a_lockstep_match_that_stands_still_names_whom_it_waits_for_and_then_stops_saying_so() {
    let server = cinderkeep_engine::ServerConfig::new("lockstep".parse().unwrap());
    let mut seat = Seat::at("Ada", MatchSettings { server, ..MatchSettings::default() });
    seat.sandbox.join(JoinRequest::new("Bob"), LinkProfile::default());
    seat.sandbox.run(Duration::from_secs(1), |_, _| Input::default());
    // Only Ada draws frames from here on.
    seat.play(1.0);
    seat.assert_shows(false, &["Waiting for Bob"]);
    seat.assert_shows(true, &["Netcode: lockstep"]);
    seat.play(6.0);
    assert!(!seat.texts(WINDOW, false).iter().any(|(text, _)| text.contains("Waiting for ")));
}

#[test]
fn the_names_in_a_crowd_are_stacked_near_it_and_never_cover_each_other() {
    let mut seat = Seat::new("Ada", 7, Terms::default());
    let place = Vec2::new(30.0, 20.0);
    for _ in 0..3 {
        seat.sandbox.server_mut().edit(|context| {
            let crowd: Vec<_> = context.world().iter::<PlayerCharacter>().map(|(id, _)| id).collect();
            crowd.into_iter().for_each(|id| context.get_mut(id).unwrap().position = place);
        });
        seat.play(0.025);
    }
    let scene = seat.sandbox.server_mut().scene();
    let names = texts_drawn(WINDOW, |pen| draw_nameplates(pen, scene, Projection::new(WINDOW, place), None));
    assert!((3..=4).contains(&names.len()), "{names:?}");
    for (index, (name, area)) in names.iter().enumerate() {
        assert!(!names[..index].iter().any(|(_, other)| other.intersects(*area)), "{name} in {names:?}");
    }
}

#[test]
fn kills_of_the_warm_up_are_gone_when_the_round_starts() {
    let mut seat = Seat::new("Ada", 1, Terms { warm_up_s: Some(2), ..Terms::default() });
    let scene = seat.sandbox.client(seat.client).scene().unwrap();
    let victim = scene.local_player().unwrap();
    seat.hud.feed.add(&Kill { killer: None, victim, cause: Cause::Lava, position: Vec2::ZERO }, scene);
    seat.hud.notices.note_kill(name_of(victim, scene));
    let mentions =
        |seat: &Seat| seat.texts(WINDOW, false).iter().filter(|(it, _)| it.contains("Ada")).count();
    assert_eq!(mentions(&seat), 2);
    seat.play(1.4);
    seat.assert_shows(false, &["FIGHT!"]);
    assert_eq!(mentions(&seat), 0);
}

#[test]
fn what_is_said_over_the_result_can_be_read_on_the_next_map() {
    let mut seat = Seat::new("Ada", 0, Terms { time_limit_s: Some(5), ..Terms::default() });
    seat.play(2.0 + cinderkeep_sim::tuning::round::RESULT_S);
    seat.say("well played", false);
    seat.play(3.0);
    seat.assert_shows(true, &["Deathmatch on spire", "Ada: well played"]);
}

#[test]
fn whoever_joins_during_the_result_is_not_told_of_a_defeat() {
    let mut seat = Seat::new("Ada", 0, Terms { mode: Mode::Teams, score_limit: Some(1), ..Terms::default() });
    seat.sandbox.server_mut().edit(|context| {
        let (round, _) = context.world().iter::<Round>().next().unwrap();
        context.get_mut(round).unwrap().scores[1] = 1;
    });
    seat.play(0.5);
    seat.assert_shows(false, &["Blue team wins", "Your team lost"]);
    seat.client = seat.sandbox.join(JoinRequest::new("Bob"), LinkProfile::default());
    seat.watch = watch();
    seat.play(1.0);
    seat.assert_shows(false, &["Blue team wins", "You play in the next match"]);
}

#[test]
fn chat_is_shown_below_a_result_that_leaves_no_room_beside_it() {
    let mut seat =
        Seat::new("Ada", 5, Terms { mode: Mode::Teams, time_limit_s: Some(1), ..Terms::default() });
    seat.say(&"W".repeat(Say::MAX_CHARACTERS), false);
    seat.say("well played", false);
    seat.assert_shows(false, &["Draw", "Ada: well played"]);
    seat.assert_tidy(false);
}

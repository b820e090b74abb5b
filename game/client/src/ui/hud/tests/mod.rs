//! The HUD of a client in a real match, read back from what it paints.

mod chat;
mod crowds;
mod goals;
mod spectating;

use super::{layout::CONTROLS_SECONDS, names::name_of, *};
use crate::common::test_matches::{edit_all, joining};
use crate::ui::font::{DOT, in_test_frame};
use crate::world::render::{Projection, Viewport};
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Vec2, Watch};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{
    Cause, Input, Kill, MatchRules, MatchState, Mode, PlayerCharacter, PlayerSession, Say, Team, WeaponKind,
};
use egui::{Rect, Shape, vec2};
use std::time::Duration;

const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
/// The usual window, the smallest, and a viewport of the sandbox.
const VIEWPORTS: [Vec2; 3] = [WINDOW, Vec2::new(800.0, 600.0), Vec2::new(636.0, 566.0)];
const FRAME: Duration = Duration::from_millis(25);

struct Fixture {
    sandbox: Sandbox<Cinderkeep>,
    client: usize,
    watch: Watch<Hud>,
    hud: Hud,
    hints: Hints,
    show_pings: bool,
    followed: Option<PlayerId>,
}

impl Fixture {
    /// The player is Ada.
    fn new(bots: u32, rules: MatchRules) -> Self {
        Self::named("Ada", bots, rules)
    }

    fn named(name: &str, bots: u32, rules: MatchRules) -> Self {
        let map = rules.mode.default_map();
        let next = if map == "keep" { "spire" } else { map };
        let mut settings = MatchSettings {
            bots,
            rules,
            map: map.into(),
            rotation: vec![next.into()],
            ..MatchSettings::default()
        };
        settings.server.max_players = 64;
        let mut fixture = Self::at(name, settings);
        if rules.mode == Mode::Ctf {
            // With a leader there is no overtime.
            edit_all(&mut fixture.sandbox, |match_state: &mut MatchState| match_state.scores[0] = 1);
        }
        fixture
    }

    fn at(name: &str, settings: MatchSettings) -> Self {
        let (sandbox, client) = joining(settings, name);
        let mut fixture = Self {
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
        fixture.play(1.0);
        fixture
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

    fn join(&mut self, name: &str) -> usize {
        self.sandbox.join(JoinRequest::new(name), LinkProfile::default())
    }

    fn change_sessions(&mut self, change: impl Fn(&mut PlayerSession)) {
        edit_all(&mut self.sandbox, change);
        self.play(0.5);
    }

    fn say(&mut self, text: &str, team_only: bool) {
        self.sandbox.client_mut(self.client).call(&Say { text: text.into(), team_only }).unwrap();
        self.play(0.5);
    }

    /// Each text drawn, with its bounds.
    fn texts(&self, viewport: Vec2, show_scores: bool) -> Vec<(String, Rect)> {
        texts_drawn(viewport, |painter| self.draw(painter, viewport, show_scores))
    }

    fn draw(&self, painter: &HudPainter, viewport: Vec2, show_scores: bool) {
        let client = self.sandbox.client(self.client);
        let frame = HudFrame {
            game: client.game().unwrap(),
            info: client.info(),
            is_kill_cam: false,
            scene: client.scene().unwrap(),
            projection: Projection::new(viewport, Vec2::splat(-1000.0)),
            cursor: None,
            stick_aim: None,
            show_notices: true,
            show_scores,
            show_pings: self.show_pings,
            hints: &self.hints,
        };
        self.hud.draw(painter, &frame);
    }

    /// How many texts contain `words`, in the usual window.
    fn mentions(&self, words: &str) -> usize {
        self.texts(WINDOW, false).iter().filter(|(text, _)| text.contains(words)).count()
    }

    #[track_caller]
    fn assert_shows(&self, show_scores: bool, wanted: &[&str]) {
        let texts: Vec<_> = self.texts(WINDOW, show_scores).into_iter().map(|(text, _)| text).collect();
        for words in wanted {
            assert!(texts.iter().any(|text| text.trim() == *words), "{words:?} is not in {texts:?}");
        }
    }

    #[track_caller]
    fn assert_no_overlap(&self, show_scores: bool) {
        for viewport in VIEWPORTS {
            let (texts, screen) = (
                self.texts(viewport, show_scores),
                Rect::from_x_y_ranges(0.0..=viewport.x, 0.0..=viewport.y),
            );
            for (text, area) in &texts {
                assert!(screen.contains_rect(*area), "{text:?} leaves {viewport}");
            }
            assert_eq!(first_overlap(&texts), None, "in {viewport}");
        }
    }
}

fn kill(killer: Option<PlayerId>, victim: PlayerId, cause: Cause) -> Kill {
    Kill { killer_place: None, killer_health: 0, killer, victim, cause, position: Vec2::ZERO }
}

fn first_overlap(texts: &[(String, Rect)]) -> Option<(&String, &String)> {
    let mut pairs = texts.iter().enumerate().flat_map(|(i, a)| texts[..i].iter().map(move |b| (a, b)));
    pairs.find(|(a, b)| a.1.intersects(b.1)).map(|(a, b)| (&a.0, &b.0))
}

fn texts_drawn(viewport: Vec2, draw: impl Fn(&HudPainter)) -> Vec<(String, Rect)> {
    let painted = in_test_frame(WINDOW, |context| draw(&HudPainter::new(context, Viewport::whole(viewport))));
    let texts = painted.shapes.into_iter().filter_map(|clipped| match clipped.shape {
        Shape::Text(text) if text.override_text_color.is_none() && !text.galley.text().is_empty() => {
            Some((text.galley.text().into(), text.visual_bounding_rect().shrink(DOT / 2.0)))
        }
        _ => None,
    });
    texts.collect()
}

#[test]
fn a_match_is_shown_from_its_warm_up_to_its_result() {
    let rules = MatchRules {
        warm_up_s: Some(3),
        time_limit_s: Some(12),
        score_limit: Some(50),
        ..MatchRules::default()
    };
    let mut fixture = Fixture::new(1, rules);
    fixture.play(0.5);
    fixture.assert_shows(false, &["Warm-up · get ready", "2"]);
    fixture.play(2.2);
    fixture.assert_shows(false, &["FIGHT!", "0:12", "to 50", "1st", "of 2", "100", "Q", "F"]);
    fixture.play(2.0);
    fixture.assert_shows(false, &["Ten seconds left"]);
    fixture.assert_shows(true, &["Ada", "bot", "Deathmatch on keep"]);
    fixture.change_sessions(|session| session.score = if session.is_bot { 0 } else { 50 });
    let countdown = format!("Next map: spire in {} s", cinderkeep_sim::tuning::match_phases::RESULT_S);
    fixture.assert_shows(false, &["You win!", "50", &countdown]);
}

#[test]
fn level_scores_at_the_time_limit_are_shown_as_a_draw() {
    let mut fixture =
        Fixture::new(0, MatchRules { mode: Mode::Teams, time_limit_s: Some(2), ..MatchRules::default() });
    fixture.play(2.0);
    fixture.assert_shows(false, &["Draw", "Red team: 0", "Blue team: 0"]);
}

#[test]
fn the_scoreboard_has_pings_and_says_whether_lag_is_compensated() {
    let mut fixture = Fixture::new(0, MatchRules::default());
    fixture.sandbox.set_link(fixture.client, "rtt=200".parse().unwrap());
    fixture.play(10.0);
    let texts = fixture.texts(WINDOW, true);
    assert!(texts.iter().any(|(text, _)| text.parse().is_ok_and(|ping: u32| (180..260).contains(&ping))));
    let state = if fixture.sandbox.server().info().lag_compensation() { "on" } else { "off" };
    assert!(texts.iter().any(|(text, _)| text.starts_with(&format!("Lag compensation {state}"))));
    fixture.show_pings = false;
    fixture.assert_shows(true, &["–"]);
}

#[test]
fn a_new_name_is_announced_unless_its_player_is_muted() {
    for is_muted in [false, true] {
        let mut fixture = Fixture::new(0, MatchRules::default());
        let player = fixture.sandbox.client(fixture.client).player();
        fixture.hud.room.muted.extend(player.filter(|_| is_muted));
        fixture.change_sessions(|session| session.nickname = cinderkeep_sim::Nickname::truncated("Rude"));
        let texts = fixture.texts(WINDOW, false);
        assert_eq!(texts.iter().any(|(text, _)| text.contains("is now")), !is_muted);
    }
}

#[test]
fn team_chat_is_marked_and_a_change_of_team_is_announced() {
    let mut fixture = Fixture::new(0, MatchRules { mode: Mode::Teams, ..MatchRules::default() });
    fixture.say("left", true);
    fixture.say("<b>hi</b>", false);
    fixture.assert_shows(false, &["You are on the Red team", "[Team] Ada: left", "Ada: <b>hi</b>"]);
    fixture.change_sessions(|session| session.team = Team::Blue);
    fixture.assert_shows(false, &["You were moved to the Blue team", "Blue (you)"]);
}

#[test]
fn sixty_four_wide_names_and_huge_scores_fit_the_scoreboard_and_the_result() {
    for mode in Mode::ALL {
        let mut fixture =
            Fixture::new(63, MatchRules { mode, time_limit_s: Some(6), ..MatchRules::default() });
        fixture.change_sessions(|session| {
            session.nickname = cinderkeep_sim::Nickname::truncated(&"W".repeat(32));
            let score = if session.is_bot { 1_000_000 * session.player.0 as i32 } else { i32::MIN / 2 };
            (session.score, session.kills, session.deaths) = (score, u32::MAX / 2, u32::MAX / 2);
        });
        fixture.play(3.0);
        let names = fixture.texts(WINDOW, true).iter().filter(|(it, _)| it.contains("…#")).count();
        // Four tables have room for 14 each, and a line that counts the rest.
        assert_eq!(names, if mode == Mode::Goals { 56 } else { 64 });
        let own = format!("#{}", fixture.sandbox.client(fixture.client).player().unwrap());
        assert!(fixture.texts(VIEWPORTS[2], true).iter().any(|(text, _)| text.ends_with(&own)));
        fixture.assert_no_overlap(true);
        fixture.play(2.0);
        fixture.assert_no_overlap(false);
    }
}

#[test]
fn the_widest_names_and_lines_neither_leave_the_screen_nor_cover_each_other() {
    let mut fixture = Fixture::named(
        &"W".repeat(32),
        0,
        MatchRules { time_limit_s: Some(86_400), ..MatchRules::default() },
    );
    for letter in ["Ж", "﷽", "W"] {
        fixture.say(&letter.repeat(Say::MAX_CHARACTERS), false);
    }
    let scene = fixture.sandbox.client(fixture.client).scene().unwrap();
    let victim = scene.local_player().unwrap();
    for _ in 0..20 {
        fixture.hud.feed.add(&kill(Some(victim), victim, Cause::Weapon(WeaponKind::Lance)), scene);
    }
    fixture.hud.notices.note_kill(name_of(victim, scene));
    fixture.assert_no_overlap(false);
}

#[test]
fn the_controls_are_shown_with_their_keys_along_the_bottom_and_then_go() {
    let mut fixture = Fixture::new(0, MatchRules::default());
    fixture.hints.controls = vec![("Left Shift".into(), "jump"); 7];
    let place = |fixture: &Fixture| {
        fixture.texts(WINDOW, false).into_iter().find(|(it, _)| it.starts_with("Left\u{a0}Shift"))
    };
    assert!(place(&fixture).unwrap().1.top() > 0.9 * WINDOW.y);
    fixture.assert_no_overlap(false);
    fixture.play(CONTROLS_SECONDS);
    assert_eq!(place(&fixture), None);
}

#[test]
fn a_panel_fades_only_while_a_character_is_behind_it() {
    in_test_frame(WINDOW, |context| {
        let panel = Rect::from_x_y_ranges(100.0..=400.0, 10.0..=80.0);
        let opacity = |place| {
            HudPainter::new(context, Viewport::whole(WINDOW))
                .fading([place].into_iter())
                .over(panel)
                .inner
                .opacity()
        };
        assert!(opacity(panel.center()) < 0.5);
        assert_eq!(opacity(panel.center_bottom() + vec2(0.0, 50.0)), 1.0);
    });
}

#[test]
fn a_lockstep_match_that_stands_still_names_whom_it_waits_for_and_then_stops_saying_so() {
    let server = cinderkeep_engine::ServerConfig::new("lockstep".parse().unwrap());
    let mut fixture = Fixture::at("Ada", MatchSettings { server, ..MatchSettings::default() });
    fixture.join("Bob");
    fixture.sandbox.run(Duration::from_secs(1), |_, _| Input::default());
    // Only Ada draws frames from here on.
    fixture.play(1.0);
    fixture.assert_shows(false, &["Waiting for Bob"]);
    fixture.assert_shows(true, &["Netcode: lockstep"]);
    fixture.play(6.0);
    assert_eq!(fixture.mentions("Waiting for "), 0);
}

#[test]
fn the_names_in_a_crowd_are_stacked_near_it_and_never_cover_each_other() {
    let mut fixture = Fixture::new(7, MatchRules::default());
    let place = Vec2::new(30.0, 20.0);
    for _ in 0..3 {
        edit_all(&mut fixture.sandbox, |character: &mut PlayerCharacter| character.position = place);
        fixture.play(0.025);
    }
    let scene = fixture.sandbox.server_mut().scene();
    let names =
        texts_drawn(WINDOW, |painter| draw_nameplates(painter, scene, Projection::new(WINDOW, place), None));
    assert!((3..=4).contains(&names.len()), "{names:?}");
    assert_eq!(first_overlap(&names), None);
}

#[test]
fn kills_of_the_warm_up_are_gone_when_the_round_starts() {
    let mut fixture = Fixture::new(1, MatchRules { warm_up_s: Some(2), ..MatchRules::default() });
    let scene = fixture.sandbox.client(fixture.client).scene().unwrap();
    let victim = scene.local_player().unwrap();
    fixture.hud.feed.add(&kill(None, victim, Cause::Lava), scene);
    fixture.hud.notices.note_kill(name_of(victim, scene));

    assert_eq!(fixture.mentions("Ada"), 2);
    fixture.play(1.4);
    fixture.assert_shows(false, &["FIGHT!"]);
    assert_eq!(fixture.mentions("Ada"), 0);
}

#[test]
fn what_is_said_over_the_result_can_be_read_on_the_next_map() {
    let mut fixture = Fixture::new(0, MatchRules { time_limit_s: Some(5), ..MatchRules::default() });
    fixture.play(2.0 + cinderkeep_sim::tuning::match_phases::RESULT_S);
    fixture.say("well played", false);
    fixture.play(3.0);
    fixture.assert_shows(true, &["Deathmatch on spire", "Ada: well played"]);
}

#[test]
fn whoever_joins_during_the_result_is_not_told_of_a_defeat() {
    let mut fixture =
        Fixture::new(0, MatchRules { mode: Mode::Teams, score_limit: Some(1), ..MatchRules::default() });
    edit_all(&mut fixture.sandbox, |match_state: &mut MatchState| match_state.scores[1] = 1);
    fixture.play(0.5);
    fixture.assert_shows(false, &["Blue team wins", "Your team lost"]);
    fixture.client = fixture.join("Bob");
    fixture.watch = watch();
    fixture.play(1.0);
    fixture.assert_shows(false, &["Blue team wins", "You play in the next match"]);
}

#[test]
fn chat_is_shown_below_a_result_that_leaves_no_room_beside_it() {
    let mut fixture =
        Fixture::new(5, MatchRules { mode: Mode::Teams, time_limit_s: Some(1), ..MatchRules::default() });
    fixture.say(&"W".repeat(Say::MAX_CHARACTERS), false);
    fixture.say("well played", false);
    fixture.assert_shows(false, &["Draw", "Ada: well played"]);
    fixture.assert_no_overlap(false);
}

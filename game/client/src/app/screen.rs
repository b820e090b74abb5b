//! One peer's picture of the match, in one pane.

use crate::audio::Soundscape;
use crate::frame::Frame;
use crate::hud::{self, Hud, Pen, Situation};
use crate::paint::{Canvas, Pane, Projection};
use crate::view::{self, View};
use crate::watcher::Framing;
use cinderkeep_engine::internal::MatchInfo;
use cinderkeep_engine::{Client, Scene, Vec2, Watch};
use cinderkeep_sim::{Cinderkeep, Map};

use std::{fmt::Display, time::Duration};

const MIDDLE: Vec2 = Vec2::splat(0.5);

/// What there is to draw, from a client or from a replay.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub scene: &'a Scene,
    pub game: &'a Cinderkeep,
    /// `None` in a replay.
    pub info: Option<MatchInfo>,
}

impl<'a> Source<'a> {
    pub fn of(client: &'a Client<Cinderkeep>) -> Option<Self> {
        Some(Self { scene: client.scene()?, game: client.game()?, info: client.info() })
    }
}

pub struct Screen {
    pub pane: Pane,
    watch: Watch<View>,
    /// From the first scene on.
    view: Option<View>,
    hud_watch: Watch<Hud>,
    hud: Hud,
    pub soundscape: Soundscape,
    /// From the pane's corner. `None` unless the player aims here.
    pub cursor: Option<Vec2>,
    pub show_pings: bool,
}

impl Screen {
    pub fn new() -> Self {
        Self {
            pane: Pane::whole(Vec2::ONE),
            watch: view::watch(),
            view: None,
            hud_watch: hud::watch(),
            hud: Hud::default(),
            soundscape: Soundscape::new(),
            cursor: None,
            show_pings: true,
        }
    }

    pub fn projection(&self) -> Option<Projection> {
        self.view.as_ref().map(|view| view.projection(self.pane.size))
    }

    /// The middle of the picture, in the world.
    pub fn centre(&self) -> Vec2 {
        self.projection().map_or(Vec2::ZERO, |projection| projection.to_world(self.pane.size / 2.0))
    }

    /// Call once for every scene of a live match.
    pub fn present(&mut self, scene: &Scene, map: &Map, framing: Framing, frame: &Frame) {
        if scene.is_first() {
            self.view = None;
            self.hud.begin_map();
        }
        self.animate(scene, map, framing, frame, frame.step());
    }

    /// Call once for every scene of a replay, which has moved on by `played` since the last.
    pub fn present_replayed(
        &mut self,
        scene: &Scene,
        map: &Map,
        framing: Framing,
        frame: &Frame,
        played: Duration,
    ) {
        if scene.is_first() {
            self.view = self.view.take().map(|view| view.begin_again(map));
            self.hud = Hud::default();
        }
        self.animate(scene, map, framing, frame, played);
    }

    fn animate(&mut self, scene: &Scene, map: &Map, framing: Framing, frame: &Frame, played: Duration) {
        let (played_s, real_s) = (played.as_secs_f32(), frame.step().as_secs_f32());
        let view = self.view.get_or_insert_with(|| View::new(map));
        view.screen_shake = frame.screen_shake;
        self.watch.dispatch(scene, view);
        view.animate(scene, map, played_s);
        let lead = self.cursor.map_or(MIDDLE, |cursor| cursor / self.pane.size);
        match framing {
            Framing::Player(player) => view.follow(scene, Some(player), lead, real_s),
            Framing::Following(player) => view.follow(scene, Some(player), MIDDLE, real_s.max(played_s)),
            Framing::Free(way) => view.fly(way, self.pane.size, real_s),
        }
        self.soundscape.vantage = scene.local_player().is_none().then(|| self.centre());
        self.soundscape.listen(scene, map, played_s);
        self.hud_watch.dispatch(scene, &mut self.hud);
        // However fast a replay runs, the feed stays long enough to be read.
        self.hud.animate(scene, framing.followed(), played_s.min(real_s));
    }

    pub fn note_failure(&mut self, what: &str, why: impl Display) {
        self.hud.note_failure(what, why);
    }

    /// Call once a frame, for the warning of a poor link.
    pub fn observe_link(&mut self, client: &Client<Cinderkeep>, frame: &Frame) {
        self.hud.observe_link(client, frame.step().as_secs_f32());
    }

    pub fn draw_world(&self, canvas: &mut Canvas, scene: &Scene, map: &Map) {
        if let Some(view) = &self.view {
            view.draw(canvas, scene, map, self.pane, self.cursor);
        }
    }

    /// They belong to the world, so call this before any panel is drawn.
    pub fn draw_nameplates(&self, context: &egui::Context, scene: &Scene) {
        if let Some(projection) = self.projection() {
            hud::draw_nameplates(&Pen::new(context, self.pane), scene, projection, self.hud.followed);
        }
    }

    pub fn draw_hud(&self, context: &egui::Context, Source { scene, game, info }: Source<'_>, frame: &Frame) {
        let Some(view) = &self.view else { return };
        let stick_aim = frame.intent.stick_aim.filter(|_| self.cursor.is_some());
        let aiming = !frame.menu_open && (stick_aim.is_some() || self.pane.contains(frame.intent.cursor));
        let is_attended = self.cursor.is_some() || scene.local_player().is_none();
        let situation = Situation {
            game,
            info,
            scene,
            projection: view.projection(self.pane.size),
            cursor: self.cursor.filter(|_| aiming),
            stick_aim: stick_aim.filter(|_| aiming),
            show_notices: is_attended && !frame.menu_open,
            show_scores: is_attended && frame.intent.show_scores,
            show_pings: self.show_pings,
            hints: &frame.hints,
        };
        if situation.cursor.is_some() {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        self.hud.draw(&Pen::new(context, self.pane), &situation);
    }
}

#[cfg(test)]
impl Screen {
    pub fn effects_shown(&self) -> usize {
        self.view.as_ref().map_or(0, View::effects_shown)
    }
}

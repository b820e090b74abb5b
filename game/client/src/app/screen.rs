//! Presents scenes in one viewport: passes each scene to the world view, the HUD and the sounds, and draws the result.

use crate::app::frame_context::FrameContext;
use crate::app::spectator_camera::CameraTarget;
use crate::audio::MatchSounds;
use crate::ui::hud::{self, Hud, HudFrame, HudPainter};
use crate::world::render::{Canvas, Projection, Viewport};
use crate::world::view::{self, WorldView};
use cinderkeep_engine::{Client, MatchInfo, Scene, Vec2, Watch};
use cinderkeep_sim::{Cinderkeep, Map};
use std::time::Duration;

const MIDDLE: Vec2 = Vec2::splat(0.5);

/// The scene to draw and its context, from a client or a replay.
#[derive(Clone, Copy)]
pub struct SceneSource<'a> {
    pub scene: &'a Scene,
    pub game: &'a Cinderkeep,
    /// `None` in a replay.
    pub info: Option<MatchInfo>,
}

impl<'a> SceneSource<'a> {
    pub fn of(client: &'a Client<Cinderkeep>) -> Option<Self> {
        Some(Self { scene: client.scene()?, game: client.game()?, info: client.info() })
    }
}

pub struct Screen {
    pub viewport: Viewport,
    watch: Watch<WorldView>,
    /// `None` until the first scene.
    view: Option<WorldView>,
    hud_watch: Watch<Hud>,
    pub hud: Hud,
    pub sounds: MatchSounds,
    /// Relative to the viewport's corner. `None` unless the player aims in this viewport.
    pub cursor: Option<Vec2>,
    pub show_pings: bool,
    /// Whether the kill cam's world is drawn in place of this one.
    pub is_under_kill_cam: bool,
}

impl Screen {
    pub fn new() -> Self {
        Self {
            viewport: Viewport::whole(Vec2::ONE),
            watch: view::watch(),
            view: None,
            hud_watch: hud::watch(),
            hud: Hud::default(),
            sounds: MatchSounds::new(),
            cursor: None,
            show_pings: true,
            is_under_kill_cam: false,
        }
    }

    pub fn projection(&self) -> Option<Projection> {
        self.view.as_ref().map(|view| view.projection(self.viewport.size))
    }

    /// The world position at the centre of the viewport.
    pub fn centre(&self) -> Vec2 {
        self.projection().map_or(Vec2::ZERO, |projection| projection.to_world(self.viewport.size / 2.0))
    }

    /// Call once for every scene of a live match.
    pub fn present(&mut self, scene: &Scene, map: &Map, target: CameraTarget, frame: &FrameContext) {
        if scene.is_first() {
            self.view = None;
            self.hud.begin_map();
        }
        self.animate(scene, map, target, frame, frame.step());
    }

    /// Call before presenting a replay's first scene, and the first after each seek.
    pub fn reset_after_seek(&mut self, map: &Map) {
        self.view = self.view.take().map(|view| view.reset_after_seek(map));
        self.hud = Hud::default();
    }

    /// Presents a scene that is `played` later than the last. Call once for every scene of a replay.
    pub fn animate(
        &mut self,
        scene: &Scene,
        map: &Map,
        target: CameraTarget,
        frame: &FrameContext,
        played: Duration,
    ) {
        let (played_s, real_s) = (played.as_secs_f32(), frame.step().as_secs_f32());
        let view = self.view.get_or_insert_with(|| WorldView::new(map));
        view.screen_shake = frame.screen_shake;
        self.watch.dispatch(scene, view);
        view.animate(scene, map, played_s);
        let target = target.redirected(scene);
        let lead = self.cursor.map_or(MIDDLE, |cursor| cursor / self.viewport.size);
        match target {
            CameraTarget::Player(player) => view.follow(scene, Some(player), lead, real_s),
            CameraTarget::Following(player) => view.follow(scene, Some(player), MIDDLE, real_s.max(played_s)),
            CameraTarget::Free(way) => view.fly(way, self.viewport.size, real_s),
        }
        self.sounds.camera_position =
            (scene.local_player().is_none() || target.followed().is_some()).then(|| self.centre());
        self.sounds.listen(scene, map, played_s);
        self.hud_watch.dispatch(scene, &mut self.hud);
        // However fast a replay runs, the feed stays long enough to be read.
        self.hud.animate(scene, target.followed(), played_s.min(real_s));
    }

    pub fn draw_world(&self, canvas: &mut Canvas, scene: &Scene, map: &Map) {
        if let Some(view) = &self.view {
            view.draw(canvas, scene, map, self.viewport, self.cursor);
        }
    }

    pub fn painter(&self, context: &egui::Context) -> HudPainter {
        HudPainter::new(context, self.viewport)
    }

    /// Nameplates belong to the world, so call this before any panel is drawn.
    pub fn draw_nameplates(&self, context: &egui::Context, scene: &Scene) {
        if let Some(projection) = self.projection() {
            hud::draw_nameplates(&self.painter(context), scene, projection, self.hud.followed);
        }
    }

    pub fn draw_hud(&self, context: &egui::Context, source: SceneSource<'_>, frame: &FrameContext) {
        let SceneSource { scene, game, info } = source;
        let Some(view) = &self.view else { return };
        let stick_aim = frame.intent.stick_aim.filter(|_| self.cursor.is_some());
        let aiming = !frame.menu_open && (stick_aim.is_some() || self.viewport.contains(frame.intent.cursor));
        let is_attended = self.cursor.is_some() || scene.local_player().is_none();
        let hud_frame = HudFrame {
            game,
            info,
            scene,
            projection: view.projection(self.viewport.size),
            cursor: self.cursor.filter(|_| aiming),
            stick_aim: stick_aim.filter(|_| aiming),
            show_notices: is_attended && !frame.menu_open,
            show_scores: is_attended && frame.intent.show_scores,
            show_pings: self.show_pings,
            is_kill_cam: self.is_under_kill_cam,
            hints: &frame.hints,
        };
        if hud_frame.cursor.is_some() {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        self.hud.draw(&self.painter(context), &hud_frame);
    }
}

#[cfg(test)]
impl Screen {
    pub fn effects_shown(&self) -> usize {
        self.view.as_ref().map_or(0, WorldView::effects_shown)
    }
}

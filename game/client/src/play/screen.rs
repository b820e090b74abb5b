//! One peer's picture of the match, in one pane.

use super::Frame;
use crate::audio::Soundscape;
use crate::hud::{self, Hud, Pen, Situation};
use crate::input::Intent;
use crate::paint::{Canvas, Pane, Projection};
use crate::view::{self, View};
use cinderkeep_engine::{Client, PlayerId, Scene, Vec2, Watch};
use cinderkeep_sim::{Cinderkeep, Input, Map, PlayerSession, Reach, Respawn};
use egui_macroquad::egui;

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

    /// The player's input for `client`. A fresh click or jump while dead asks to respawn.
    pub fn control(&mut self, client: &mut Client<Cinderkeep>, intent: Intent) -> Input {
        let dead = own_session(client).is_some_and(|session| session.respawn_at.is_some());
        if dead
            && (intent.fire.pressed || intent.jump.pressed)
            && let Err(error) = client.call(&Respawn)
        {
            self.hud.note_failure("Cannot respawn", error);
        }
        let cursor = self.pane.local(intent.cursor);
        self.cursor = Some(cursor);
        // Through the camera of the picture that the player aimed in.
        let aim = self.projection().map_or(Vec2::ZERO, |projection| projection.to_world(cursor));
        let reach_for = client.scene().and_then(|scene| {
            let (_, character) = scene.world().owned_by(scene.local_player()?)?;
            Reach::for_input(scene.world(), character)
        });
        Input { reach_for, ..intent.aimed_at(aim) }
    }

    /// Call once for every scene. The camera goes with `followed`.
    pub fn present(&mut self, scene: &Scene, map: &Map, followed: Option<PlayerId>, frame: &Frame) {
        if scene.is_first() {
            self.view = None;
            self.hud.begin_map();
        }
        self.soundscape.listen(scene, map, frame.step().as_secs_f32());
        self.hud_watch.dispatch(scene, &mut self.hud);
        self.hud.animate(scene, frame.step().as_secs_f32());
        let view = self.view.get_or_insert_with(|| View::new(map));
        view.screen_shake = frame.screen_shake;
        self.watch.dispatch(scene, view);
        let lead = self.cursor.map_or(Vec2::splat(0.5), |cursor| cursor / self.pane.size);
        view.animate(scene, map, followed, lead, frame.step().as_secs_f32());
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
    pub fn draw_nameplates(&self, context: &egui::Context, client: &Client<Cinderkeep>) {
        if let Some((projection, scene)) = self.projection().zip(client.scene()) {
            hud::draw_nameplates(&Pen::new(context, self.pane), scene, projection);
        }
    }

    pub fn draw_hud(&self, context: &egui::Context, client: &Client<Cinderkeep>, frame: &Frame) {
        let (Some(view), Some(scene)) = (&self.view, client.scene()) else { return };
        let aiming = !frame.menu_open && self.pane.contains(frame.intent.cursor);
        let situation = Situation {
            client,
            scene,
            projection: view.projection(self.pane.size),
            cursor: self.cursor.filter(|_| aiming),
            show_notices: self.cursor.is_some() && !frame.menu_open,
            show_scores: self.cursor.is_some() && frame.intent.show_scores,
            show_pings: self.show_pings,
            controls: &frame.controls,
            grab_key: frame.grab_key.as_deref(),
            weapon_keys: frame.weapon_keys.clone(),
        };
        if situation.cursor.is_some() {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        self.hud.draw(&Pen::new(context, self.pane), &situation);
    }
}

pub fn own_session(client: &Client<Cinderkeep>) -> Option<&PlayerSession> {
    client.scene()?.world().owned_by(client.player()?).map(|(_, session)| session)
}

//! One match, from connecting to leaving.

use crate::connection::{Connection, Launch, Role};
use crate::hud::Situation;
use crate::input::Intent;
use crate::menu::{self, PauseChoice};
use crate::paint::Canvas;
use crate::view::{self, View};
use cinderkeep_engine::{ClientStatus, Vec2, Watch};
use egui_macroquad::egui;
use std::time::Duration;

/// Solo play and animations skip what a frame takes beyond this, as when the window is dragged.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub enum Ending {
    Left,
    Quit,
    NeverJoined(String),
    Disconnected(String),
}

pub struct Play {
    connection: Connection,
    waiting_text: String,
    watch: Watch<View>,
    /// From the first scene on.
    view: Option<View>,
    menu_open: bool,
    /// The last frame's, with nothing held while the menu is open.
    intent: Intent,
}

impl Play {
    pub fn start(launch: &Launch, role: &Role) -> anyhow::Result<Self> {
        Ok(Self {
            connection: launch.start(role)?,
            waiting_text: match role {
                Role::Join(address) => format!("Connecting to {address}"),
                Role::Solo | Role::Host(_) => "Starting the match".into(),
            },
            watch: view::watch(),
            view: None,
            menu_open: false,
            intent: Intent::default(),
        })
    }

    pub fn update(&mut self, intent: Intent, window: Vec2, elapsed: Duration) -> Option<Ending> {
        if intent.toggle_menu && self.view.is_none() {
            return Some(Ending::Left);
        }
        self.menu_open ^= intent.toggle_menu;
        self.intent =
            if self.menu_open { Intent { cursor: self.intent.cursor, ..Intent::default() } } else { intent };
        if self.menu_open && self.connection.can_pause() {
            return None;
        }
        let (elapsed, cursor) = (elapsed.min(LONGEST_FRAME), self.intent.cursor);
        // Through the camera of the picture that the player aimed in.
        let aim = self.view.as_ref().map_or(Vec2::ZERO, |view| view.projection(window).to_world(cursor));
        self.connection.frame(elapsed, &self.intent.aimed_at(aim));
        let client = self.connection.client();
        if let ClientStatus::Closed(reason) = client.status() {
            let ending = if self.view.is_some() { Ending::Disconnected } else { Ending::NeverJoined };
            return Some(ending(reason.clone()));
        }
        let (scene, map) = (client.scene()?, client.game()?.map());
        let view = self.view.get_or_insert_with(|| {
            if let Some(address) = self.connection.hosting_on() {
                tracing::info!("listening on {address}");
            }
            tracing::info!("playing on {:?}", map.name());
            View::new(map)
        });
        self.watch.dispatch(scene, view);
        view.animate(scene, map, window, cursor, elapsed.as_secs_f32());
        None
    }

    /// Whether there was a world to draw yet.
    pub fn draw_world(&self, canvas: &mut Canvas, window: Vec2) -> bool {
        let client = self.connection.client();
        let (Some(view), Some(scene), Some(game)) = (&self.view, client.scene(), client.game()) else {
            return false;
        };
        view.draw(canvas, scene, game.map(), window, self.intent.cursor);
        true
    }

    pub fn show_interface(&mut self, context: &egui::Context, window: Vec2) -> Option<Ending> {
        let client = self.connection.client();
        let (Some(view), Some(scene)) = (&self.view, client.scene()) else {
            return menu::connecting(context, &self.waiting_text).then_some(Ending::Left);
        };
        let situation = Situation {
            client,
            scene,
            projection: view.projection(window),
            cursor: (!self.menu_open).then_some(self.intent.cursor),
            show_scores: self.intent.show_scores,
        };
        view.hud()?.draw(context, &situation);
        if !self.menu_open {
            context.set_cursor_icon(egui::CursorIcon::None);
            return None;
        }
        match menu::pause(context, &self.connection)? {
            PauseChoice::Resume => {
                self.menu_open = false;
                None
            }
            PauseChoice::Leave => Some(Ending::Left),
            PauseChoice::Quit => Some(Ending::Quit),
        }
    }
}

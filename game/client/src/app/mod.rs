//! The frame loop. It ties the other folders together, and runs a match, a replay or the front end's menu.

mod activity;
mod app_window;
mod frame_context;
mod frame_rate;
mod play;
mod replay;
mod screen;
mod spectator_camera;

pub use play::{LiveMatch, ReplaySink};
pub use replay::ReplayViewer;

use crate::input::TouchMode;
use crate::platform::{Instant, window};
use crate::session::{ExitReason, MapList, player_secret};
use crate::settings::AutosavedSettings;
use crate::ui::menu::{Banners, MenuContext};
use activity::Activity;
use anyhow::Result;
use app_window::AppWindow;
use cinderkeep_host::PlayerSecret;
use cinderkeep_sim::Map;
use macroquad::prelude::{next_frame, prevent_quit};
use std::path::PathBuf;

/// The main menu, and the ways into a match, which differ between a desktop and a browser.
pub trait Frontend {
    /// Called once the window is open.
    fn begin(&mut self, app: &mut App) -> Result<()>;

    /// Called at the start of each frame.
    fn update(&mut self, app: &mut App);

    /// Called in each frame that has no match or replay.
    fn show_menu(&mut self, app: &mut App, gui: &mut MenuContext) -> Option<ExitReason>;

    /// Called just before the match or the replay is dropped. An error ends the program.
    fn end_activity(&mut self, app: &mut App, exit: ExitReason) -> Result<()>;
}

pub struct App {
    pub autosave: AutosavedSettings,
    pub map_list: MapList,
    pub banners: Banners,
    activity: Option<Activity>,
}

impl App {
    pub fn new(mut autosave: AutosavedSettings, map_list: MapList) -> Self {
        // Done after any flags are applied, so that the change is saved and the player is told only once.
        if let Some(message) = map_list.replace_lost_map(&mut autosave.settings) {
            autosave.add_message(message);
        }
        Self { autosave, map_list, banners: Banners::default(), activity: None }
    }

    /// Reads or makes the player's secret, and tells them if it cannot be kept. `data_dir` is the flag's.
    pub fn player_secret(&mut self, data_dir: Option<PathBuf>) -> PlayerSecret {
        let (secret, problem) = player_secret::load(data_dir);
        self.banners.add(problem);
        secret
    }

    pub fn play(&mut self, live_match: LiveMatch) {
        self.activity = Some(Activity::Match(Box::new(live_match)));
    }

    pub fn watch(&mut self, replay: ReplayViewer) {
        self.activity = Some(Activity::Replay(Box::new(replay)));
    }

    pub fn live_match(&mut self) -> Option<&mut LiveMatch> {
        self.activity.as_mut()?.live_match()
    }

    /// Runs until the player quits. Returning drops the match, which tells the server, and saves the settings.
    pub async fn run(mut self, mut frontend: impl Frontend) -> Result<()> {
        prevent_quit();
        let mut window = AppWindow::open(self.autosave.settings.full_screen)?;
        frontend.begin(&mut self)?;
        while !window::is_quit_requested() {
            self.banners.add(self.autosave.update(Instant::now()));
            frontend.update(&mut self);
            match window.frame(&mut self, &mut frontend) {
                Some(ExitReason::Quit) => break,
                Some(exit) => {
                    frontend.end_activity(&mut self, exit)?;
                    self.activity = None;
                }
                None => {}
            }
            next_frame().await;
        }
        Ok(())
    }

    /// Whether a menu or the chat has the keyboard.
    fn is_typing(&self) -> bool {
        self.activity.as_ref().is_none_or(Activity::is_typing)
    }

    fn touch_mode(&mut self) -> TouchMode {
        let Some(activity) = &mut self.activity else { return TouchMode::None };
        match activity.live_match() {
            Some(live_match) if !live_match.has_begun() => TouchMode::None,
            Some(live_match) if !live_match.is_typing() => {
                if live_match.shows_result() {
                    TouchMode::TopButtons
                } else {
                    TouchMode::All
                }
            }
            _ => TouchMode::MenuButton,
        }
    }

    /// The map behind the menus: the one being joined, or else the one chosen in the settings.
    fn background_map(&mut self) -> Option<&Map> {
        let joined = self.activity.as_mut().and_then(Activity::live_match).and_then(LiveMatch::map);
        joined.or_else(|| self.map_list.map(&self.autosave.settings.map))
    }
}

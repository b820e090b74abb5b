mod control_bar;
mod controls;
mod playback;
mod player_names;
#[cfg(test)]
mod tests;
mod timeline;

use super::{frame_context::FrameContext, spectator_camera::HintTimer};
use crate::audio::AudioPlayer;
use crate::input::{Intent, Labels};
use crate::session::ExitReason;
use crate::settings::Settings;
use crate::ui::hud::Hints;
use crate::ui::menu::{MenuContext, PauseChoice, PauseMenu};
use crate::world::render::Canvas;
use cinderkeep_host::Replay;
use control_bar::ControlBar;
use playback::{BarRequest, Playback};
use std::path::Path;

pub struct ReplayViewer {
    playback: Playback,
    bar: ControlBar,
    /// Mouse requests from the control bar since the last update.
    requests: Vec<BarRequest>,
    menu: Option<PauseMenu>,
    /// Keeps the Esc that opened the menu from closing it again.
    has_just_opened_menu: bool,
    hint_timer: HintTimer,
    frame: FrameContext,
}

impl ReplayViewer {
    /// Needs no window.
    pub fn new(replay: Replay, path: &Path) -> Self {
        tracing::info!("replaying {:?} on {:?}", path, replay.game().map().name());
        if let Some(damage) = replay.damage() {
            tracing::warn!("a part of {path:?} is lost: {damage}");
        }
        Self {
            playback: Playback::new(replay),
            bar: ControlBar::default(),
            requests: Vec::new(),
            menu: None,
            has_just_opened_menu: false,
            hint_timer: HintTimer::default(),
            frame: FrameContext::default(),
        }
    }

    pub fn update(&mut self, base: FrameContext, labels: &Labels, settings: &Settings) {
        let mut intent = base.intent;
        if intent.toggle_menu && self.menu.is_none() {
            (self.menu, self.has_just_opened_menu) = (Some(PauseMenu::over_replay()), true);
            self.bar.end_drag();
        }
        intent.camera_move = intent.replay_camera_move;
        if self.menu.is_some() {
            intent = Intent::default();
        } else if self.bar.covers(intent.cursor) || !self.requests.is_empty() {
            intent.drop_clicks();
        }
        let hint_opacity = self.hint_timer.advance(&intent, base.elapsed.as_secs_f32());
        // The control bar's tooltips are drawn where the key hints are, so hide the hints.
        let is_pointed_at = !base.hints.uses_pad && !base.hints.uses_touch && self.bar.covers(intent.cursor);
        let opacity = if is_pointed_at || self.bar.is_dragged() { 0.0 } else { hint_opacity };
        let controls = settings.bindings(labels.device).spectator_summary(true, labels);
        let hints = Hints { controls, opacity, ..base.hints };
        self.frame = FrameContext { intent, hints, menu_open: self.menu.is_some(), ..base };
        let requests = self.requests.drain(..).chain(intent.command.map(BarRequest::Command));
        self.playback.update(requests, &self.frame, self.menu.is_some() || self.bar.is_dragged());
    }

    pub fn play_sounds(&mut self, audio: &AudioPlayer) {
        self.playback.play_sounds(audio);
    }

    pub fn is_menu_open(&self) -> bool {
        self.menu.is_some()
    }

    pub fn draw_world(&self, canvas: &mut Canvas) {
        let source = self.playback.source();
        self.playback.screen.draw_world(canvas, source.scene, source.game.map());
    }

    pub fn show_interface(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason> {
        let (context, screen, source) = (gui.context, &self.playback.screen, self.playback.source());
        screen.draw_nameplates(context, source.scene);
        screen.draw_hud(context, source, &self.frame);
        let painter = screen.painter(context);
        let pointer = self.menu.is_none().then(|| painter.point(self.frame.intent.cursor));
        self.bar.draw(&painter, &self.playback, pointer);
        if self.menu.is_none() && !self.frame.intent.show_scores {
            control_bar::draw_stop_reason(&painter, &self.playback);
        }
        if self.menu.is_none() || std::mem::take(&mut self.has_just_opened_menu) {
            gui.keys.forget(context);
        }
        let Some(menu) = &mut self.menu else {
            self.requests = context
                .input(|input| self.bar.handle_input(input, painter.screen(), &self.playback.timeline));
            return None;
        };
        match menu.show(gui, settings, None)? {
            PauseChoice::Leave => return Some(ExitReason::Left),
            PauseChoice::Quit => return Some(ExitReason::Quit),
            PauseChoice::Resume | PauseChoice::Spectate | PauseChoice::Join => self.menu = None,
        }
        None
    }
}

//! What runs in place of the main menu: a match or a replay.

use super::{frame_context::FrameContext, play::LiveMatch, replay::ReplayViewer};
use crate::audio::AudioPlayer;
use crate::input::Labels;
use crate::session::ExitReason;
use crate::settings::Settings;
use crate::ui::menu::MenuContext;
use crate::world::render::Canvas;

pub enum Activity {
    Match(Box<LiveMatch>),
    Replay(Box<ReplayViewer>),
}

impl Activity {
    /// `base` holds what every activity shares. The activity adds the rest.
    pub fn update(
        &mut self,
        base: FrameContext,
        labels: &Labels,
        settings: &mut Settings,
    ) -> Option<ExitReason> {
        match self {
            Self::Match(live_match) => live_match.update(base, labels, settings),
            Self::Replay(replay) => {
                replay.update(base, labels, settings);
                None
            }
        }
    }

    pub fn play_sounds(&mut self, audio: &AudioPlayer) {
        match self {
            Self::Match(live_match) => live_match.play_sounds(audio),
            Self::Replay(replay) => replay.play_sounds(audio),
        }
    }

    /// Whether a menu or the chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        match self {
            Self::Match(live_match) => live_match.is_typing(),
            Self::Replay(replay) => replay.is_menu_open(),
        }
    }

    /// Returns whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        match self {
            Self::Match(live_match) => live_match.draw_world(canvas),
            Self::Replay(replay) => {
                replay.draw_world(canvas);
                true
            }
        }
    }

    pub fn show_interface(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason> {
        match self {
            Self::Match(live_match) => live_match.show_interface(gui, settings),
            Self::Replay(replay) => replay.show_interface(gui, settings),
        }
    }

    pub fn live_match(&mut self) -> Option<&mut LiveMatch> {
        if let Self::Match(live_match) = self { Some(live_match) } else { None }
    }
}

//! What fills the window in place of the menu: a match or a replay.

use crate::audio::Speakers;
use crate::ending::Ending;
use crate::input::{Intent, Labels};
use crate::menu::Console;
use crate::paint::Canvas;
use crate::play::Play;
use crate::replay::Viewer;
use crate::settings::Settings;
use cinderkeep_engine::Vec2;
use std::time::Duration;

pub enum Activity {
    Play(Box<Play>),
    Watch(Box<Viewer>),
}

impl Activity {
    pub fn update(
        &mut self,
        intent: (Intent, &Labels),
        window: Vec2,
        elapsed: Duration,
        settings: &mut Settings,
    ) -> Option<Ending> {
        match self {
            Self::Play(play) => play.update(intent, window, elapsed, settings),
            Self::Watch(viewer) => viewer.update(intent, window, elapsed, settings),
        }
    }

    pub fn sound(&mut self, speakers: &Speakers) {
        match self {
            Self::Play(play) => play.sound(speakers),
            Self::Watch(viewer) => viewer.sound(speakers),
        }
    }

    /// Whether a menu or the chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        match self {
            Self::Play(play) => play.is_typing(),
            Self::Watch(viewer) => viewer.is_typing(),
        }
    }

    /// Whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        match self {
            Self::Play(play) => play.draw_world(canvas),
            Self::Watch(viewer) => viewer.draw_world(canvas),
        }
    }

    pub fn show_interface(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Ending> {
        match self {
            Self::Play(play) => play.show_interface(console, settings),
            Self::Watch(viewer) => viewer.show_interface(console, settings),
        }
    }

    pub fn as_play(&mut self) -> Option<&mut Play> {
        match self {
            Self::Play(play) => Some(play),
            Self::Watch(_) => None,
        }
    }
}

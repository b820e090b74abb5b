//! What runs in place of the main menu: a match or a replay.

use crate::app::{frame_context::FrameContext, play::LiveMatch};
use crate::audio::AudioPlayer;
use crate::input::Labels;
use crate::session::ExitReason;
use crate::settings::Settings;
use crate::ui::menu::MenuContext;
use crate::world::render::Canvas;

pub trait Activity {
    /// `base` holds what every activity shares. The activity adds the rest.
    fn update(&mut self, base: FrameContext, labels: &Labels, settings: &mut Settings) -> Option<ExitReason>;

    fn play_sounds(&mut self, audio: &AudioPlayer);

    /// Whether a menu or the chat has the keyboard.
    fn is_typing(&self) -> bool;

    /// Returns whether there was a world to draw.
    fn draw_world(&mut self, canvas: &mut Canvas) -> bool;

    fn show_interface(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason>;

    fn as_live_match(&mut self) -> Option<&mut LiveMatch> {
        None
    }
}

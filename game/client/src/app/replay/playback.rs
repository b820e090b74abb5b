//! Advances a replay and presents its scenes. Needs no window.

use super::controls::PlaybackControls;
use super::player_names::PlayerNames;
use super::timeline::{ReplayTimeline, Seek};
use crate::app::frame_context::FrameContext;
use crate::app::screen::{SceneSource, Screen};
use crate::app::spectator_camera::SpectatorCamera;
use crate::audio::AudioPlayer;
use crate::input::SpectatorCommand;
use crate::world::render::Viewport;
use cinderkeep_engine::PlayerId;
use cinderkeep_host::Replay;
use cinderkeep_sim::Map;
use std::time::Duration;

/// A command or a seek, asked for with the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarRequest {
    Command(SpectatorCommand),
    Seek(Seek),
}

pub struct Playback {
    pub screen: Screen,
    pub replay: Replay,
    /// A copy, because `Replay::advance` borrows the replay mutably.
    map: Map,
    pub timeline: ReplayTimeline,
    pub names: PlayerNames,
    pub controls: PlaybackControls,
    camera: SpectatorCamera,
    pub followed: Option<PlayerId>,
    /// Whether the last update played anything.
    has_moved: bool,
}

impl Playback {
    pub fn new(mut replay: Replay) -> Self {
        let mut screen = Screen::new();
        screen.show_pings = false;
        Self {
            screen,
            map: replay.game().map().clone(),
            timeline: ReplayTimeline::new(replay.duration(), replay.kills().to_vec()),
            names: PlayerNames::of(&mut replay),
            replay,
            controls: PlaybackControls::default(),
            camera: SpectatorCamera::default(),
            followed: None,
            has_moved: false,
        }
    }

    /// While `is_held`, time stands still as in a pause.
    pub fn update(
        &mut self,
        requests: impl IntoIterator<Item = BarRequest>,
        frame: &FrameContext,
        is_held: bool,
    ) {
        // Only the last of a frame's seeks is carried out.
        let mut seek_to = None;
        for request in requests {
            let now = seek_to.unwrap_or(self.replay.position());
            let seek = match request {
                BarRequest::Command(command) => self.controls.apply(command, now, &self.timeline),
                BarRequest::Seek(seek) => Some(seek),
            };
            if let Some(seek) = seek {
                seek_to = Some(seek.time);
                seek.follow.into_iter().for_each(|player| self.camera.follow(player));
            }
        }
        if let Some(time) = seek_to {
            self.replay.seek(time);
        }
        let left = self.replay.duration().saturating_sub(self.replay.position());
        let is_frozen = is_held || seek_to.is_some();
        let played = if is_frozen { Duration::ZERO } else { self.controls.step(frame.step()).min(left) };
        let scene = self.replay.advance(played);
        self.screen.viewport = Viewport::whole(frame.window);
        let target = self.camera.update(scene, &frame.intent, self.screen.centre());
        if scene.is_first() {
            self.screen.reset_after_seek(&self.map);
        }
        self.screen.animate(scene, &self.map, target, frame, played);
        self.screen.sounds.fast_forward(self.controls.speed(), frame.step().as_secs_f32());
        (self.followed, self.has_moved) = (target.followed(), !played.is_zero());
    }

    pub fn play_sounds(&mut self, audio: &AudioPlayer) {
        if self.has_moved {
            self.screen.sounds.play(audio);
        }
    }

    pub fn source(&self) -> SceneSource<'_> {
        SceneSource { scene: self.replay.scene(), game: self.replay.game(), info: None }
    }
}

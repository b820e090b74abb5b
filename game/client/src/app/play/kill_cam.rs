//! Shows the player's death again from the killer's side, out of the scenes that the client has drawn.

use crate::app::{frame_context::FrameContext, screen::Screen, spectator_camera::CameraTarget};
use crate::common::players::{character_of, own_character};
use crate::world::render::Viewport;
use cinderkeep_engine::replay::{Encoder, Frame, Player, ReplayError};
use cinderkeep_engine::{PlayerId, Scene, Watch};
use cinderkeep_sim::{Cinderkeep, Kill, Map};
use std::{collections::VecDeque, io::Cursor, time::Duration};

/// The death is first seen as it happens, for this long. Clicks that were meant for the fight end meanwhile.
const DELAY: Duration = Duration::from_millis(350);
/// With the delay it fills the wait for a respawn, and ends on the kill.
const LENGTH_S: f32 = 1.6;

enum State {
    Idle,
    Waiting { killer: PlayerId, left: Duration },
    Playing { killer: PlayerId, replay: Box<Player> },
}

pub struct KillCam {
    recent: VecDeque<Frame>,
    state: State,
    /// Finds the player's killer.
    watch: Watch<Option<PlayerId>>,
    /// Kept from one death to the next, since it holds the map's art.
    screen: Screen,
}

impl KillCam {
    pub fn new() -> Self {
        let mut watch = Watch::<Option<PlayerId>>::new();
        watch.on_event::<Kill>(|killer, kill, scene| {
            if scene.local_player() == Some(kill.victim) {
                *killer = kill.killer;
            }
        });
        Self { recent: VecDeque::new(), state: State::Idle, watch, screen: Screen::new() }
    }

    /// Call once for every scene, with its frames.
    pub fn update(&mut self, scene: &Scene, frames: Vec<Frame>, map: &Map, frame: &FrameContext) {
        if scene.is_first() {
            *self = Self::new();
        }
        self.remember(frames, scene.rate().ticks(LENGTH_S) as usize);
        let mut killer = None;
        self.watch.dispatch(scene, &mut killer);
        if let Some(killer) = killer.filter(|it| frame.kill_cam && character_of(*it, scene).is_some()) {
            self.state = State::Waiting { killer, left: DELAY };
        }
        let is_skipped = frame.intent.fire.pressed || frame.intent.jump.pressed;
        match &mut self.state {
            State::Idle => {}
            State::Waiting { left, .. } if !left.is_zero() => *left = left.saturating_sub(frame.step()),
            State::Waiting { killer, .. } => {
                let killer = *killer;
                self.screen.reset_after_seek(map);
                self.state =
                    self.replay(scene).map_or(State::Idle, |it| State::Playing { killer, replay: it.into() });
            }
            State::Playing { replay, .. }
                if is_skipped || own_character(scene).is_some() || replay.position() >= replay.duration() =>
            {
                self.state = State::Idle;
            }
            State::Playing { .. } => {}
        }
        if let State::Playing { killer, replay } = &mut self.state {
            self.screen.viewport = Viewport::whole(frame.window);
            self.screen.animate(
                replay.advance(frame.step()),
                map,
                CameraTarget::Following(*killer),
                frame,
                frame.step(),
            );
        }
    }

    /// What to draw in place of the live world.
    pub fn picture(&self) -> Option<(&Screen, &Scene)> {
        let State::Playing { replay, .. } = &self.state else { return None };
        Some((&self.screen, replay.scene()))
    }

    fn remember(&mut self, frames: Vec<Frame>, most: usize) {
        if frames.iter().any(Frame::is_first_after_load) {
            self.recent.clear();
        }
        self.recent.extend(frames);
        self.recent.drain(..self.recent.len().saturating_sub(most));
    }

    fn replay(&self, scene: &Scene) -> Result<Player, ReplayError> {
        let mut encoder = Encoder::new::<Cinderkeep>(scene.rate(), &(), &[])?;
        self.recent.iter().try_for_each(|frame| encoder.push(frame))?;
        Player::open::<Cinderkeep, ()>(Cursor::new(encoder.finish())).map(|(player, ..)| player)
    }
}

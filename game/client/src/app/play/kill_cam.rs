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

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::{JoinRequest, Sandbox, Vec2, replay::Sampler};
    use cinderkeep_host::MatchSettings;
    use cinderkeep_sim::{Input, MatchRules, Skill};

    const FRAME: Duration = Duration::from_millis(20);

    /// An idle player among hard bots for 80 s. For each frame of a kill cam, whether the player is alive in its
    /// picture.
    fn kill_cams(is_on: bool, skips: bool) -> Vec<Vec<bool>> {
        let settings =
            MatchSettings { bots: 6, skill: Skill::Hard, rules: MatchRules::default(), ..Default::default() };
        let mut sandbox = Sandbox::new(cinderkeep_native::start_match(&settings).unwrap(), 1);
        sandbox.join(JoinRequest::new("Ada"), "rtt=150,jitter=20,loss=5".parse().unwrap());
        let map = sandbox.server().game().map().clone();
        let (mut sampler, mut kill_cam, mut pictures) = (Sampler::default(), KillCam::new(), Vec::new());
        let window = Vec2::new(1280.0, 720.0);
        let mut frame = FrameContext { window, elapsed: FRAME, kill_cam: is_on, ..Default::default() };
        frame.intent.fire.pressed = skips;
        for _ in 0..4_000 {
            sandbox.advance(FRAME);
            let Some(scene) = sandbox.frame(0, &Input::default()) else { continue };
            kill_cam.update(scene, sampler.sample(scene), &map, &frame);
            let picture = kill_cam.picture().zip(scene.local_player());
            assert!(picture.is_none() || own_character(scene).is_none(), "it hides a living player's view");
            pictures.push(picture.map(|((_, replayed), me)| character_of(me, replayed).is_some()));
        }
        let runs = pictures.split(Option::is_none).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    }

    #[test]
    fn it_shows_the_last_second_of_a_life_and_the_death_before_the_respawn() {
        let shown = kill_cams(true, false);
        assert!(shown.len() >= 2, "{shown:?}");
        for frames in &shown[..shown.len() - 1] {
            assert!(frames[..50].iter().all(|it| *it) && frames.last() == Some(&false), "{frames:?}");
        }
    }

    #[test]
    fn a_press_ends_it_at_once_and_the_setting_turns_it_off() {
        assert_eq!(kill_cams(true, true).iter().map(Vec::len).max(), Some(1));
        assert_eq!(kill_cams(false, false).len(), 0);
    }
}

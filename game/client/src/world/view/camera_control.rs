//! Points the camera. Its time is the player's own, which goes on while a replay is paused.

use super::View;
use crate::roster::{character_of, session_of};
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::Map;

impl View {
    /// While `player` is dead their own camera waits where it is, and a watcher's goes to where they
    /// died. `cursor` runs from 0 to 1 across the pane.
    pub fn follow(&mut self, scene: &Scene, player: Option<PlayerId>, cursor: Vec2, dt: f32) {
        if let Some(camera) = &mut self.camera {
            let character = player.and_then(|player| character_of(player, scene));
            let watched = player.filter(|_| scene.local_player().is_none());
            let death_place = || session_of(watched?, scene)?.death_place();
            camera.follow(character.map(|it| it.position).or_else(death_place), cursor, dt);
            if !self.screen_shake {
                camera.steady();
            }
        }
    }

    pub fn fly(&mut self, way: Vec2, window: Vec2, dt: f32) {
        if let Some(camera) = &mut self.camera {
            camera.fly(way, window, dt);
            if !self.screen_shake {
                camera.steady();
            }
        }
    }

    /// For another moment on the same map. Only the scenery and the camera's place are kept.
    pub fn begin_again(mut self, map: &Map) -> Self {
        self.camera.iter_mut().for_each(|camera| camera.cut());
        Self { camera: self.camera, clock: self.clock, ..Self::in_front_of(self.scenery, map) }
    }
}

#[cfg(test)]
impl View {
    pub fn effects_shown(&self) -> usize {
        self.effects.tracers() + self.effects.remnants()
    }
}

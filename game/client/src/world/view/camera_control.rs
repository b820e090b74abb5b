//! Moves the camera. It runs on real time, so it still moves while a replay is paused.

use super::WorldView;
use crate::common::players::{character_of, session_of};
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::Map;

impl WorldView {
    /// While `player` is dead their own camera waits where it is, and a spectator's goes to where they
    /// died. `cursor` runs from 0 to 1 across the viewport.
    pub fn follow(&mut self, scene: &Scene, player: Option<PlayerId>, cursor: Vec2, dt: f32) {
        if let Some(camera) = &mut self.camera {
            let character = player.and_then(|player| character_of(player, scene));
            let watched = player.filter(|_| scene.local_player() != player);
            let death_place = || session_of(watched?, scene)?.death_place();
            camera.follow(character.map(|it| it.position).or_else(death_place), cursor, dt);
            if !self.screen_shake {
                camera.stop_shaking();
            }
        }
    }

    pub fn fly(&mut self, way: Vec2, window: Vec2, dt: f32) {
        if let Some(camera) = &mut self.camera {
            camera.fly(way, window, dt);
            if !self.screen_shake {
                camera.stop_shaking();
            }
        }
    }

    /// Keeps only the scenery, the clock and the camera's position.
    pub fn reset_after_seek(mut self, map: &Map) -> Self {
        self.camera.iter_mut().for_each(|camera| camera.cut());
        Self { camera: self.camera, clock: self.clock, ..Self::with_scenery(self.scenery, map) }
    }
}

#[cfg(test)]
impl WorldView {
    pub fn effects_shown(&self) -> usize {
        self.effects.tracers() + self.effects.corpse_parts()
    }
}

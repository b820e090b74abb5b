//! What the player sees of a match. It listens to the world, and cannot write to it.

mod callbacks;
mod camera;
mod effects;
mod particles;
mod puppet;

pub use callbacks::watch;

use crate::paint::{Canvas, Pane, Projection, colour};
use crate::scenery::Scenery;
use camera::Camera;
use cinderkeep_engine::{PlayerId, Ref, Scene, Vec2};
use cinderkeep_sim::{Map, PlayerCharacter};
use effects::Effects;
use puppet::Puppet;
use std::collections::BTreeMap;

pub struct View {
    scenery: Scenery,
    /// Attached once the world has loaded.
    camera: Option<Camera>,

    puppets: BTreeMap<Ref<PlayerCharacter>, Puppet>,
    /// The characters that this frame's callbacks saw spawn, not just come into view.
    spawned: Vec<Ref<PlayerCharacter>>,
    effects: Effects,
    seconds: f32,
    pub screen_shake: bool,
}

impl View {
    pub fn new(map: &Map) -> Self {
        Self {
            scenery: Scenery::new(map),
            camera: None,

            puppets: BTreeMap::new(),
            spawned: Vec::new(),
            effects: Effects::new(),
            seconds: 0.0,
            screen_shake: true,
        }
    }

    pub fn projection(&self, window: Vec2) -> Projection {
        self.camera.as_ref().map_or(Projection::new(window, Vec2::ZERO), |camera| camera.projection(window))
    }

    /// Moves everything on by `dt` seconds, after the frame's callbacks. `cursor` runs from 0 to 1
    /// across the pane.
    pub fn animate(&mut self, scene: &Scene, map: &Map, followed: Option<PlayerId>, cursor: Vec2, dt: f32) {
        self.seconds += dt;
        let mut followed_position = None;
        for (id, character) in scene.world().iter::<PlayerCharacter>() {
            if followed == Some(character.owner) {
                followed_position = Some(character.position);
            }
            if self.spawned.contains(&id) {
                self.effects.arrival(character.position, colour::of_player(character.owner));
            }
            if let Some(puppet) = self.puppets.get_mut(&id) {
                puppet.animate(character, &mut self.effects, dt);
            }
        }
        self.spawned.clear();
        self.effects.animate(map, dt);
        if let Some(camera) = &mut self.camera {
            camera.follow(followed_position, cursor, dt);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene, map: &Map, pane: Pane, cursor: Option<Vec2>) {
        let projection = self.projection(pane.size);
        canvas.frame(pane, projection, |canvas| {
            self.scenery.draw(canvas, map, self.seconds);
            // The own character comes last, so that nobody hides it.
            for own in [false, true] {
                for (id, character) in scene.world().iter::<PlayerCharacter>() {
                    let wanted = (scene.local_player() == Some(character.owner)) == own;
                    let Some(puppet) = self.puppets.get(&id).filter(|_| wanted) else { continue };
                    // The simulated aim is up to a tick old; the cursor is not.
                    let aim = match cursor.filter(|_| own) {
                        Some(cursor) => {
                            (projection.to_world(cursor) - character.muzzle()).normalize_or(Vec2::X)
                        }
                        None => character.aim.direction(),
                    };
                    let now = if own { scene.predicted_tick() } else { scene.tick() };
                    puppet.draw(canvas, character, aim, character.is_protected(now));
                }
            }
            self.effects.draw(canvas);
        });
    }
}

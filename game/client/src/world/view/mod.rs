//! The world as the player sees it in a match. It reads scenes, and cannot write to them.

mod art;
mod callbacks;
mod camera;
mod camera_control;
mod character_view;
mod effects;
mod flags;
mod goal_view;
mod jump_pads;
mod pickups;
mod pool;
mod props;
#[cfg(test)]
mod tests;
mod timing;
mod weapon_sprites;

pub use callbacks::watch;

use crate::world::render::colour::{self, FLAME};
use crate::world::render::{Canvas, Light, Projection, Viewport};
use crate::world::scenery::Scenery;
use crate::world::weapon_visuals;
use camera::Camera;
use character_view::{CharacterView, LastSeen, knight::Skin};
use cinderkeep_engine::{PlayerId, Ref, Scene, Vec2};
use cinderkeep_sim::{FirebombTracker, Hit, Map, Pickup, PlayerCharacter, Shot, Survival};
use effects::Effects;
use goal_view::GoalView;
use pickups::PickupView;
use pool::FixedPool;
use props::PropsView;
use std::collections::BTreeMap;
use timing::AnimationClock;

pub struct WorldView {
    pub screen_shake: bool,
    scenery: Scenery,
    /// Attached once the world has loaded.
    camera: Option<Camera>,
    clock: AnimationClock,
    characters: BTreeMap<Ref<PlayerCharacter>, CharacterView>,
    pickups: BTreeMap<Ref<Pickup>, PickupView>,
    props: PropsView,
    goals: Vec<GoalView>,
    firebombs: FirebombTracker,
    effects: Effects,
    /// The characters that this frame's callbacks saw spawn, not just come into view.
    spawned: Vec<Ref<PlayerCharacter>>,
    /// This frame's shots. They are queued because tracing them needs the map, which callbacks lack.
    shots: Vec<Shot>,
    /// Supplies what a `Kill` lacks: its victim's last pose, and (in `last_hit`) the direction of the blow.
    recently_removed: FixedPool<LastSeen, 32>,
    last_hit: Option<Hit>,
}

impl WorldView {
    pub fn new(map: &Map) -> Self {
        Self::with_scenery(Scenery::new(map), map)
    }

    fn with_scenery(scenery: Scenery, map: &Map) -> Self {
        Self {
            screen_shake: true,
            scenery,
            camera: None,
            clock: AnimationClock::default(),
            characters: BTreeMap::new(),
            pickups: BTreeMap::new(),
            props: PropsView::default(),
            goals: GoalView::all_of(map),
            firebombs: FirebombTracker::default(),
            effects: Effects::new(),
            spawned: Vec::new(),
            shots: Vec::new(),
            recently_removed: FixedPool::default(),
            last_hit: None,
        }
    }

    pub fn projection(&self, window: Vec2) -> Projection {
        self.camera.as_ref().map_or(Projection::new(window, Vec2::ZERO), |camera| camera.projection(window))
    }

    /// Moves all but the camera on by `dt` seconds, after the frame's callbacks.
    pub fn animate(&mut self, scene: &Scene, map: &Map, dt: f32) {
        self.clock.advance(dt);
        self.scenery.lava_level = Survival::of(scene.world()).and_then(|it| it.lava_level);
        self.recently_removed.age(dt);
        self.fire_shots(scene, map);
        self.animate_characters(scene);
        for (id, stand) in &mut self.pickups {
            if let Some(pickup) = scene.world().get(*id) {
                stand.animate(pickup, scene, &mut self.effects, self.clock);
            }
        }
        self.props.animate(scene, map, &mut self.effects, self.clock);
        self.goals
            .iter_mut()
            .for_each(|goal_view| goal_view.animate(scene.world(), &mut self.effects, self.clock));
        self.firebombs.advance(scene, dt);
        for (_, tracked) in self.firebombs.iter() {
            for ago_s in self.clock.intervals(0.01) {
                self.effects.bomb_trail(tracked.position() - tracked.velocity() * ago_s);
            }
        }
        self.effects.animate(map, dt);
    }

    fn fire_shots(&mut self, scene: &Scene, map: &Map) {
        while let Some(shot) = self.shots.pop() {
            let shooter = scene.world().owned_by::<PlayerCharacter>(shot.shooter);
            self.effects.shot(&shot, shooter.map_or(shot.origin, |(_, it)| it.position), map, scene.world());
            if let Some(character_view) = self.character_view_of(shot.shooter, scene) {
                character_view.weapon.fire(shot.weapon);
            }
            if let Some(camera) = self.camera.as_mut().filter(|_| scene.local_player() == Some(shot.shooter))
            {
                camera.kick(
                    (shot.origin - shot.end).normalize_or_zero() * weapon_visuals::of(shot.weapon).kick_tiles,
                );
            }
        }
    }

    fn animate_characters(&mut self, scene: &Scene) {
        for (id, character) in scene.world().iter::<PlayerCharacter>() {
            let Some(character_view) = self.characters.get_mut(&id) else { continue };
            if self.spawned.contains(&id) {
                character_view.appear();
                self.effects.spawn_flash(character.position, Skin::of(character.owner, scene.world()).colour);
            }
            character_view.animate(character, &mut self.effects, self.clock);
            character_view.chain.animate(character, scene.world(), self.clock.dt);
        }
        self.spawned.clear();
    }

    fn character_view_of(&mut self, player: PlayerId, scene: &Scene) -> Option<&mut CharacterView> {
        self.characters.get_mut(&scene.world().owned_by::<PlayerCharacter>(player)?.0)
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        map: &Map,
        viewport: Viewport,
        cursor: Option<Vec2>,
    ) {
        let seconds = self.clock.seconds();
        let bombs = || self.firebombs.iter().map(|(_, tracked)| tracked.position());
        canvas.frame(viewport, self.projection(viewport.size), |canvas| {
            self.effects.add_lights(canvas);
            for position in bombs() {
                canvas.add_light(Light { position, reach_tiles: 4.0, colour: FLAME.truncate() * 1.3 });
            }
            self.goals.iter().for_each(|goal_view| goal_view.add_light(canvas));
            flags::add_lights(canvas, scene.world());
            self.scenery.draw(canvas, map, seconds);
            self.goals.iter().for_each(|goal_view| goal_view.draw(canvas, seconds));
            jump_pads::draw(canvas, map, seconds);
            self.effects.draw_behind_characters(canvas);
            for (id, stand) in &self.pickups {
                if let Some(pickup) = scene.world().get(*id) {
                    stand.draw(canvas, pickup, seconds);
                }
            }
            self.props.draw_loose(canvas, scene.world(), seconds);
            flags::draw(canvas, scene.world(), seconds);
            self.draw_characters(canvas, scene, cursor);
            props::draw_held(canvas, scene.world(), seconds);
            self.effects.draw_over_characters(canvas);
            for position in bombs() {
                canvas.glow(position, 0.9, colour::light(FLAME, 0.5));
                canvas.sprite(art::BOMB.looped(seconds * 4.0), position);
            }
            self.scenery.draw_foreground(canvas, map, seconds);
        });
    }

    fn draw_characters(&self, canvas: &mut Canvas, scene: &Scene, cursor: Option<Vec2>) {
        for (id, character) in scene.world().iter::<PlayerCharacter>() {
            self.characters.get(&id).into_iter().for_each(|it| it.chain.draw(canvas, character));
        }
        // The local character is drawn last, so that nobody hides it.
        for own in [false, true] {
            for (id, character) in scene.world().iter::<PlayerCharacter>() {
                let wanted = (scene.local_player() == Some(character.owner)) == own;
                let Some(character_view) = self.characters.get(&id).filter(|_| wanted) else { continue };
                // The simulated aim is up to a tick old; the cursor is not.
                let aim = match cursor.filter(|_| own) {
                    Some(cursor) => {
                        (canvas.projection().to_world(cursor) - character.muzzle()).normalize_or(Vec2::X)
                    }
                    None => character.aim.direction(),
                };
                let now = if own { scene.predicted_tick() } else { scene.tick() };
                let shield_s = character.protected_until.since(now) as f32 * scene.rate().dt();
                if now < character.fury_until {
                    let pulse = 0.6 + 0.15 * (self.clock.seconds() * 12.0).sin();
                    canvas.glow(character.position, 2.0, colour::light(pickups::FURY, pulse));
                }
                character_view.draw(
                    canvas,
                    character,
                    Skin::of(character.owner, scene.world()),
                    aim,
                    shield_s,
                );
            }
        }
    }
}

//! What the player sees of a match. It listens to the world, and cannot write to it.

mod art;
mod callbacks;
mod camera;
mod effects;
mod figure;
mod framing;
mod gates;
mod pickups;
mod pool;
mod props;
#[cfg(test)]
mod tests;
mod timing;
mod weapon_sprites;

pub use callbacks::watch;

use crate::armoury;
use crate::paint::colour::{self, FLAME};
use crate::paint::{Canvas, Light, Pane, Projection};
use crate::scenery::Scenery;
use camera::Camera;
use cinderkeep_engine::{PlayerId, Ref, Scene, Vec2};
use cinderkeep_sim::{Flights, Hit, Map, Pickup, PlayerCharacter, Shot};
use effects::Effects;
use figure::{Fallen, Figure, knight::Livery};
use gates::Gate;
use pickups::Stand;
use pool::Pool;
use props::Props;
use std::collections::BTreeMap;
use timing::Clock;

pub struct View {
    pub screen_shake: bool,
    scenery: Scenery,
    /// Attached once the world has loaded.
    camera: Option<Camera>,
    clock: Clock,
    figures: BTreeMap<Ref<PlayerCharacter>, Figure>,
    stands: BTreeMap<Ref<Pickup>, Stand>,
    props: Props,
    gates: Vec<Gate>,
    flights: Flights,
    effects: Effects,
    /// The characters that this frame's callbacks saw spawn, not just come into view.
    spawned: Vec<Ref<PlayerCharacter>>,
    /// The shots that they saw, which take the map to trace.
    shots: Vec<Shot>,
    /// What a `Kill` does not say: how its victim stood, and where the blow came from.
    departed: Pool<Fallen, 32>,
    last_hit: Option<Hit>,
}

impl View {
    pub fn new(map: &Map) -> Self {
        Self::in_front_of(Scenery::new(map), map)
    }

    fn in_front_of(scenery: Scenery, map: &Map) -> Self {
        Self {
            screen_shake: true,
            scenery,
            camera: None,
            clock: Clock::default(),
            figures: BTreeMap::new(),
            stands: BTreeMap::new(),
            props: Props::default(),
            gates: Gate::all_of(map),
            flights: Flights::default(),
            effects: Effects::new(),
            spawned: Vec::new(),
            shots: Vec::new(),
            departed: Pool::default(),
            last_hit: None,
        }
    }

    pub fn projection(&self, window: Vec2) -> Projection {
        self.camera.as_ref().map_or(Projection::new(window, Vec2::ZERO), |camera| camera.projection(window))
    }

    /// Moves all but the camera on by `dt` seconds, after the frame's callbacks.
    pub fn animate(&mut self, scene: &Scene, map: &Map, dt: f32) {
        self.clock.advance(dt);
        self.departed.age(dt);
        self.fire_shots(scene, map);
        self.animate_figures(scene);
        for (id, stand) in &mut self.stands {
            if let Some(pickup) = scene.world().get(*id) {
                stand.animate(pickup, scene, &mut self.effects, self.clock);
            }
        }
        self.props.animate(scene, map, &mut self.effects, self.clock);
        self.gates.iter_mut().for_each(|gate| gate.animate(scene.world(), &mut self.effects, self.clock));
        self.flights.advance(scene, dt);
        for (_, flight) in self.flights.iter() {
            for ago_s in self.clock.beats(0.01) {
                self.effects.bomb_trail(flight.position() - flight.velocity() * ago_s);
            }
        }
        self.effects.animate(map, dt);
    }

    fn fire_shots(&mut self, scene: &Scene, map: &Map) {
        while let Some(shot) = self.shots.pop() {
            let shooter = scene.world().owned_by::<PlayerCharacter>(shot.shooter);
            self.effects.shot(&shot, shooter.map_or(shot.origin, |(_, it)| it.position), map, scene.world());
            if let Some(figure) = self.figure_of(shot.shooter, scene) {
                figure.hand.fire(shot.weapon);
            }
            if let Some(camera) = self.camera.as_mut().filter(|_| scene.local_player() == Some(shot.shooter))
            {
                camera.kick(
                    (shot.origin - shot.end).normalize_or_zero() * armoury::look(shot.weapon).kick_tiles,
                );
            }
        }
    }

    fn animate_figures(&mut self, scene: &Scene) {
        for (id, character) in scene.world().iter::<PlayerCharacter>() {
            let Some(figure) = self.figures.get_mut(&id) else { continue };
            if self.spawned.contains(&id) {
                figure.appear();
                self.effects.arrival(character.position, Livery::of(character.owner, scene.world()).colour);
            }
            figure.animate(character, &mut self.effects, self.clock);
        }
        self.spawned.clear();
    }

    fn figure_of(&mut self, player: PlayerId, scene: &Scene) -> Option<&mut Figure> {
        self.figures.get_mut(&scene.world().owned_by::<PlayerCharacter>(player)?.0)
    }

    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene, map: &Map, pane: Pane, cursor: Option<Vec2>) {
        let seconds = self.clock.seconds();
        let bombs = || self.flights.iter().map(|(_, flight)| flight.position());
        canvas.frame(pane, self.projection(pane.size), |canvas| {
            self.effects.add_lights(canvas);
            for position in bombs() {
                canvas.add_light(Light { position, reach_tiles: 4.0, colour: FLAME.truncate() * 1.3 });
            }
            self.gates.iter().for_each(|gate| gate.add_light(canvas));
            self.scenery.draw(canvas, map, seconds);
            self.gates.iter().for_each(|gate| gate.draw(canvas, seconds));
            self.effects.draw_behind_figures(canvas);
            for (id, stand) in &self.stands {
                if let Some(pickup) = scene.world().get(*id) {
                    stand.draw(canvas, pickup, seconds);
                }
            }
            self.props.draw_loose(canvas, scene.world(), seconds);
            self.draw_figures(canvas, scene, cursor);
            props::draw_held(canvas, scene.world(), seconds);
            self.effects.draw_over_figures(canvas);
            for position in bombs() {
                canvas.glow(position, 0.9, colour::light(FLAME, 0.5));
                canvas.sprite(art::BOMB.looped(seconds * 4.0), position);
            }
            self.scenery.draw_foreground(canvas, map, seconds);
        });
    }

    fn draw_figures(&self, canvas: &mut Canvas, scene: &Scene, cursor: Option<Vec2>) {
        // The own character comes last, so that nobody hides it.
        for own in [false, true] {
            for (id, character) in scene.world().iter::<PlayerCharacter>() {
                let wanted = (scene.local_player() == Some(character.owner)) == own;
                let Some(figure) = self.figures.get(&id).filter(|_| wanted) else { continue };
                // The simulated aim is up to a tick old; the cursor is not.
                let aim = match cursor.filter(|_| own) {
                    Some(cursor) => {
                        (canvas.projection().to_world(cursor) - character.muzzle()).normalize_or(Vec2::X)
                    }
                    None => character.aim.direction(),
                };
                let now = if own { scene.predicted_tick() } else { scene.tick() };
                let shield_s = character.protected_until.since(now) as f32 * scene.rate().dt();
                figure.draw(canvas, character, Livery::of(character.owner, scene.world()), aim, shield_s);
            }
        }
    }
}

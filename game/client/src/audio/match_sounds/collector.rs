//! Gathers one frame's sounds, and places them around the listener.

use super::movement::MovementSounds;
use crate::audio::cue::Cue;
use crate::world::prop_tracker::{PropAction, PropEvent, PropTracker};
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{PlayerId, Ref, Scene, Vec2};
use cinderkeep_sim::{Map, MatchState, Phase, PlayerCharacter, PropKind, Shot};
use std::collections::BTreeMap;

/// Copies of a sound in one frame are merged within this distance, because together they would sound hollow.
const SAME_PLACE_TILES: f32 = 1.0;
const START_COUNTDOWN_S: u32 = 3;
const END_COUNTDOWN_S: u32 = 5;
/// The softest knock's share of the hardest one's volume.
const SOFTEST_KNOCK: f32 = 0.35;

#[derive(Default)]
pub struct SoundCollector {
    /// This frame's shots, which are traced to find ricochets.
    pub shots: Vec<Shot>,
    /// The characters that spawned in this frame.
    pub spawned: Vec<Ref<PlayerCharacter>>,
    pub movements: BTreeMap<Ref<PlayerCharacter>, MovementSounds>,
    props: PropTracker,
    /// This frame's sounds, each with its world position (`None` if centred) and its volume.
    sounds: Vec<(Sound, Option<Vec2>, f32)>,
    /// Where the player's character is or last was, or a spectator's camera.
    pub listener: Option<Vec2>,
    seconds_left: Option<u32>,
}

impl SoundCollector {
    pub fn play_centred(&mut self, sound: Sound) {
        self.sounds.push((sound, None, 1.0));
    }

    pub fn play_at(&mut self, sound: Sound, place: Vec2) {
        self.sounds.push((sound, Some(place), 1.0));
    }

    /// The local player's sounds are centred, because their character is predicted ahead of the server's position.
    pub fn play_from(&mut self, player: PlayerId, sound: Sound, place: Vec2, scene: &Scene) {
        self.sounds.push((sound, Some(place).filter(|_| scene.local_player() != Some(player)), 1.0));
    }

    pub fn finish_frame(&mut self, scene: &Scene, map: &Map, dt: f32) -> Vec<Cue> {
        self.hear_characters(scene, dt);
        self.hear_clock(scene);
        self.hear_props(scene, map, dt);
        for shot in std::mem::take(&mut self.shots) {
            if let Some(tracer) = shot.tracers(map, scene.world()).find(|tracer| tracer.met_wall) {
                self.play_at(Sound::Ricochet, tracer.end);
            }
        }
        let listener = self.listener.unwrap_or(Vec2::new(map.width() as f32, map.height() as f32) / 2.0);
        let mut cues: Vec<Cue> = Vec::new();
        for (sound, place, volume) in self.sounds.drain(..) {
            let offset = place.map_or(Vec2::ZERO, |place| place - listener);
            if !cues.iter().any(|cue| cue.sound == sound && cue.offset.distance(offset) < SAME_PLACE_TILES) {
                cues.push(Cue { sound, offset, volume });
            }
        }
        cues
    }

    fn hear_characters(&mut self, scene: &Scene, dt: f32) {
        for (id, character) in scene.world().iter::<PlayerCharacter>() {
            if scene.local_player() == Some(character.owner) {
                self.listener = Some(character.position);
            }
            let movement = self.movements.get_mut(&id).and_then(|movement| movement.update(character, dt));
            if let Some(sound) = self.spawned.contains(&id).then_some(Sound::Spawn).or(movement) {
                self.play_from(character.owner, sound, character.position, scene);
            }
        }
        self.spawned.clear();
    }

    fn hear_props(&mut self, scene: &Scene, map: &Map, dt: f32) {
        for PropEvent { action, kind, position } in self.props.update(scene.world(), map, dt) {
            match action {
                PropAction::Grabbed(player) => self.play_from(player, Sound::Grab, position, scene),
                PropAction::Released(player) => self.play_from(player, Sound::Throw, position, scene),
                PropAction::Knocked { force, .. } => {
                    let sound = if kind == PropKind::Orb { Sound::OrbKnock } else { Sound::CrateKnock };
                    self.sounds.push((sound, Some(position), SOFTEST_KNOCK + (1.0 - SOFTEST_KNOCK) * force));
                }
                PropAction::Returned { .. } => {}
            }
        }
    }

    fn hear_clock(&mut self, scene: &Scene) {
        let Some(match_state) = MatchState::of(scene.world()) else { return };
        let counted = match match_state.phase {
            Phase::WarmUp => START_COUNTDOWN_S,
            Phase::Playing => END_COUNTDOWN_S,
            Phase::Result => 0,
        };
        let left = match_state.ends_at.map(|end| end.since(scene.tick()).div_ceil(scene.rate().hz()));
        if let (Some(before), Some(left)) = (std::mem::replace(&mut self.seconds_left, left), left)
            && left < before
            && (1..=counted).contains(&left)
        {
            self.play_centred(Sound::Countdown);
        }
    }
}

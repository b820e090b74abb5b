//! Gathers one frame's sounds, and places them around the listener.

use super::{gait::Gait, props::hear_props};
use crate::{audio::cue::Cue, prop_tracks::PropTracks};
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{PlayerId, Ref, Scene, Vec2};
use cinderkeep_sim::{Map, Phase, PlayerCharacter, Round, Shot};
use std::collections::BTreeMap;

/// One sound twice in a frame and this close together would only sound hollow.
const SAME_PLACE_TILES: f32 = 1.0;
const START_COUNTDOWN_S: u32 = 3;
const END_COUNTDOWN_S: u32 = 5;

#[derive(Default)]
pub struct Hearing {
    /// This frame's, to be traced to the walls.
    pub shots: Vec<Shot>,
    /// This frame's.
    pub spawned: Vec<Ref<PlayerCharacter>>,
    pub gaits: BTreeMap<Ref<PlayerCharacter>, Gait>,
    pub props: PropTracks,
    /// This frame's, each with its place in the world unless it is centred, and its volume.
    sounds: Vec<(Sound, Option<Vec2>, f32)>,
    /// Where the player's character is or last was, or a watcher's camera.
    pub listener: Option<Vec2>,
    seconds_left: Option<u32>,
}

impl Hearing {
    pub fn centred(&mut self, sound: Sound) {
        self.sounds.push((sound, None, 1.0));
    }

    pub fn at(&mut self, sound: Sound, place: Vec2) {
        self.softly_at(sound, place, 1.0);
    }

    pub fn softly_at(&mut self, sound: Sound, place: Vec2, volume: f32) {
        self.sounds.push((sound, Some(place), volume));
    }

    /// The player's own sounds are centred, however far they have run since the server made them.
    pub fn by(&mut self, player: PlayerId, sound: Sound, place: Vec2, scene: &Scene) {
        self.sounds.push((sound, Some(place).filter(|_| scene.local_player() != Some(player)), 1.0));
    }

    pub fn finish_frame(&mut self, scene: &Scene, map: &Map, dt: f32) -> Vec<Cue> {
        self.hear_characters(scene, dt);
        self.hear_clock(scene);
        hear_props(self, scene, map, dt);
        for shot in std::mem::take(&mut self.shots) {
            if let Some(tracer) = shot.tracers(map, scene.world()).find(|tracer| tracer.met_wall) {
                self.at(Sound::Ricochet, tracer.end);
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
            let movement = self.gaits.get_mut(&id).and_then(|gait| gait.follow(character, dt));
            if let Some(sound) = self.spawned.contains(&id).then_some(Sound::Spawn).or(movement) {
                self.by(character.owner, sound, character.position, scene);
            }
        }
        self.spawned.clear();
    }

    fn hear_clock(&mut self, scene: &Scene) {
        let Some(round) = Round::of(scene.world()) else { return };
        let counted = match round.phase {
            Phase::WarmUp => START_COUNTDOWN_S,
            Phase::Playing => END_COUNTDOWN_S,
            Phase::Result => 0,
        };
        let left = round.ends_at.map(|end| end.since(scene.tick()).div_ceil(scene.rate().hz()));
        if let (Some(before), Some(left)) = (std::mem::replace(&mut self.seconds_left, left), left)
            && left < before
            && (1..=counted).contains(&left)
        {
            self.centred(Sound::Countdown);
        }
    }
}

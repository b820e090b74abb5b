//! Two players in a seeded sandbox, and what each of them hears.

use crate::audio::{MatchSounds, cue::Cue};
use crate::common::test_matches::edit_character;
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{JoinRequest, Sandbox, Vec2};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input, Map, MatchRules, Pickup, PlayerCharacter, Tile};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(16);
const LINK: &str = "rtt=100,jitter=10,loss=3";

pub struct Duel {
    pub sandbox: Sandbox<Cinderkeep>,
    pub match_sounds: Vec<MatchSounds>,
}

/// The first player's cues, then the second's.
pub type Heard = [Vec<Cue>; 2];

impl Duel {
    /// Starts with only the first player, who has yet to connect.
    pub fn open(map: &str, rules: MatchRules) -> Self {
        let server = MatchSettings { map: map.into(), rules, ..MatchSettings::default() }.start().unwrap();
        let mut duel = Self { sandbox: Sandbox::new(server, 1), match_sounds: Vec::new() };
        duel.join();
        duel
    }

    /// Starts with both players in the match, and their spawn protection over.
    pub fn on(map: &str, rules: MatchRules) -> Self {
        let mut duel = Self::open(map, rules);
        duel.join();
        duel.wait(3.0);
        duel
    }

    pub fn join(&mut self) {
        self.sandbox.join(JoinRequest::new("Player"), LINK.parse().unwrap());
        self.match_sounds.push(MatchSounds::new());
    }

    pub fn map(&self) -> &Map {
        self.sandbox.server().game().map()
    }

    /// Stands the players 3 tiles apart on bare floor, the first on the left. Returns the second's place.
    pub fn face_off(&mut self) -> Vec2 {
        let floor = self.find(|x, y| {
            let is = |x, y, tile| self.map().tile(x, y) == tile;
            (x..x + 6).all(|x| is(x, y + 1, Tile::Solid) && (y - 6..=y).all(|y| is(x, y, Tile::Empty)))
        });
        self.sandbox.server_mut().edit(|context| {
            let pickups: Vec<_> = context.world().iter::<Pickup>().map(|(id, _)| id).collect();
            pickups.into_iter().for_each(|id| context.despawn(id));
        });
        let places = [1.0, 4.0].map(|x| floor + Vec2::new(x, 0.5 - PlayerCharacter::HALF_SIZE.y));
        (0..2).for_each(|player| self.edit(player, |character| character.position = places[player]));
        self.wait(1.0);
        places[1]
    }

    /// The middle of the first tile that `suits`.
    pub fn find(&self, suits: impl Fn(i32, i32) -> bool) -> Vec2 {
        let mut tiles = (0..self.map().height()).flat_map(|y| (0..self.map().width()).map(move |x| (x, y)));
        let (x, y) = tiles.find(|&(x, y)| suits(x, y)).expect("the map has such a place");
        Vec2::new(x as f32, y as f32) + 0.5
    }

    pub fn edit(&mut self, player: usize, change: impl FnOnce(&mut PlayerCharacter)) {
        let player = self.sandbox.client(player).player().unwrap();
        edit_character(&mut self.sandbox, player, change);
    }

    pub fn wait(&mut self, seconds: f32) -> Heard {
        self.play(seconds, |_, _| {})
    }

    /// `control` changes the first player's last input, given the seconds so far.
    pub fn play(&mut self, seconds: f32, control: impl Fn(&mut Input, f32)) -> Heard {
        let (mut heard, mut inputs, dt) = (Heard::default(), [Input::default(); 2], FRAME.as_secs_f32());
        for frame in 0..(seconds / dt) as u32 {
            control(&mut inputs[0], frame as f32 * dt);
            self.sandbox.advance(FRAME);
            for (player, sounds) in self.match_sounds.iter_mut().enumerate() {
                self.sandbox.frame(player, &inputs[player]);
                let client = self.sandbox.client(player);
                if let Some((scene, game)) = client.scene().zip(client.game()) {
                    sounds.listen(scene, game.map(), dt);
                    heard[player].extend(sounds.cues.iter().flatten());
                }
            }
        }
        heard
    }

    /// The first player fires once.
    pub fn shoot(&mut self, aim: Vec2) -> Heard {
        self.play(1.5, |input, seconds| (input.aim, input.fire) = (aim, input.fire.then(seconds < 0.05)))
    }
}

pub fn sounds(cues: &[Cue]) -> Vec<Sound> {
    cues.iter().map(|cue| cue.sound).collect()
}

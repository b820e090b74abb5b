//! Draws a character's hook and its chain.

use crate::world::render::colour::WHITE;
use crate::world::render::{ART_PIXEL, Canvas};
use crate::world::view::art::{CLAWS, LINKS};
use cinderkeep_engine::{Vec2, World};
use cinderkeep_sim::{Hook, PlayerCharacter, tuning::hook::BREAK_TILES};

const LINK_TILES: f32 = 4.0 * ART_PIXEL;
/// The rules stow a hook at once, and it is drawn coming back for this long.
const RETURN_S: f32 = 0.1;
/// A swing begins in flight, so a chain can be longer than the range. One from a damaged replay is cut off here.
const LONGEST_TILES: f32 = 2.0 * BREAK_TILES;

#[derive(Default)]
pub struct Chain {
    /// Where the hook is, or was when it was stowed.
    tip: Vec2,
    /// How much of the way there is drawn, from 0 to 1.
    extent: f32,
}

impl Chain {
    pub fn animate(&mut self, character: &PlayerCharacter, world: &World, dt: f32) {
        match character.hook.tip(world) {
            Some(tip) => (self.tip, self.extent) = (tip, 1.0),
            None => self.extent = (self.extent - dt / RETURN_S).max(0.0),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, character: &PlayerCharacter) {
        let (way, length) = (self.tip - character.muzzle()).normalize_and_length();
        let length = length.min(LONGEST_TILES) * self.extent;
        if length < LINK_TILES || !canvas.projection().shows(character.position, length + 1.0) {
            return;
        }
        let tip = character.muzzle() + way * length;
        let tint = canvas.light_at(tip).lerp(WHITE, 0.7);
        // Counted from the tip, so that the links stay in place as the chain is reeled in.
        for link in 2..(length / LINK_TILES) as usize {
            canvas.sprite(LINKS[link % 2].turn(way).tint(tint), tip - way * link as f32 * LINK_TILES);
        }
        let is_closed = !matches!(character.hook, Hook::Flying { .. });
        canvas.sprite(CLAWS[usize::from(is_closed)].turn(way).tint(tint), tip);
    }
}

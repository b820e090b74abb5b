//! Draws flags: on their stands, on the ground, and on their carriers' backs.

use super::art;
use crate::world::render::{Canvas, Light, colour};
use cinderkeep_engine::{Vec2, World};
use cinderkeep_sim::{Flag, FlagState, PlayerCharacter};

/// From a carrier's centre to the flag's, when the carrier faces right.
const CARRIED_OFFSET: Vec2 = Vec2::new(-0.4, -0.7);

/// Where `flag` is drawn, and whether it flies to the left. The local player is predicted, and so ahead of the flag.
fn pose(flag: &Flag, world: &World) -> (Vec2, bool) {
    let FlagState::Carried { character, position, .. } = flag.state else { return (flag.position(), false) };
    world.get(character).map_or((position, false), |carrier| {
        let facing = carrier.aim.direction().x.signum();
        (carrier.position + CARRIED_OFFSET * Vec2::new(facing, 1.0), facing > 0.0)
    })
}

pub fn add_lights(canvas: &mut Canvas, world: &World) {
    for flag in Flag::all(world) {
        let colour = colour::of_team(flag.team).truncate();
        canvas.add_light(Light { position: pose(flag, world).0, reach_tiles: 6.0, colour });
    }
}

pub fn draw(canvas: &mut Canvas, world: &World, seconds: f32) {
    for flag in Flag::all(world) {
        let (dye, floor) = (colour::of_team(flag.team), flag.stand + Vec2::Y * PlayerCharacter::HALF_SIZE.y);
        canvas.glow(floor, 1.2, colour::light(dye, 0.35));
        canvas.sprite(art::STAND, floor);
        let (position, is_flipped) = pose(flag, world);
        let at = canvas.projection().on_pixel(position);
        canvas.glow(at - Vec2::Y * 0.5, 1.8, colour::light(dye, 0.3));
        canvas.sprite(art::FLAG_CLOTH.looped(seconds * 1.4).flip_x(is_flipped).tint(dye), at);
        canvas.sprite(art::FLAG_POLE.flip_x(is_flipped), at);
    }
}

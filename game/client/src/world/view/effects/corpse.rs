use super::debris::Debris;
use crate::world::render::Canvas;
use crate::world::render::colour::{self, WHITE};
use crate::world::view::character_view::knight::{self, Skin};
use crate::world::view::timing::Timer;
use crate::world::view::weapon_sprites;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::{Map, PlayerCharacter, WeaponKind};
use std::f32::consts::FRAC_PI_2;

const MELT_S: f32 = 0.6;
const SLUMP_S: f32 = 0.5;
const FLASH_S: f32 = 0.12;
const ROLL_RADIANS_PER_TILE: f32 = 2.4;

#[derive(Clone, Copy)]
pub enum PartKind {
    Armour,
    Helm,
    Weapon(WeaponKind),
}

impl PartKind {
    pub fn lifetime_s(self) -> f32 {
        match self {
            Self::Armour | Self::Helm => 4.0,
            // It cannot be picked up, so it must not lie there as if it could.
            Self::Weapon(_) => 1.5,
        }
    }
}

#[derive(Clone, Copy)]
pub struct CorpsePart {
    pub part: PartKind,
    pub body: Debris,
    pub skin: Skin,
    pub faces_left: bool,
    /// Under 1, so that nobody takes it for a fighter.
    pub brightness: f32,
    pub radians: f32,
    /// How far it has melted in lava, from 0 to 1.
    pub melted: f32,
}

impl CorpsePart {
    /// Returns whether the part still exists.
    pub fn advance(&mut self, map: &Map, dt: f32) -> bool {
        let (half_size, bounce) = match self.part {
            PartKind::Armour => (PlayerCharacter::HALF_SIZE * 0.99, 0.1),
            PartKind::Helm => (Vec2::splat(0.34), 0.5),
            PartKind::Weapon(_) => (vec2(0.4, 0.16), 0.35),
        };
        let was = self.body.position;
        self.body.fall(map, half_size, bounce, dt);
        self.radians += (self.body.position.x - was.x) * ROLL_RADIANS_PER_TILE;
        if self.body.is_in_lava(map) {
            self.melted += dt / MELT_S;
        }
        self.melted < 1.0
    }

    pub fn draw(&self, canvas: &mut Canvas, life: Timer) {
        let at = self.body.position;
        let shade = colour::darkened(canvas.light_at(at), self.brightness);
        let flash = (1.0 - life.age_s() / FLASH_S).max(0.0);
        let tint = shade.lerp(WHITE, flash) * life.fade_over(0.7) * (1.0 - self.melted);
        // At rest it lies on a flat side, which also lines its pixels up with the floor's.
        let turn = |step: f32| match self.body.settled {
            Some(_) => Vec2::from_angle((self.radians / step).round() * step).round(),
            None => Vec2::from_angle(self.radians),
        };
        let (column, direction) = match self.part {
            PartKind::Armour => (knight::SLUMP.once(life.age_s() / SLUMP_S), Vec2::X),
            PartKind::Helm => (knight::LOOSE_HELM, turn(FRAC_PI_2)),
            PartKind::Weapon(kind) => {
                let sprite = weapon_sprites::loose(kind).flip_x(self.faces_left).turn(turn(2.0 * FRAC_PI_2));
                return canvas.sprite(sprite.tint(tint), at);
            }
        };
        for layer in self.skin.layers(column, tint, flash) {
            canvas.sprite(layer.flip_x(self.faces_left).turn(direction), at);
        }
    }
}

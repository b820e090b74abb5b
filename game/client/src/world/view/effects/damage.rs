use super::corpse::{CorpsePart, PartKind};
use super::{BLOOD, Debris, Effects, Kind, SMOKE, Spec};
use crate::world::render::colour::{FLAME, WHITE};
use crate::world::view::art;
use crate::world::view::character_view::{LastSeen, knight::Skin};
use crate::world::view::timing::Timer;
use crate::world::weapon_visuals;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::{Cause, PlayerCharacter};
use std::f32::consts::PI;

const STAIN_S: f32 = 9.0;

impl Effects {
    pub fn damage_flash(&mut self) {
        self.damage_flash = Timer::lasting(0.4);
    }

    pub fn blood(&mut self, wound: Vec2, along: Vec2, damage: u8) {
        self.add(Spec(Kind::Burst(art::SPLASH, along), WHITE, 0.22), wound, Vec2::ZERO);
        self.bleed(3 + u32::from(damage) / 6, wound + along * 0.1, along * 11.0 - Vec2::Y * 4.0, 0.6);
    }

    fn bleed(&mut self, drops: u32, at: Vec2, velocity: Vec2, spread: f32) {
        for pixels in [1.0, 2.0] {
            self.spray(drops / 2, Spec(Kind::Drop { pixels }, BLOOD, STAIN_S), at, velocity, spread);
        }
    }

    /// A tongue of flame on a knight that stands at `at`.
    pub fn burn(&mut self, at: Vec2) {
        let from = self.within(at, PlayerCharacter::HALF_SIZE);
        self.spray(1, Spec(Kind::Flame, WHITE, 0.45), from, Vec2::NEG_Y * 6.0, 0.3);
        if self.random.chance(0.3) {
            self.spray(1, Spec(Kind::Wisp(art::PUFF), SMOKE * 0.8, 0.8), from, Vec2::NEG_Y * 9.0, 0.3);
        }
    }

    /// `blow` is the direction of the killing hit.
    pub fn death(&mut self, last_seen: LastSeen, skin: Skin, cause: Cause, blow: Vec2) {
        let at = last_seen.position;
        let is_charred = matches!(cause, Cause::Lava | Cause::Keg)
            || matches!(cause, Cause::Weapon(kind) if weapon_visuals::of(kind).burns_corpse);
        if is_charred {
            (0..14).for_each(|_| self.burn(at));
        }
        if cause != Cause::Lava {
            self.bleed(28, at, blow * 5.0 - Vec2::Y * 12.0, 1.7);
        }
        // A flame rises from the corpse.
        self.add_light(at, 5.0, FLAME * 1.5, 0.4);
        self.burst(at, art::RING, skin.colour, 0.25);
        self.spray(12, Spec(Kind::Mote, FLAME, 1.2), at, Vec2::NEG_Y * 8.0, PI);
        self.add(Spec(Kind::Flame, WHITE, 1.1), at, Vec2::NEG_Y * 6.0);

        let carried = last_seen.velocity.clamp_length_max(20.0) * 0.4 + blow * 4.0;
        let parts = [
            (PartKind::Armour, 0.0, vec2(0.0, -3.0)),
            (PartKind::Weapon(last_seen.weapon), 0.0, self.within(vec2(0.0, -8.0), vec2(4.0, 2.0))),
            (PartKind::Helm, 0.35, self.within(vec2(1.5 * blow.x, -12.0), vec2(2.5, 2.0))),
        ];
        for (part, height, thrown) in parts {
            let body = Debris::new(at - Vec2::Y * height, carried + thrown);
            let (brightness, faces_left) = (if is_charred { 0.55 } else { 0.8 }, last_seen.faces_left);
            self.corpses.add(
                CorpsePart { part, body, skin, faces_left, brightness, radians: 0.0, melted: 0.0 },
                part.lifetime_s(),
            );
        }
    }
}

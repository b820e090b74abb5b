//! Draws pickups on their stands, and the respawn timers of those that were taken.

use super::effects::Effects;
use super::timing::{AnimationClock, Timer};
use super::{art, weapon_sprites};
use crate::world::render::colour::{self, INK, WHITE, rgb};
use crate::world::render::{ART_PIXEL, Canvas, Colour};
use crate::world::weapon_visuals;
use cinderkeep_engine::{Scene, Vec2};
use cinderkeep_sim::tuning::pickup::HEIGHT_TILES;
use cinderkeep_sim::{DrawingTuning, Pickup, PickupKind};
use std::f32::consts::TAU;

/// How long a `Collected` alone hides a pickup. It may be predicted, and prove wrong.
const CLAIM_S: f32 = 1.0;
pub const FURY: Colour = rgb(0xff3020);
const BOB_S: f32 = 1.8;
const TIMER_PIPS: u8 = 16;
const TIMER_RADIUS_TILES: f32 = 0.72;
/// How far a pickup floats above its position, to clear the stand.
const LIFT_TILES: f32 = 0.25;

#[derive(Default)]
pub struct PickupView {
    claim: Timer,
    /// The respawn timer's progress, from 0 to 1. `None` while the pickup is present.
    wait: Option<f32>,
    spawn_flash: Timer,
}

impl PickupView {
    pub fn collect(&mut self, pickup: &Pickup, effects: &mut Effects) {
        self.claim = Timer::lasting(CLAIM_S);
        effects.pop(centre(pickup), glow_of(pickup.kind));
    }

    pub fn is_present(&self) -> bool {
        self.wait.is_none()
    }

    pub fn animate(&mut self, pickup: &Pickup, scene: &Scene, effects: &mut Effects, clock: AnimationClock) {
        self.claim.advance(clock.dt);
        let left_s = pickup.returns_at.map_or(0.0, |at| at.since(scene.tick()) as f32 * scene.rate().dt());
        let wait =
            (left_s > 0.0).then(|| 1.0 - left_s / DrawingTuning::of(scene.world()).return_s(pickup.kind));
        let wait = wait.or(self.claim.progress().map(|_| 0.0));
        if wait.is_none() && !self.is_present() {
            self.spawn_flash = Timer::lasting(0.3);
            effects.pop(centre(pickup), glow_of(pickup.kind));
        }
        self.wait = wait;
        self.spawn_flash.advance(clock.dt);
        if self.is_present() {
            clock.intervals(0.3).for_each(|_| effects.shimmer(centre(pickup), glow_of(pickup.kind)));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, pickup: &Pickup, seconds: f32) {
        if !canvas.projection().shows(pickup.position, 2.0) {
            return;
        }
        let (at, glow) = (centre(pickup), glow_of(pickup.kind));
        let stand = art::STAND.tint(canvas.light_at(at));
        canvas.sprite(stand, pickup.position + Vec2::Y * HEIGHT_TILES);
        let sprite = match pickup.kind {
            PickupKind::Health => art::FLASK.looped(seconds * 1.5),
            PickupKind::Armour => art::ARMOUR,
            PickupKind::Fury => art::FURY.looped(seconds * 3.0),
            PickupKind::Weapon(kind) => weapon_sprites::loose(kind),
        };
        if let Some(share) = self.wait {
            canvas.sprite(sprite.flash(0.6).tint(glow * 0.34), at);
            draw_timer(canvas, at, share, glow);
        } else {
            // The phase depends on the position, so that neighbours do not bob in step.
            let wave = (seconds * TAU / BOB_S + pickup.position.x).sin();
            canvas.glow(at, 1.35, colour::light(glow, 0.42 + 0.08 * wave));
            canvas.sprite(sprite.flash(self.spawn_flash.left()), at + Vec2::Y * wave * 1.6 * ART_PIXEL);
        }
    }
}

/// A ring of pips that light up clockwise from the top.
fn draw_timer(canvas: &mut Canvas, centre: Vec2, share: f32, glow: Colour) {
    for pip in 0..TIMER_PIPS {
        let turn = f32::from(pip) / f32::from(TIMER_PIPS);
        let at = centre + Vec2::from_angle(turn * TAU).rotate(Vec2::NEG_Y) * TIMER_RADIUS_TILES;
        let paint = if turn < share { glow * 0.9 } else { INK.lerp(WHITE, 0.3) * 0.6 };
        art::speck(canvas, at, Vec2::splat(2.0), paint);
    }
}

fn centre(pickup: &Pickup) -> Vec2 {
    pickup.position - Vec2::Y * LIFT_TILES
}

fn glow_of(kind: PickupKind) -> Colour {
    match kind {
        PickupKind::Health => rgb(0xff5a78),
        PickupKind::Armour => rgb(0x9cc4e8),
        PickupKind::Fury => FURY,
        PickupKind::Weapon(kind) => weapon_visuals::of(kind).colour,
    }
}

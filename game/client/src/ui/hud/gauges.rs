//! The row along the bottom: health, armour, fury and heat, and the weapons.

use super::art::icon_of;
use super::margins::MARGIN;
use super::style::{ACCENT, DANGER, DIM, HEALTHY, IRON, Span, TEXT};
use super::{HudFrame, HudPainter};
use crate::ui::font::{DOT, HEADING};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Cause, DrawingTuning, PickupKind, PlayerCharacter, Weapon, WeaponKind};
use egui::{Align2, Color32, Rect, Vec2, vec2};

pub const HEIGHT: f32 = 56.0;
pub const BARS_WIDTH: f32 = 276.0;
const SLOT: Vec2 = vec2(66.0, HEIGHT);
const SLOT_STEP: f32 = SLOT.x + DOT;
pub const SLOTS_WIDTH: f32 = SLOT_STEP * WeaponKind::ALL.len() as f32;
const PICKUP_SECONDS: f32 = 1.8;
/// How fast lost health drains from the bar, in shares of it.
const DRAIN_PER_S: f32 = 0.6;

#[derive(Default)]
pub struct Gauges {
    /// Trails the health downward, so that the bar shows the damage just taken.
    pub recent_health: f32,
    /// The last pickup, and the seconds for which it is still shown.
    pickup: Option<(PickupKind, f32)>,
}

impl Gauges {
    pub fn note_pickup(&mut self, kind: PickupKind) {
        self.pickup = Some((kind, PICKUP_SECONDS));
    }

    pub fn animate(&mut self, character: Option<&PlayerCharacter>, scene: &Scene, dt: f32) {
        let health = character.map_or(0.0, |character| health_of(character, scene).0);
        self.recent_health = (self.recent_health - DRAIN_PER_S * dt).max(health);
        self.pickup = self.pickup.map(|(kind, left)| (kind, left - dt)).filter(|(_, left)| *left > 0.0);
    }

    pub fn draw(&self, painter: &HudPainter, frame: &HudFrame, character: &PlayerCharacter, seconds: f32) {
        let row = painter.screen().shrink(MARGIN);
        self.draw_bars(painter, character, frame.scene, (seconds * 2.5).fract() < 0.5);
        let last = Align2::RIGHT_BOTTOM.align_size_within_rect(SLOT, row);
        let is_in_play = |kind| !frame.game.rules().instagib || kind == character.weapon.kind;
        let slots =
            WeaponKind::ALL.into_iter().zip(&frame.hints.weapon_keys).filter(|(kind, _)| is_in_play(*kind));
        for (place, (kind, key)) in slots.rev().enumerate() {
            draw_slot(
                painter,
                last.translate(vec2(-SLOT_STEP * place as f32, 0.0)),
                &character.weapon,
                kind,
                key,
            );
        }
        if let Some((kind, seconds_left)) = self.pickup {
            let (icon, colour) = match kind {
                PickupKind::Health => (Icon::Heart, HEALTHY),
                PickupKind::Armour => (Icon::Armour, TEXT),
                PickupKind::Fury => (Icon::Fury, DANGER),
                PickupKind::Weapon(kind) => (icon_of(Cause::Weapon(kind)), ACCENT),
            };
            let line = [Span::Icon(icon), Span::new(&kind.name().to_uppercase(), colour)];
            painter.faded(seconds_left * 3.0).label(
                row.lerp_inside(vec2(0.5, 0.8)),
                Align2::CENTER_CENTER,
                &line,
            );
        }
    }

    fn draw_bars(&self, painter: &HudPainter, character: &PlayerCharacter, scene: &Scene, blink: bool) {
        let (painter, panel) = draw_corner_panel(painter);
        let row = |y: f32, height: f32, icon, shares: &[(f32, Color32)]| {
            painter.icon(panel.left_top() + vec2(21.0, y), Align2::CENTER_CENTER, icon, Color32::WHITE);
            let bar = Align2::LEFT_CENTER.anchor_size(panel.left_top() + vec2(40.0, y), vec2(150.0, height));
            painter.bar(bar, shares);
        };
        let (health, colour) = health_of(character, scene);
        let number = if colour == DANGER && blink { DANGER } else { TEXT };
        row(18.0, 16.0, Icon::Heart, &[(self.recent_health, TEXT), (health, colour)]);
        let at = panel.right_center() - vec2(3.0 * DOT, DOT);
        painter.sized(HEADING).text(at, Align2::RIGHT_CENTER, &character.health.to_string(), number);
        let fury_s = character.fury_until.since(scene.tick()).div_ceil(scene.rate().hz());
        let boosts = [(Icon::Armour, u32::from(character.armour), TEXT), (Icon::Fury, fury_s, DANGER)];
        let boosts = boosts.into_iter().filter(|(_, amount, _)| *amount > 0);
        let spans = Vec::from_iter(boosts.flat_map(|(icon, amount, colour)| {
            [Span::Icon(icon), Span::Words(format!("{amount} "), colour)]
        }));
        if !spans.is_empty() {
            painter.label(panel.right_top() + vec2(DOT, 0.0), Align2::LEFT_TOP, &spans);
        }
        let weapon = &character.weapon;
        let (heat, colour) = heat_of(weapon);
        let icon = if weapon.overheated { Icon::Lock } else { Icon::Flame };
        row(39.0, 10.0, icon, &[(heat, if weapon.overheated && blink { TEXT } else { colour })]);
    }
}

/// Draws the empty panel at the bottom left. Returns a painter for its contents, and its area.
pub fn draw_corner_panel(painter: &HudPainter) -> (HudPainter, Rect) {
    let row = painter.screen().shrink(MARGIN);
    let panel = Align2::LEFT_BOTTOM.align_size_within_rect(vec2(BARS_WIDTH, HEIGHT), row);
    let painter = painter.over(panel);
    painter.bordered(panel, IRON);
    (painter, panel)
}

/// The fraction of health left, and its colour.
pub fn health_of(character: &PlayerCharacter, scene: &Scene) -> (f32, Color32) {
    let share = f32::from(character.health) / f32::from(DrawingTuning::of(scene.world()).max_health());
    let colour = match share {
        ..=0.3 => DANGER,
        ..=0.6 => ACCENT,
        _ => HEALTHY,
    };
    (share, colour)
}

pub fn heat_of(weapon: &Weapon) -> (f32, Color32) {
    let heat = weapon.heat.clamp(0.0, 1.0);
    (heat, if weapon.overheated { DANGER } else { ACCENT.lerp_to_gamma(DANGER, heat.powi(3)) })
}

fn draw_slot(painter: &HudPainter, slot: Rect, weapon: &Weapon, kind: WeaponKind, key: &str) {
    let (rim, tint, key_colour) = match (weapon.kind == kind, weapon.carries(kind)) {
        (true, _) if weapon.overheated => (DANGER, Color32::WHITE, DANGER),
        (true, _) => (ACCENT, Color32::WHITE, ACCENT),
        (false, true) => (DIM, Color32::WHITE, TEXT),
        (false, false) => (IRON, Color32::from_gray(64), IRON),
    };
    let painter = painter.over(slot);
    painter.bordered(slot, rim);
    painter.icon(
        slot.center_top() + vec2(0.0, 5.0 * DOT),
        Align2::CENTER_TOP,
        icon_of(Cause::Weapon(kind)),
        tint,
    );
    let key = [Span::Words(key.chars().take(5).collect(), key_colour)];
    painter.plain(slot.center_bottom() + vec2(DOT / 2.0, -DOT), Align2::CENTER_BOTTOM, &key);
}

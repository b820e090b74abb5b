//! The player's own health, heat and crosshair.

use super::pen::{DANGER, DIM, EMBER, PANEL, Pen, TEXT};
use cinderkeep_sim::PlayerCharacter;
use egui_macroquad::egui::{Align2, Color32, Pos2, Shape, Stroke, Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

const HEALTHY: Color32 = Color32::from_rgb(0x6f, 0xdc, 0x6a);

/// The share of health left, and its colour.
pub fn health_of(character: &PlayerCharacter) -> (f32, Color32) {
    let share = f32::from(character.health) / f32::from(PlayerCharacter::MAX_HEALTH);
    let colour = match share {
        ..=0.3 => DANGER,
        ..=0.6 => EMBER,
        _ => HEALTHY,
    };
    (share, colour)
}

fn heat_colour(character: &PlayerCharacter) -> Color32 {
    let weapon = &character.weapon;
    if weapon.overheated { DANGER } else { EMBER.lerp_to_gamma(DANGER, weapon.heat.clamp(0.0, 1.0).powi(3)) }
}

pub fn draw_bars(pen: &Pen, character: &PlayerCharacter, seconds: f32) {
    let panel =
        Align2::LEFT_BOTTOM.anchor_size(pen.screen().left_bottom() + vec2(16.0, -16.0), vec2(300.0, 62.0));
    pen.painter.rect_filled(panel, 6, PANEL.gamma_multiply(0.8));
    let row = |y: f32, height: f32, name: &str, share: f32, colour: Color32| {
        let left = panel.left_top() + vec2(12.0, y);
        pen.text(left, Align2::LEFT_CENTER, 13.0, name, DIM);
        pen.bar(Align2::LEFT_CENTER.anchor_size(left + vec2(58.0, 0.0), vec2(176.0, height)), share, colour);
    };
    let (health, colour) = health_of(character);
    row(20.0, 14.0, "HEALTH", health, colour);
    pen.text(
        panel.right_top() + vec2(-12.0, 20.0),
        Align2::RIGHT_CENTER,
        18.0,
        &character.health.to_string(),
        TEXT,
    );
    let flashing = character.weapon.overheated && (seconds * 5.0).fract() < 0.5;
    row(44.0, 9.0, "HEAT", character.weapon.heat, if flashing { TEXT } else { heat_colour(character) });
}

/// Heat is repeated here, where the eyes are. `hit` falls from 1 after the server confirms one.
pub fn draw_crosshair(pen: &Pen, at: Pos2, character: Option<&PlayerCharacter>, hit: f32, killed: bool) {
    let spokes = |first: f32, from: f32, to: f32, colour: Color32| {
        for spoke in [0.0, 1.0, 2.0, 3.0].map(|turn| Vec2::angled(first + turn * FRAC_PI_2)) {
            let outline = Stroke::new(4.0, Color32::from_black_alpha(colour.a() / 4 * 3));
            pen.painter.line_segment([at + spoke * (from - 1.0), at + spoke * (to + 1.0)], outline);
            pen.painter.line_segment([at + spoke * from, at + spoke * to], Stroke::new(2.0, colour));
        }
    };
    let overheated = character.is_some_and(|character| character.weapon.overheated);
    spokes(0.0, 4.0, 11.0, if overheated { DANGER } else { TEXT });
    if killed {
        spokes(FRAC_PI_4, 8.0, 22.0, DANGER);
    } else if hit > 0.0 {
        spokes(FRAC_PI_4, 8.0, 13.0 + 5.0 * hit, EMBER.gamma_multiply(hit.sqrt()));
    }
    if let Some(character) = character.filter(|character| character.weapon.heat > 0.02) {
        let arc = |share: f32| {
            let angle = |step: u8| PI * (0.85 - 0.7 * share * f32::from(step) / 12.0);
            (0..=12).map(|step| at + Vec2::angled(angle(step)) * 21.0).collect()
        };
        pen.painter.add(Shape::line(arc(1.0), Stroke::new(5.0, Color32::from_black_alpha(150))));
        pen.painter.add(Shape::line(arc(character.weapon.heat), Stroke::new(3.0, heat_colour(character))));
    }
    if overheated {
        pen.text(at + vec2(0.0, 28.0), Align2::CENTER_TOP, 14.0, "OVERHEATED", DANGER);
    }
}

//! What the player sees. It reads the scene and cannot change it.

use crate::rules::*;
use cinderkeep_engine::{Scene, Vec2, Watch};
use macroquad::prelude::*;

const EFFECT_SECONDS: f32 = 0.25;
const NEWS_SECONDS: f32 = 4.0;

enum Effect {
    Tracer { from: Vec2, to: Vec2 },
    Ring { centre: Vec2, radius: f32, colour: Color },
}

/// What fades away, each with the seconds that it has left.
#[derive(Default)]
pub struct View {
    effects: Vec<(Effect, f32)>,
    news: Vec<(String, f32)>,
}

pub fn callbacks() -> Watch<View> {
    let mut watch = Watch::<View>::new();
    watch
        .on_start::<Session>(|view, seen| view.announce(format!("{} is here", seen.object.name)))
        .on_destroy::<Session>(|view, seen| view.announce(format!("{} left", seen.object.name)))
        .on_start::<Fighter>(|view, seen| view.ring(seen.object.position, 2.0, WHITE))
        .on_destroy::<Fighter>(|view, seen| view.ring(seen.object.position, 3.0, RED))
        .on_change(Fighter::HEALTH, |view, change| {
            if change.new < change.previous {
                view.ring(change.object.position, 1.5, RED);
            }
        })
        .on_event::<Shot>(|view, shot, _| {
            view.effects.push((Effect::Tracer { from: shot.from, to: shot.to }, EFFECT_SECONDS));
        })
        .on_event::<Kill>(|view, kill, scene| {
            let world = scene.world();
            if let (Some(killer), Some(victim)) = (world.get(kill.killer), world.get(kill.victim)) {
                view.announce(format!("{} shot {}", killer.name, victim.name));
            }
        });
    watch
}

impl View {
    fn announce(&mut self, line: String) {
        self.news.push((line, NEWS_SECONDS));
    }

    fn ring(&mut self, centre: Vec2, radius: f32, colour: Color) {
        self.effects.push((Effect::Ring { centre, radius, colour }, EFFECT_SECONDS));
    }

    pub fn draw(&mut self, scene: &Scene) {
        let (corner, size) = (to_screen(-HALF_ARENA), HALF_ARENA * 2.0 * pixels_per_metre());
        draw_rectangle(corner.x, corner.y, size.x, size.y, Color::from_hex(0x1c2430));
        for pillar in PILLARS {
            draw_disc(pillar, PILLAR_RADIUS, DARKGRAY);
        }
        self.effects.retain_mut(|(effect, left)| {
            draw_effect(effect, *left / EFFECT_SECONDS);
            *left -= get_frame_time();
            *left > 0.0
        });
        for (_, fighter) in scene.world().iter::<Fighter>() {
            draw_fighter(
                fighter,
                if scene.local_player() == Some(fighter.player) { SKYBLUE } else { ORANGE },
            );
        }

        let scores = scene.world().iter::<Session>().map(|(_, session)| {
            let state = if session.respawn_at.is_some() { " (respawning)" } else { "" };
            (format!("{}: {}{state}", session.name, session.kills), WHITE)
        });
        let news = self.news.iter().map(|(line, _)| (line.clone(), GRAY));
        for (row, (line, colour)) in scores.chain(news).enumerate() {
            draw_text(&line, corner.x + 10.0, corner.y + 24.0 * (row + 1) as f32, 24.0, colour);
        }
        self.news.retain_mut(|(_, left)| {
            *left -= get_frame_time();
            *left > 0.0
        });
    }
}

fn draw_fighter(fighter: &Fighter, colour: Color) {
    draw_stroke(fighter.position, fighter.position + fighter.facing.direction(), 0.3, LIGHTGRAY);
    draw_disc(fighter.position, FIGHTER_RADIUS, colour);
    let bar = fighter.position + Vec2::new(-0.5, -1.0);
    draw_stroke(bar, bar + Vec2::X * f32::from(fighter.health) / f32::from(MAX_HEALTH), 0.15, GREEN);
}

fn draw_effect(effect: &Effect, strength: f32) {
    match *effect {
        Effect::Tracer { from, to } => draw_stroke(from, to, 0.08, YELLOW.with_alpha(strength)),
        Effect::Ring { centre, radius, colour } => {
            draw_disc(centre, radius * (1.0 - strength / 2.0), colour.with_alpha(strength / 2.0));
        }
    }
}

fn draw_disc(centre: Vec2, radius: f32, colour: Color) {
    let centre = to_screen(centre);
    draw_poly(centre.x, centre.y, 48, radius * pixels_per_metre(), 0.0, colour);
}

fn draw_stroke(from: Vec2, to: Vec2, width: f32, colour: Color) {
    let (from, to) = (to_screen(from), to_screen(to));
    draw_line(from.x, from.y, to.x, to.y, width * pixels_per_metre(), colour);
}

fn screen_centre() -> Vec2 {
    Vec2::new(screen_width(), screen_height()) / 2.0
}

fn pixels_per_metre() -> f32 {
    (screen_centre() / (HALF_ARENA + 1.0)).min_element()
}

fn to_screen(point: Vec2) -> Vec2 {
    screen_centre() + point * pixels_per_metre()
}

pub fn cursor_in_arena() -> Vec2 {
    (Vec2::from(mouse_position()) - screen_centre()) / pixels_per_metre()
}

//! What the player sees.

use crate::state::*;
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_engine::{Scene, Vec2, Watch};
use macroquad::prelude::*;

const SWING_SECONDS: f32 = 0.15;

/// The swings that are fading, each with the seconds that it has left.
#[derive(Default)]
pub struct View(Vec<(Swing, f32)>);

pub fn callbacks() -> Watch<View> {
    let mut watch = Watch::<View>::new();
    watch.on_event::<Swing>(|view, swing, _| view.0.push((swing.clone(), SWING_SECONDS)));
    watch
}

impl View {
    pub fn draw(&mut self, scene: &Scene, game: Dungeon) {
        let world = scene.world();
        draw_box(Vec2::ZERO, HALF_ROOM, Color::from_hex(0x2b2733));
        if !game.is_lobby() {
            draw_box(Vec2::ZERO, Vec2::new(CHASM_HALF_WIDTH, HALF_ROOM.y), Color::from_hex(0x08060c));
        }
        let are_stairs_open = world.iter::<Monster>().next().is_none();
        draw_disc(STAIRS, STAIRS_RADIUS, if are_stairs_open { DARKGREEN } else { DARKGRAY });
        world.iter::<Ferry>().for_each(|(_, it)| draw_box(it.position, Vec2::splat(FERRY_HALF_SIZE), BROWN));
        world
            .iter::<Monster>()
            .for_each(|(_, it)| draw_disc(it.position, BODY_RADIUS, if it.health > 1 { RED } else { PINK }));
        for (_, hero) in world.iter::<Hero>() {
            let colour = if scene.local_player() == Some(hero.player) { SKYBLUE } else { ORANGE };
            draw_disc(hero.position, BODY_RADIUS, colour);
            let bar = Vec2::new(BODY_RADIUS * f32::from(hero.health) / f32::from(MAX_HEALTH), 0.07);
            draw_box(hero.position - Vec2::Y * 0.8, bar, GREEN);
        }
        self.0.retain_mut(|(swing, left)| {
            let colour = if swing.struck.is_empty() { WHITE } else { YELLOW };
            draw_disc(swing.centre, SWING_RADIUS, colour.with_alpha(*left / SWING_SECONDS / 2.0));
            *left -= get_frame_time();
            *left > 0.0
        });

        let goal = match game.level {
            0 => "The lobby: gather on the stairs".to_owned(),
            level => format!("Level {level}: take the ferry, slay the monsters, and gather on the stairs"),
        };
        let party = world.iter::<Adventurer>().map(|(_, Adventurer { name, progress, .. })| {
            format!("{}: {} gold, {} wins", printable(name), progress.gold, progress.wins)
        });
        let corner = to_screen(-HALF_ROOM);
        for (row, line) in (1..).zip([goal].into_iter().chain(party)) {
            draw_text(&line, corner.x + 10.0, corner.y + 24.0 * row as f32, 24.0, WHITE);
        }
    }
}

fn draw_box(centre: Vec2, half_size: Vec2, colour: Color) {
    let (corner, size) = (to_screen(centre - half_size), half_size * 2.0 * pixels_per_metre());
    draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
}

fn draw_disc(centre: Vec2, radius: f32, colour: Color) {
    let centre = to_screen(centre);
    draw_poly(centre.x, centre.y, 48, radius * pixels_per_metre(), 0.0, colour);
}

fn pixels_per_metre() -> f32 {
    (Vec2::new(screen_width(), screen_height()) / (2.0 * HALF_ROOM + 2.0)).min_element()
}

pub fn to_screen(point: Vec2) -> Vec2 {
    Vec2::new(screen_width(), screen_height()) / 2.0 + point * pixels_per_metre()
}

//! Draws the court.

use crate::ball_clock::BallClock;
use crate::rules::*;
use cinderkeep_engine::{PlayerId, Scene, Vec2, Watch};
use macroquad::prelude::*;

/// Each `Option` holds something to show, and the time until which it shows.
#[derive(Default)]
pub struct View {
    ball_clock: BallClock,
    stroke: Option<(PlayerId, f64)>,
    victory: Option<(String, f64)>,
}

pub fn callbacks() -> Watch<View> {
    let mut watch = Watch::<View>::new();
    watch.on_event::<Stroke>(|view, stroke, _| view.stroke = Some((stroke.player, get_time() + 0.12)));
    watch.on_event::<Victory>(|view, victory, scene| {
        let winner = scene.world().get(victory.winner);
        view.victory = winner.map(|winner| (format!("{} wins", winner.name), get_time() + 2.0));
    });
    watch
}

impl View {
    pub fn draw(&mut self, scene: &Scene) {
        let world = scene.world();
        draw_box(Vec2::ZERO, HALF_COURT, Color::from_hex(0x14281e));
        draw_box(Vec2::ZERO, Vec2::new(0.04, HALF_COURT.y), DARKGRAY);
        for (_, paddle) in world.iter::<Paddle>() {
            let colour = if scene.local_player() == Some(paddle.player) { SKYBLUE } else { ORANGE };
            let struck = self.stroke.is_some_and(|(by, until)| by == paddle.player && get_time() < until);
            let x = paddle.side * (BASELINE + BALL_RADIUS + HALF_PADDLE.x);
            draw_box(Vec2::new(x, paddle.y), HALF_PADDLE, if struck { WHITE } else { colour });
            if let Some(participant) = world.get(paddle.participant) {
                let label = format!("{}: {}", participant.name, paddle.score);
                draw_label(&label, Vec2::new(paddle.side * HALF_COURT.x / 2.0, -5.5), colour);
            }
        }
        if let Some(ball) = self.ball_clock.position(scene, get_frame_time()) {
            draw_box(ball, Vec2::splat(BALL_RADIUS), WHITE);
        }
        draw_label(self.caption(scene), Vec2::new(0.0, HALF_COURT.y + 1.0), WHITE);
    }

    fn caption(&self, scene: &Scene) -> &str {
        let seated = scene.local_player().and_then(|player| scene.world().owned_by::<Paddle>(player));
        match &self.victory {
            Some((caption, until)) if get_time() < *until => caption,
            _ if seated.is_none() => "Waiting for your turn: the winner stays on",
            _ if scene.world().iter::<Paddle>().count() < 2 => "Waiting for an opponent",
            _ => "",
        }
    }
}

fn draw_box(centre: Vec2, half_size: Vec2, colour: Color) {
    let (corner, size) = (to_screen(centre - half_size), half_size * 2.0 * pixels_per_metre());
    draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
}

fn draw_label(text: &str, centre: Vec2, colour: Color) {
    let at = to_screen(centre);
    draw_text(text, at.x - measure_text(text, None, 32, 1.0).width / 2.0, at.y, 32.0, colour);
}

fn screen_centre() -> Vec2 {
    Vec2::new(screen_width(), screen_height()) / 2.0
}

fn pixels_per_metre() -> f32 {
    (screen_centre() / (HALF_COURT + Vec2::new(0.5, 1.5))).min_element()
}

fn to_screen(point: Vec2) -> Vec2 {
    screen_centre() + point * pixels_per_metre()
}

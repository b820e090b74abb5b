//! Chooses the moment at which the ball is drawn.
//!
//! A player's own paddle is drawn ahead of the server and the other one behind it: about 300 ms
//! apart at a round trip of 150 ms. A ball drawn at the predicted tick would reach the far paddle
//! before anyone could know whether it is returned, fly through it and jump back. So the ball slides
//! from one paddle's time to the other's as it crosses the court, and meets each where it is drawn.

use crate::rules::{BASELINE, Ball, Paddle};
use cinderkeep_engine::{Scene, Vec2};

/// Much further, and a fast ball would have to cross the court in no time.
const MAX_LAG_SECONDS: f32 = 0.8;

#[derive(Default)]
pub struct BallClock {
    /// How far the far paddle is behind, averaged because the scene counts whole ticks.
    lag_ticks: f32,
}

impl BallClock {
    /// Where to draw the ball. Call it once a frame.
    pub fn position(&mut self, scene: &Scene, frame_seconds: f32) -> Option<Vec2> {
        let (id, ball) = scene.world().iter::<Ball>().next()?;
        let now = f64::from(scene.predicted_tick().0) - 1.0 + f64::from(scene.blend(id)?.alpha);
        let lag = (scene.predicted_tick() - 1).since(scene.tick()).min(scene.rate().ticks(MAX_LAG_SECONDS));
        self.lag_ticks += (lag as f32 - self.lag_ticks) * (frame_seconds * 3.0).min(1.0);

        let own = scene.local_player().and_then(|player| scene.world().owned_by::<Paddle>(player));
        let farness =
            |x: f32| own.map_or(1.0, |(_, own)| (0.5 - own.side * x / BASELINE / 2.0).clamp(0.0, 1.0));
        // The moment depends on the position and the position on the moment; repeating settles both.
        let mut position = Vec2::ZERO;
        for _ in 0..16 {
            position = ball.position(now - f64::from(self.lag_ticks * farness(position.x)), scene.rate());
        }
        Some(position)
    }
}

//! The room that the HUD leaves at the viewport's edges and around the clock.

use egui::{Rect, vec2};

/// From the viewport's edges, in points.
pub const MARGIN: f32 = 12.0;
/// If the clock leaves less than this on either side, the link warning and the kill feed move below it.
const CORNER_WIDTH: f32 = 464.0;
/// Includes the gap below the clock.
pub const CLOCK_HEIGHT: f32 = 74.0;

/// What the link warning and the feed may use of `screen`.
pub fn top_corners(screen: Rect, clock_width: f32) -> Rect {
    let area = screen.shrink(MARGIN).with_max_y(screen.lerp_inside(vec2(0.0, 0.25)).y);
    if screen.width() < clock_width + 2.0 * CORNER_WIDTH {
        area.with_min_y(area.top() + CLOCK_HEIGHT)
    } else {
        area
    }
}

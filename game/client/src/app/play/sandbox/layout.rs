//! Three columns: a client, the server, and the other client.

use crate::world::render::Viewport;
use cinderkeep_engine::Vec2;

/// The size in points that the three columns need.
pub const MIN_UI_SIZE: Vec2 = Vec2::new(1700.0, 960.0);
/// Where the title, the view and the controls end, as shares of the window's height.
const EDGES: [f32; 3] = [0.045, 0.505, 0.71];
const GAP_PIXELS: f32 = 2.0;

pub struct ColumnLayout {
    pub title: Viewport,
    pub view: Viewport,
    pub controls: Viewport,
    pub overlay: Viewport,
}

impl ColumnLayout {
    pub fn of_client(client: usize, window: Vec2) -> Self {
        Self::new(2 * client, window)
    }

    pub fn of_server(window: Vec2) -> Self {
        Self::new(1, window)
    }

    fn new(column: usize, window: Vec2) -> Self {
        let width = window.x / 3.0;
        let (left, right) = (width * column as f32 + GAP_PIXELS, width * (column + 1) as f32 - GAP_PIXELS);
        let row = |top: f32, bottom: f32| {
            Viewport::between(Vec2::new(left, top * window.y), Vec2::new(right, bottom * window.y))
        };
        let [title, view, controls] = EDGES;
        Self {
            title: row(0.0, title),
            view: row(title, view),
            controls: row(view, controls),
            overlay: row(controls, 1.0),
        }
    }
}

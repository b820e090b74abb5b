//! Says how a layer's collision was read.

use crate::map::tiled::layers::Layer;
use crate::map::tiled::marks::{LayerLabel, LayerRole, Mark};

#[derive(Clone, Copy, Default)]
pub(super) struct LayerSummary {
    /// Whether a tile's own mark decided anything.
    pub has_marks: bool,
    pub has_shapes: bool,
    pub has_large_tiles: bool,
}

impl LayerSummary {
    /// `None` if nothing on the layer collides.
    pub fn describe(self, layer: &Layer, objects: usize) -> Option<String> {
        let sources = [
            (self.has_marks, "tiles' properties and classes".to_owned()),
            (self.has_shapes, "tiles' collision shapes".to_owned()),
            (objects > 0, format!("{objects} object{}", if objects == 1 { "" } else { "s" })),
            (self.has_large_tiles, "tiles larger than the grid".to_owned()),
        ];
        let sources = Vec::from_iter(sources.into_iter().filter(|it| it.0).map(|it| it.1)).join(", ");
        let details = if sources.is_empty() { String::new() } else { format!(" (also read: {sources})") };
        let line = match layer.role {
            LayerRole::Whole(mark) if layer.label == LayerLabel::Collision(mark) => {
                format!("is {}{details}", noun(mark))
            }
            LayerRole::Whole(_) => {
                format!("is taken as solid, since no layer is named solid or collision{details}")
            }
            LayerRole::Marked { .. } | LayerRole::Decoration => format!("collides by {sources}"),
        };
        let is_used = objects > 0 || layer.colliding_patch().is_some_and(|it| !it.cells.is_empty());
        is_used.then(|| format!("{} {line}", layer.place))
    }
}

fn noun(mark: Mark) -> &'static str {
    match mark {
        Mark::Passable => "decoration",
        Mark::Solid | Mark::SolidAndHarmful => "solid",
        Mark::Unhookable => "unhookable",
        Mark::OneWay => "platforms",
        Mark::Harmful => "hazards",
        Mark::Lava => "lava",
        Mark::Spikes => "spikes",
    }
}

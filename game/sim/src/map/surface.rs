//! Where the solid part of a cell meets the open.

use super::{Map, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// A straight piece of the ground's outline. Those with the same normal run the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub from: Vec2,
    pub to: Vec2,
    /// Points into the open. That of a ramp is not of unit length.
    pub normal: Vec2,
}

impl Map {
    /// The face of a cell's shape, and each half of a side that is solid and has nothing solid beside it. A face
    /// ends at a corner or in the middle of a side, so no half is partly solid.
    pub fn surfaces(&self, cell: IVec2) -> impl Iterator<Item = Surface> {
        let (tile, centre) = (self.tile(cell.x, cell.y), cell.as_vec2() + 0.5);
        let halves = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter().flat_map(move |facing| {
            let (normal, beside) = (facing.as_vec2(), self.tile(cell.x + facing.x, cell.y + facing.y));
            let quarter = normal.perp().abs() / 4.0;
            let middles = [normal / 2.0 - quarter, normal / 2.0 + quarter].into_iter();
            let exposed =
                middles.filter(move |it| tile.is_solid_at(*it) && !beside.is_solid_at(*it - normal));
            exposed.map(move |it| Surface { from: centre + it - quarter, to: centre + it + quarter, normal })
        });
        let shape = if let Tile::Partial(shape) = tile { Some(shape) } else { None };
        halves.chain(shape.map(|shape| {
            let [from, to] = shape.face().map(|end| centre + end);
            Surface { from, to, normal: shape.normal() }
        }))
    }
}

//! Interest management: which clients may see an object or event.

use crate::{PlayerId, World};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// A rectangle of the world, for interest by grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Corners")]
pub struct Area {
    min: Vec2,
    max: Vec2,
}

impl Area {
    /// The rectangle that reaches `half_size` from `centre` along each axis.
    pub fn around(centre: Vec2, half_size: Vec2) -> Self {
        Self::spanning(centre - half_size, centre + half_size)
    }

    /// The smallest rectangle that holds both points, such as a tracer's two ends.
    pub fn spanning(first: Vec2, second: Vec2) -> Self {
        Self { min: first.min(second), max: first.max(second) }
    }

    fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    fn cells(self, cell_size: f32) -> Cells {
        Cells {
            first: (self.min / cell_size).floor().as_ivec2(),
            last: (self.max / cell_size).floor().as_ivec2(),
        }
    }
}

/// The grid cells that an area touches.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cells {
    pub first: IVec2,
    pub last: IVec2,
}

impl Cells {
    pub const EVERYWHERE: Self = Self { first: IVec2::MIN, last: IVec2::MAX };

    /// What is in view stays so for one more cell, so that it cannot flicker at a border.
    pub fn with_slack(self) -> Self {
        Self { first: self.first.saturating_sub(IVec2::ONE), last: self.last.saturating_add(IVec2::ONE) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    #[inline]
    pub fn overlap(self, other: Self) -> bool {
        (self.last.cmpge(other.first) & self.first.cmple(other.last)).bitmask() == 0b11
    }
}

/// An area as a peer sent it, whose corners may be in any order.
#[derive(Deserialize)]
struct Corners {
    min: Vec2,
    max: Vec2,
}

impl From<Corners> for Area {
    fn from(Corners { min, max }: Corners) -> Self {
        Self::spanning(min, max)
    }
}

/// What one client is sent. The default sees the whole grid and belongs to no group.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewer {
    pub area: Option<Area>,
    pub groups: u64,
}

type Rule<R> = Option<Box<dyn Fn(&[i32]) -> R + Send + Sync>>;
type Filter = Box<dyn Fn(&World, &[i32], PlayerId) -> bool + Send + Sync>;

/// One type's rules, all of which a viewer must pass. With none the type is global.
#[derive(Default)]
pub(crate) struct Audience {
    pub area: Rule<Area>,
    pub group: Rule<u8>,
    pub filter: Option<Filter>,
    pub is_nobody: bool,
}

/// Grid cells and groups: those that an object is in, or those that a viewer sees.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Sector {
    pub cells: Option<Cells>,
    pub groups: Option<u64>,
}

/// Where one object or event is, computed once for all viewers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    centre: Option<Vec2>,
    pub sector: Sector,
    /// From `priority_by`. It replaces the priority by distance.
    pub weight: Option<f32>,
}

impl Audience {
    /// Whether it is hidden from some clients wherever they are.
    pub fn is_private(&self) -> bool {
        self.group.is_some() || self.filter.is_some()
    }

    pub fn place(&self, words: &[i32], cell_size: f32) -> Placement {
        let area = self.area.as_ref().map(|rule| rule(words));
        let groups = self.group.as_ref().map(|rule| 1u64.unbounded_shl(rule(words).into()));
        let sector = Sector { cells: area.map(|area| area.cells(cell_size)), groups };
        Placement { centre: area.map(Area::centre), sector, weight: None }
    }
}

/// What one client is interested in at one tick.
pub(crate) struct ClientInterest<'a> {
    pub player: PlayerId,
    area: Option<Area>,
    pub sector: Sector,
    pub world: &'a World,
}

impl<'a> ClientInterest<'a> {
    pub fn new(player: PlayerId, Viewer { area, groups }: Viewer, world: &'a World) -> Self {
        let cells = area.map(|area| area.cells(world.schema.cell_size));
        Self { player, area, sector: Sector { cells, groups: Some(groups) }, world }
    }

    /// The cells of the middle of the view, whose sides are `fraction` of the view's.
    pub fn middle(&self, fraction: f32) -> Option<Cells> {
        let shrink = |view: Area| Area::around(view.centre(), (view.max - view.min) * fraction / 2.0);
        Some(shrink(self.area?).cells(self.world.schema.cell_size))
    }

    pub fn shares_group(&self, sector: &Sector) -> bool {
        sector.groups.zip(self.sector.groups).is_none_or(|(its, mine)| its & mine != 0)
    }

    pub fn passes(&self, audience: &Audience, words: &[i32]) -> bool {
        audience.filter.as_ref().is_none_or(|filter| filter(self.world, words, self.player))
    }

    /// A priority weight, from 1 at the centre of the view down to a floor, so that far objects are still sent.
    pub fn closeness(&self, placement: Placement) -> f32 {
        const FLOOR: f32 = 0.2;
        if let Some(weight) = placement.weight {
            return weight.max(0.0);
        }
        self.area.zip(placement.centre).map_or(1.0, |(view, centre)| {
            let reach = (view.max - view.min).max_element() / 2.0;
            let closeness = (1.0 - view.centre().distance(centre) / reach).max(0.0);
            (closeness * closeness).max(FLOOR)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_comes_back_from_a_replays_json() {
        let area = Area::spanning(Vec2::new(3.0, -1.0), Vec2::ONE);
        assert_eq!(serde_json::from_value::<Area>(serde_json::to_value(area).unwrap()).unwrap(), area);
    }
}

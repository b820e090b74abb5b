//! Who may see what.

use crate::{PlayerId, World};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// A rectangle of the world, for interest by grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[[f32; 2]; 2]", into = "[[f32; 2]; 2]")]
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

    /// The first and last grid cell that it touches.
    fn cells(self, cell_size: f32) -> (IVec2, IVec2) {
        ((self.min / cell_size).floor().as_ivec2(), (self.max / cell_size).floor().as_ivec2())
    }
}

impl From<[[f32; 2]; 2]> for Area {
    fn from([first, second]: [[f32; 2]; 2]) -> Self {
        Self::spanning(first.into(), second.into())
    }
}

impl From<Area> for [[f32; 2]; 2] {
    fn from(area: Area) -> Self {
        [area.min.into(), area.max.into()]
    }
}

/// What one player is sent, from [`Game::viewer`](crate::Game::viewer). The default sees the whole
/// grid and belongs to no group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    area: Option<Area>,
    groups: u64,
}

impl Viewer {
    /// Sees the grid cells that `area` touches. So that nothing pops in, make it the screen plus
    /// the distance that the camera and an object can close in half a second.
    pub fn within(area: Area) -> Self {
        Self { area: Some(area), groups: 0 }
    }

    /// The same viewer as a member of `group`, from 0 to 63. Nobody belongs to a higher one.
    #[must_use]
    pub fn in_group(self, group: u8) -> Self {
        Self { groups: self.groups | 1u64.unbounded_shl(group.into()), ..self }
    }

    pub(crate) fn in_no_group(self) -> Self {
        Self { groups: 0, ..self }
    }
}

type Rule<R> = Option<Box<dyn Fn(&[i32]) -> R + Send + Sync>>;
type Filter = Box<dyn Fn(&World, &[i32], PlayerId) -> bool + Send + Sync>;

/// One type's rules, all of which a viewer must pass. With none the type is global.
#[derive(Default)]
pub(crate) struct Audience {
    pub area: Rule<Area>,
    pub group: Rule<u8>,
    pub filter: Option<Filter>,
}

/// Where one object or event stands, worked out once for all viewers.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    area: Option<Area>,
    group: Option<u8>,
    /// In place of its nearness.
    pub weight: Option<f32>,
}

impl Audience {
    pub fn place(&self, words: &[i32]) -> Placement {
        Placement {
            area: self.area.as_ref().map(|rule| rule(words)),
            group: self.group.as_ref().map(|rule| rule(words)),
            weight: None,
        }
    }
}

/// One player's view at one tick.
pub(crate) struct Lens<'a> {
    pub player: PlayerId,
    pub viewer: Viewer,
    pub world: &'a World,
}

/// How a player already stands to an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Acquaintance {
    None,
    /// In view already. It stays so for one cell more, so that it cannot flicker at a border.
    InView,
    /// Theirs, and so never too far away.
    Owner,
}

impl Lens<'_> {
    pub fn sees(
        &self,
        audience: &Audience,
        placement: Placement,
        words: &[i32],
        acquaintance: Acquaintance,
    ) -> bool {
        let cell_size = self.world.schema.cell_size;
        let near = self.viewer.area.zip(placement.area).is_none_or(|(view, area)| {
            let ((first, last), (from, to)) = (view.cells(cell_size), area.cells(cell_size));
            let slack = IVec2::splat((acquaintance == Acquaintance::InView).into());
            to.cmpge(first.saturating_sub(slack)).all() && from.cmple(last.saturating_add(slack)).all()
        });
        (near || acquaintance == Acquaintance::Owner)
            && placement.group.is_none_or(|group| self.viewer.groups.unbounded_shr(group.into()) & 1 == 1)
            && audience.filter.as_ref().is_none_or(|filter| filter(self.world, words, self.player))
    }

    /// From 1 at the middle of the view down to a floor, so that far objects still get their turn.
    pub fn closeness(&self, placement: Placement) -> f32 {
        const FLOOR: f32 = 0.3;
        if let Some(weight) = placement.weight {
            return weight.max(0.0);
        }
        self.viewer.area.zip(placement.area).map_or(1.0, |(view, area)| {
            let reach = (view.max - view.min).max_element() / 2.0;
            (1.0 - view.centre().distance(area.centre()) / reach).max(FLOOR)
        })
    }
}

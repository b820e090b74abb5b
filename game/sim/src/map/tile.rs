//! What can fill a cell of the grid.

use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// What fills one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Empty,
    /// Stops bodies and shots.
    Solid,
    /// Stops a body or a firebomb that comes from above, and nothing else.
    Platform,
    /// Stabs a body that is in its lower part.
    Spikes,
    /// Burns a body that is in it.
    Lava,
    /// A ramp or a half block, which is solid within its shape.
    Partial(TileShape),
}

impl Tile {
    /// A tile's index here is its code in a package, so new ones go last.
    pub(super) const ALL: [Self; 29] = {
        let mut all = [Self::Empty; _];
        (all[1], all[2], all[3], all[4]) = (Self::Solid, Self::Platform, Self::Spikes, Self::Lava);
        let mut shape = 0;
        while shape < TileShape::ALL.len() {
            all[5 + shape] = Self::Partial(TileShape::ALL[shape]);
            shape += 1;
        }
        all
    };

    pub(super) fn code(self) -> u8 {
        Self::ALL.iter().take_while(|it| **it != self).count() as u8
    }

    /// Whether any of it is solid.
    pub fn blocks(self) -> bool {
        matches!(self, Self::Solid | Self::Partial(_))
    }

    /// The tile of the same material that fills its cell.
    pub fn whole(self) -> Self {
        if self.blocks() { Self::Solid } else { self }
    }

    /// Whether it is solid at `point`, which is measured from the centre of its cell.
    pub fn is_solid_at(self, point: Vec2) -> bool {
        match self {
            Self::Partial(shape) => shape.depth(point) >= 0.0,
            _ => self == Self::Solid,
        }
    }
}

/// The part of a cell that lies behind one straight face. Points are measured from the cell's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileShape {
    normal: [i8; 2],
    /// The face is where `normal · point` is half of this.
    offset: i8,
}

impl TileShape {
    /// The half blocks, the 45° ramps, and the small and then the large pieces of 2:1 ramps.
    pub const ALL: [Self; 24] = {
        const NORMALS: [[[i8; 2]; 4]; 4] = [
            [[0, -1], [0, 1], [-1, 0], [1, 0]],
            [[-1, -1], [1, -1], [-1, 1], [1, 1]],
            [[-1, -2], [1, -2], [-1, 2], [1, 2]],
            [[-2, -1], [2, -1], [-2, 1], [2, 1]],
        ];
        const GROUPS: [(usize, i8); 6] = [(0, 0), (1, 0), (2, -1), (3, -1), (2, 1), (3, 1)];
        let (mut all, mut at) = ([Self { normal: [0; 2], offset: 0 }; _], 0);
        while at < all.len() {
            let (normals, offset) = GROUPS[at / 4];
            all[at] = Self { normal: NORMALS[normals][at % 4], offset };
            at += 1;
        }
        all
    };

    /// Points out of the face. Its components are whole numbers, so that products with it are exact.
    pub fn normal(self) -> Vec2 {
        IVec2::from(self.normal.map(i32::from)).as_vec2()
    }

    /// Whether its face is slanted, unlike a half block's.
    pub fn is_ramp(self) -> bool {
        !self.normal.contains(&0)
    }

    /// How far behind the face `point` is, times the normal's length.
    pub fn depth(self, point: Vec2) -> f32 {
        f32::from(self.offset) / 2.0 - self.normal().dot(point)
    }

    /// The two ends of the face, on the cell's border.
    pub fn face(self) -> [Vec2; 2] {
        let normal = self.normal();
        let across = usize::from(normal.y.abs() >= normal.x.abs());
        [-0.5, 0.5].map(|along| {
            let mut end = Vec2::ZERO;
            end[1 - across] = along;
            end[across] = self.depth(end) / normal[across];
            end
        })
    }
}

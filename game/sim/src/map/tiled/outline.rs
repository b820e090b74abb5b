//! The shapes that Tiled's objects have, on a map or as a tile's collision shapes.

use super::document::{Element, number};
use cinderkeep_engine::glam::{DAffine2, DVec2};
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

const MAX_POINTS: usize = 65_536;
const SEGMENTS_PER_QUARTER_TURN: u32 = 8;

#[derive(Clone, Default)]
pub(super) enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    /// Shared by the objects of one template.
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
    Point,
    Text,
}

impl ObjectShape {
    /// `None` if the object does not say.
    pub fn of(object: &Element) -> Result<Option<Self>, String> {
        let has = |tag| object.child(tag).is_some() || object.flag(tag) == Some(true);
        let plain = [
            ("ellipse", Self::Ellipse),
            ("capsule", Self::Capsule),
            ("point", Self::Point),
            ("text", Self::Text),
        ];
        Ok(if has("polygon") {
            Some(Self::Polygon(points(object, "polygon")?))
        } else if has("polyline") {
            Some(Self::Polyline(points(object, "polyline")?))
        } else {
            plain.into_iter().find(|(tag, _)| has(tag)).map(|(_, shape)| shape)
        })
    }
}

/// XML lists the points in one attribute, and JSON has an element for each.
fn points(object: &Element, tag: &'static str) -> Result<Rc<[DVec2]>, String> {
    let point = |pair: &str| {
        let point = pair.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)));
        point.ok_or_else(|| format!("its {tag} has a broken point: draw it again"))
    };
    let points: Vec<_> = match object.child(tag).and_then(|it| it.get("points")) {
        Some(listed) => {
            listed.split_whitespace().take(MAX_POINTS + 1).map(point).collect::<Result<_, _>>()?
        }
        None => object.all(tag).map(|it| it.pair("x", "y", 0.0)).collect::<Result<_, _>>()?,
    };
    let excess = || format!("its {tag} has more than {MAX_POINTS} points: split it");
    (points.len() <= MAX_POINTS).then(|| points.into()).ok_or_else(excess)
}

#[derive(Clone)]
pub(super) struct Outline {
    pub shape: ObjectShape,
    pub size_pixels: DVec2,
    /// From its own pixels to the space that it lies in.
    pub transform: DAffine2,
}

impl Outline {
    pub fn rectangle(size_pixels: DVec2) -> Self {
        Self { shape: ObjectShape::Rectangle, size_pixels, transform: DAffine2::IDENTITY }
    }

    /// One of a tile's collision shapes, in the tile's pixels.
    pub fn read(object: &Element) -> Result<Self, String> {
        let radians = (object.number("rotation")?.unwrap_or(0.0) % 360.0).to_radians();
        Ok(Self {
            shape: ObjectShape::of(object)?.unwrap_or_default(),
            size_pixels: object.pair("width", "height", 0.0)?,
            transform: DAffine2::from_angle_translation(radians, object.pair("x", "y", 0.0)?),
        })
    }

    /// Whether it is more than a point or a note.
    pub fn has_extent(&self) -> bool {
        match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.len() > 1,
            ObjectShape::Rectangle | ObjectShape::Ellipse | ObjectShape::Capsule => {
                self.size_pixels != DVec2::ZERO
            }
            ObjectShape::Point | ObjectShape::Text => false,
        }
    }

    /// Its corners, moved by `onward` after its own transform.
    pub fn points(&self, onward: DAffine2) -> Vec<DVec2> {
        let half = self.size_pixels / 2.0;
        let rounded = |radii: DVec2, segments: u32| {
            let corner = |(quarter, side): (u32, DVec2)| {
                let turn = move |step| {
                    (f64::from(quarter) + f64::from(step) / f64::from(segments.max(1))) * FRAC_PI_2
                };
                (0..=segments)
                    .map(move |step| half + side * (half - radii) + DVec2::from_angle(turn(step)) * radii)
            };
            let sides = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from);
            (0..).zip(sides).flat_map(corner).collect()
        };
        let own: Vec<_> = match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.to_vec(),
            ObjectShape::Ellipse => rounded(half, SEGMENTS_PER_QUARTER_TURN),
            ObjectShape::Capsule => rounded(DVec2::splat(half.min_element()), SEGMENTS_PER_QUARTER_TURN),
            ObjectShape::Rectangle | ObjectShape::Point | ObjectShape::Text => rounded(DVec2::ZERO, 0),
        };
        own.into_iter().map(|it| (onward * self.transform).transform_point2(it)).collect()
    }
}

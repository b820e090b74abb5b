//! The light map: the light in view, recomputed for each frame on a coarse grid.

use super::Projection;
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3, ivec2};

pub const SAMPLES_PER_TILE: i32 = 2;
/// No light reaches farther, so none from farther outside the view matters.
pub const MAX_REACH_TILES: f32 = 10.0;
/// The fraction of a light that passes one sample of solid ground.
const THROUGH_GROUND: f32 = 0.5;
/// The fraction of the ambient light by depth in the ground, in samples.
const BY_DEPTH: [f32; 7] = [1.0, 1.0, 0.92, 0.76, 0.56, 0.42, 0.32];

#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub position: Vec2,
    pub reach_tiles: f32,
    /// What it adds at its centre, where 1 shows art as it was drawn.
    pub colour: Vec3,
}

#[derive(Default)]
pub struct LightMap {
    /// The first sample, counted from the world's origin.
    corner: IVec2,
    size: IVec2,
    /// The samples that are in view, from `corner`. Only these are lit.
    shown: [IVec2; 2],
    /// Each sample's depth in solid ground, in samples. It is 0 in the open.
    depths: Vec<u8>,
    samples: Vec<Vec3>,
    /// How much of the light being added reaches each sample.
    reached: Vec<f32>,
}

impl LightMap {
    /// Resets the map for a view, with only `ambient` light, which fades with depth into the ground.
    pub fn reset(&mut self, view: Projection, ambient: Vec3, is_solid: impl Fn(IVec2) -> bool) {
        let (min, max) = view.bounds();
        self.corner = sample_at(min - MAX_REACH_TILES);
        self.size = sample_at(max + MAX_REACH_TILES) + 1 - self.corner;
        self.shown = [sample_at(min - 1.0), sample_at(max + 1.0)].map(|sample| sample - self.corner);
        self.depths.clear();
        let (width, deepest) = (self.size.x as usize, BY_DEPTH.len() as u8 - 1);
        for y in self.corner.y..self.corner.y + self.size.y {
            if y % SAMPLES_PER_TILE != 0 && !self.depths.is_empty() {
                self.depths.extend_from_within(self.depths.len() - width..);
                continue;
            }
            let tile = |x| ivec2(self.corner.x + x, y).div_euclid(IVec2::splat(SAMPLES_PER_TILE));
            self.depths.extend((0..self.size.x).map(|x| if is_solid(tile(x)) { deepest } else { 0 }));
        }
        self.measure_depths();
        self.samples.clear();
        self.samples.extend(self.depths.iter().map(|&depth| ambient * BY_DEPTH[usize::from(depth)]));
        self.reached.resize(self.samples.len(), 0.0);
    }

    /// Works outward from the light. Each sample gets what passed the two next to it on the
    /// light's side, which gives soft shadows without a ray for each.
    pub fn add_light(&mut self, light: Light) {
        let reach = light.reach_tiles.min(MAX_REACH_TILES) * SAMPLES_PER_TILE as f32;
        let centre = light.position * SAMPLES_PER_TILE as f32 - self.corner.as_vec2();
        if !(reach > 0.0 && centre.cmpge(Vec2::ZERO).all() && centre.cmplt(self.size.as_vec2()).all()) {
            return;
        }
        let source = centre.as_ivec2();
        for way in [ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)] {
            let edge = IVec2::select(way.cmpgt(IVec2::ZERO), self.shown[1], self.shown[0]);
            let steps = ((edge - source) * way).clamp(IVec2::ZERO, IVec2::splat(reach as i32));
            for (down, across) in (0..=steps.y).flat_map(|down| (0..=steps.x).map(move |it| (down, it))) {
                let sample = source + ivec2(across, down) * way;
                let nearness = 1.0 - (sample.as_vec2() + 0.5).distance(centre) / reach;
                let index = self.index(sample);
                let passed = |back: IVec2| {
                    let index = self.index(sample - back * way);
                    self.reached[index] * if self.depths[index] > 0 { THROUGH_GROUND } else { 1.0 }
                };
                let (straight, slant) = match across > down {
                    true => (IVec2::X, down as f32 / across as f32),
                    false => (IVec2::Y, across as f32 / down.max(1) as f32),
                };
                let reached = match (across, down) {
                    (0, 0) => 1.0,
                    (0, _) | (_, 0) => passed(straight),
                    _ => passed(straight) * (1.0 - slant) + passed(IVec2::ONE) * slant,
                };
                self.reached[index] = reached;
                // The quadrants share the light's row and column, so add those only once.
                if nearness > 0.0 && (across > 0 || way.x > 0) && (down > 0 || way.y > 0) {
                    self.samples[index] += light.colour * (reached * nearness * nearness);
                }
            }
        }
    }

    pub fn at(&self, point: Vec2) -> Vec3 {
        let place = point * SAMPLES_PER_TILE as f32 - 0.5;
        let (first, within) = (place.floor(), place - place.floor());
        let sample = |x, y| self.sample((first + Vec2::new(x, y)).as_ivec2());
        let [top, bottom] = [0.0, 1.0].map(|y| sample(0.0, y).lerp(sample(1.0, y), within.x));
        top.lerp(bottom, within.y)
    }

    /// Counted from the world's origin. Dark where nothing was worked out.
    pub fn sample(&self, sample: IVec2) -> Vec3 {
        let local = sample.saturating_sub(self.corner);
        let known = local.cmpge(IVec2::ZERO).all() && local.cmplt(self.size).all();
        if known { self.samples[self.index(local)] } else { Vec3::ZERO }
    }

    /// A two-pass distance transform: one sweep down and one up.
    fn measure_depths(&mut self) {
        let width = self.size.x as usize;
        for _ in 0..2 {
            for start in (width..self.depths.len()).step_by(width) {
                let (above, row) = self.depths[start - width..start + width].split_at_mut(width);
                // Apart from the step along the row, so that it is vectorised.
                for (depth, above) in row[1..].iter_mut().zip(above.windows(3)) {
                    *depth = (*depth).min(above[0].min(above[1]).min(above[2]) + 1);
                }
                row.iter_mut().fold(u8::MAX, |beside, depth| {
                    *depth = beside.min(*depth);
                    *depth + 1
                });
            }
            self.depths.reverse();
        }
    }

    fn index(&self, local: IVec2) -> usize {
        (local.y * self.size.x + local.x) as usize
    }
}

fn sample_at(point: Vec2) -> IVec2 {
    (point * SAMPLES_PER_TILE as f32).floor().as_ivec2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::glam::vec2;

    const LAMP: Light = Light { position: vec2(0.25, 0.25), reach_tiles: 8.0, colour: Vec3::ONE };

    fn lit(ambient: f32, lights: &[Light], is_solid: impl Fn(IVec2) -> bool) -> LightMap {
        let mut map = LightMap::default();
        map.reset(Projection::new(vec2(1280.0, 720.0), Vec2::ZERO), Vec3::splat(ambient), is_solid);
        lights.iter().for_each(|&light| map.add_light(light));
        map
    }

    #[test]
    fn in_the_open_a_light_fades_alike_in_every_direction() {
        let map = lit(0.0, &[LAMP], |_| false);
        for step in 0..16 {
            let way = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 16.0);
            assert!((map.at(LAMP.position + way * 4.0).x - 0.25).abs() < 0.01, "toward {way}");
            assert_eq!(map.at(LAMP.position + way * 9.0), Vec3::ZERO);
        }
    }

    #[test]
    fn a_wall_is_lit_on_its_face_and_casts_a_shadow() {
        let (open, walled) =
            (lit(0.0, &[LAMP], |_| false), lit(0.0, &[LAMP], |cell| (2..4).contains(&cell.x)));
        let share = |x| walled.at(vec2(x, 0.25)).x / open.at(vec2(x, 0.25)).x;
        assert_eq!([share(-3.0), share(2.25)], [1.0, 1.0]);
        assert!(share(4.5) < 0.1, "{}", share(4.5));
    }

    #[test]
    fn ground_darkens_with_depth_from_every_side() {
        let map =
            lit(1.0, &[], |cell| cell.cmpge(IVec2::splat(-5)).all() && cell.cmplt(IVec2::splat(5)).all());
        for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let [face, under, deep] = [4.9, 3.5, 1.0].map(|distance| map.at(way * distance).x);
            assert!(face == 1.0 && under < 0.7 && deep < 0.35, "{face}, {under}, {deep} toward {way}");
        }
    }

    #[test]
    fn a_light_outside_the_view_shines_into_it() {
        let map = lit(0.0, &[Light { position: vec2(23.25, 0.25), ..LAMP }], |_| false);
        assert!((map.at(vec2(19.25, 0.25)).x - 0.25).abs() < 0.01);
    }

    #[test]
    fn absurd_lights_and_places_are_dark() {
        let far = [f32::MAX, f32::MIN, 1e9].map(|it| Light { position: Vec2::splat(it), ..LAMP });
        let map = lit(0.0, &[far[0], far[1], far[2], Light { reach_tiles: -1.0, ..LAMP }], |_| false);
        assert_eq!([map.at(Vec2::ZERO), map.at(Vec2::splat(-1e30))], [Vec3::ZERO; 2]);
    }
}

//! Scrolls the parallax layers behind the wall.

use super::look::Look;
use crate::world::render::{ART_PIXELS_PER_TILE, Backdrop, LAYERS, Projection, Sheet};
use cinderkeep_engine::glam::{Vec2, vec2};

/// In art pixels.
const LAYER_SIZE: Vec2 = vec2(768.0, 544.0);
/// Each layer's speed, as a fraction of the map's.
const PARALLAX: [f32; LAYERS] = [0.1, 0.24, 0.42];

pub fn behind(view: Projection, look: &Look, map_size: Vec2) -> Backdrop {
    let (min, max) = view.bounds();
    let [shown, map_size] = [max - min, map_size].map(|tiles| tiles * ART_PIXELS_PER_TILE);
    let from_middle = min.midpoint(max) * ART_PIXELS_PER_TILE - map_size / 2.0;
    let centred = (LAYER_SIZE - shown) / 2.0;
    // A layer does not repeat upward, so in a tall map it slides more slowly, to last the whole way.
    let rise = (2.0 * centred.y / PARALLAX[LAYERS - 1] / (map_size.y - shown.y).max(1.0)).min(1.0);
    let corners = std::array::from_fn(|layer| {
        let corner = centred + from_middle * vec2(1.0, rise) * PARALLAX[layer];
        vec2(
            corner.x.rem_euclid(LAYER_SIZE.x),
            corner.y.clamp(0.0, 2.0 * centred.y) + layer as f32 * LAYER_SIZE.y,
        )
        .as_uvec2()
    });
    Backdrop { sheet: Sheet::new(look.pictures.layers), corners }
}

#[cfg(test)]
mod tests {
    use super::super::look::LOOKS;
    use super::*;

    const WINDOW: Vec2 = vec2(1280.0, 720.0);

    fn corners(centre: Vec2, map_size: Vec2) -> [Vec2; LAYERS] {
        behind(Projection::new(WINDOW, centre), &LOOKS[0], map_size).corners.map(|corner| corner.as_vec2())
    }

    #[test]
    fn every_look_has_its_layers_and_nothing_shows_through_the_farthest() {
        for look in &LOOKS {
            let image = Sheet::new(look.pictures.layers).decode();
            assert_eq!(vec2(image.width.into(), image.height.into()), LAYER_SIZE * vec2(1.0, LAYERS as f32));
            let farthest = &image.get_image_data()[..LAYER_SIZE.element_product() as usize];
            assert!(farthest.iter().all(|pixel| pixel[3] == u8::MAX), "{}", look.name);
        }
    }

    #[test]
    fn nearer_layers_slide_faster_but_more_slowly_than_the_map() {
        let [before, after] = [30.0, 34.0].map(|at| corners(Vec2::splat(at), Vec2::splat(60.0)));
        let [far, middle, near] = std::array::from_fn(|layer| after[layer] - before[layer]);
        for pair in [Vec2::ZERO, far, middle, near, Vec2::splat(4.0 * ART_PIXELS_PER_TILE)].windows(2) {
            assert!(pair[0].cmplt(pair[1]).all(), "{pair:?}");
        }
    }

    #[test]
    fn no_view_of_a_map_of_any_height_runs_off_a_layer() {
        for (height, share) in
            [3.0, 40.0, 2048.0].into_iter().flat_map(|it| [-1.0, 0.0, 1.0, 2.0].map(|at| (it, at)))
        {
            for (layer, corner) in
                corners(vec2(5.0, height * share), vec2(60.0, height)).into_iter().enumerate()
            {
                let top = corner.y - layer as f32 * LAYER_SIZE.y;
                assert!(top >= 0.0 && top + WINDOW.y / 2.0 <= LAYER_SIZE.y, "{top} at {share} of {height}");
            }
        }
    }
}

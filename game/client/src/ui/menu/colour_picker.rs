use super::form::{Form, shapes};
use crate::ui::font::DOT;
use crate::ui::hud::{self, ACCENT, DIM, TEXT};
use crate::world::render::colour::{self, PLAYER_COLOURS};
use cinderkeep_assets::figures::{KNIGHT, KNIGHT_FRAME_PIXELS};
use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, TextureHandle, TextureOptions, Vec2, vec2};

pub const HEIGHT: f32 = 84.0;
const CELL_WIDTH: f32 = 48.0;
/// Rows of the knight's sheet.
const METAL: f32 = 0.0;
const CLOTH: f32 = 1.0;
const EYES: f32 = 6.0;

pub struct ColourPicker(TextureHandle);

impl ColourPicker {
    pub fn load(context: &egui::Context) -> Self {
        Self(context.load_texture("knights", hud::art::decode(KNIGHT), TextureOptions::NEAREST))
    }

    /// The first cell leaves the choice to the server.
    pub fn choose(&self, form: &mut Form, chosen: &mut Option<u8>) {
        let options: Vec<Option<u8>> =
            [None].into_iter().chain((0..PLAYER_COLOURS.len() as u8).map(Some)).collect();
        let row = form.labelled("Colour", HEIGHT);
        let step = row.step() + isize::from(row.is_confirmed());
        if form.click_if(step != 0) {
            let place = chosen.map_or(0, |index| isize::from(index) + 1) + step;
            *chosen = options[place.rem_euclid(options.len() as isize) as usize];
        }
        let mut space = row.area.shrink2(vec2(0.0, 2.0 * DOT));
        for option in options {
            let width = if option.is_some() {
                CELL_WIDTH
            } else {
                space.width() - CELL_WIDTH * PLAYER_COLOURS.len() as f32
            };
            let cell;
            (cell, space) = space.split_left_right_at_x(space.left() + width);
            let response = form.clickable(cell, Sense::CLICK);
            if form.click_if(response.clicked()) {
                *chosen = option;
            }
            let (painter, is_chosen) = (form.painter(), *chosen == option);
            if is_chosen || response.hovered() {
                shapes::notched(painter, cell, if is_chosen { ACCENT } else { shapes::IRON_EDGE });
            }
            let (fill, text) = if is_chosen { (shapes::IRON_EDGE, TEXT) } else { (shapes::IRON, DIM) };
            shapes::notched(painter, cell.shrink(DOT), fill);
            match option {
                Some(index) => self.draw(painter, cell.center(), PLAYER_COLOURS[usize::from(index)]),
                None => shapes::line(painter, cell, Align2::CENTER_CENTER, "Any", text),
            }
        }
    }

    fn draw(&self, painter: &Painter, centre: Pos2, cloth: colour::Colour) {
        let frame = Vec2::from(KNIGHT_FRAME_PIXELS.map(f32::from));
        let share = frame / self.0.size_vec2();
        // The figure stands a little left of its frame's middle, and above it.
        let area = Rect::from_center_size(centre + vec2(DOT, DOT), frame * DOT);
        for (row, tint) in [(METAL, Color32::WHITE), (CLOTH, hud::opaque(cloth)), (EYES, Color32::WHITE)] {
            painter.image(self.0.id(), area, Rect::from_min_size([0.0, row * share.y].into(), share), tint);
        }
    }
}

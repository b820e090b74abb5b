//! The logo, the icons and the frame of panels, as egui shapes.

use crate::ui::font::DOT;
use crate::world::weapon_visuals;
use cinderkeep_assets::interface::{FRAME, ICON_ROW_PIXELS, ICONS, Icon, LOGO};
use cinderkeep_sim::Cause;
use egui::{
    Color32, ColorImage, Mesh, Pos2, Rect, Sense, Shape, TextureHandle, TextureOptions, Ui, Vec2,
    emath::GuiRounding, pos2,
};
use macroquad::texture::Image;
use std::sync::Arc;

/// From a panel's edge to its contents, in points.
pub const PANEL_MARGIN: f32 = 20.0;

struct InterfaceArt {
    logo: TextureHandle,
    frame: TextureHandle,
    icons: TextureHandle,
    /// The opaque bounds of each icon, in the texture's pixels.
    icon_areas: Vec<Rect>,
}

impl InterfaceArt {
    /// Loaded on first use, and kept by the context.
    fn of(context: &egui::Context) -> Arc<Self> {
        let id = egui::Id::new("interface art");
        context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
            let [logo, frame, icons] = [LOGO, FRAME, ICONS].map(decode);
            let icon_areas =
                (0..icons.height() / ICON_ROW_PIXELS).map(|row| drawn_area(&icons, row)).collect();
            let [logo, frame, icons] =
                [logo, frame, icons].map(|it| context.load_texture("interface", it, TextureOptions::NEAREST));
            let art = Arc::new(Self { logo, frame, icons, icon_areas });
            context.data_mut(|data| data.insert_temp(id, art.clone()));
            art
        })
    }
}

pub fn decode(png: &[u8]) -> ColorImage {
    let image = Image::from_file_with_format(png, None).expect("embedded pictures are PNGs");
    ColorImage::from_rgba_unmultiplied([image.width(), image.height()], &image.bytes)
}

fn drawn_area(icons: &ColorImage, row: usize) -> Rect {
    let rows = row * ICON_ROW_PIXELS..(row + 1) * ICON_ROW_PIXELS;
    let drawn = rows.flat_map(|y| (0..icons.width()).map(move |x| (x, y))).filter(|&at| icons[at].a() > 0);
    let squares = drawn.map(|(x, y)| Rect::from_min_size(pos2(x as f32, y as f32), Vec2::splat(1.0)));
    squares.fold(Rect::NOTHING, Rect::union)
}

/// `pixels` of `texture`, stretched over `area`.
fn add_part(mesh: &mut Mesh, texture: &TextureHandle, pixels: Rect, area: Rect, tint: Color32) {
    let share = |pixel: Pos2| (pixel.to_vec2() / texture.size_vec2()).to_pos2();
    mesh.add_rect_with_uv(area, Rect::from_min_max(share(pixels.min), share(pixels.max)), tint);
}

/// Moves `area` onto whole pixels, keeping its size.
pub(super) fn snapped(context: &egui::Context, area: Rect) -> Rect {
    Rect::from_min_size(area.min.round_to_pixels(context.pixels_per_point()), area.size())
}

/// The game's name. It is crisp at a whole `scale`.
pub fn logo(ui: &mut Ui, scale: f32) {
    let logo = &InterfaceArt::of(ui.ctx()).logo;
    let (area, _) = ui.allocate_exact_size(logo.size_vec2() * DOT * scale, Sense::hover());
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    ui.painter().image(logo.id(), snapped(ui.ctx(), area), whole, Color32::WHITE);
}

pub(super) fn icon_of(cause: Cause) -> Icon {
    match cause {
        Cause::Weapon(kind) => weapon_visuals::of(kind).icon,
        Cause::Spikes => Icon::Spikes,
        Cause::Lava => Icon::Lava,
        Cause::Fall => Icon::Fall,
        Cause::GaveUp => Icon::Skull,
        Cause::Sword => Icon::Sword,
        Cause::Keg => Icon::Keg,
        Cause::ThrownProp => Icon::Orb,
    }
}

pub(super) fn icon_size(context: &egui::Context, icon: Icon) -> Vec2 {
    InterfaceArt::of(context).icon_areas[icon as usize].size() * DOT
}

pub(super) fn icon(context: &egui::Context, icon: Icon, area: Rect, tint: Color32) -> Shape {
    let art = InterfaceArt::of(context);
    let mut mesh = Mesh::with_texture(art.icons.id());
    add_part(&mut mesh, &art.icons, art.icon_areas[icon as usize], snapped(context, area), tint);
    mesh.into()
}

/// A dark panel with a nine-slice frame.
pub fn panel(context: &egui::Context, area: Rect) -> Shape {
    let (frame, area) = (&InterfaceArt::of(context).frame, area.round_to_pixels(context.pixels_per_point()));
    let side = frame.size_vec2().x;
    let corner = side / 2.0 - 1.0;
    let cuts = |from: f32, to: f32, corner: f32| [from, from + corner, to - corner, to];
    let pixels = cuts(0.0, side, corner);
    let [xs, ys] = [area.x_range(), area.y_range()].map(|range| cuts(range.min, range.max, corner * DOT));
    let mut mesh = Mesh::with_texture(frame.id());
    for (x, y) in (0..3).flat_map(|x| (0..3).map(move |y| (x, y))) {
        let cell = |xs: [f32; 4], ys: [f32; 4]| Rect::from_x_y_ranges(xs[x]..=xs[x + 1], ys[y]..=ys[y + 1]);
        add_part(&mut mesh, frame, cell(pixels, pixels), cell(xs, ys), Color32::WHITE);
    }
    mesh.into()
}

//! Crates and orbs, in the colour of whoever last handled them.

use super::art::{self, PROPS};
use super::effects::Effects;
use super::figure::{hand, knight::Livery};
use super::timing::Clock;
use crate::paint::colour::{self, WHITE, rgb};
use crate::paint::{ART_PIXEL, Canvas, Colour, Sprite};
use crate::prop_tracks::{Deed, Happening, PropTracks};
use crate::roster::own_character;
use cinderkeep_engine::{Ref, Scene, Vec2, World};
use cinderkeep_sim::{Map, PlayerCharacter, Prop, PropKind, Reach};
use std::f32::consts::TAU;

pub const NEUTRAL: Colour = rgb(0xa8a4bc);
/// A trail starts at the first speed, and is longest from the second.
const TRAIL_TILES_PER_S: [f32; 2] = [11.0, 20.0];
const TRAIL_S: f32 = 0.08;
const TRAIL_GHOSTS: u8 = 5;
const MAX_TRAILS: usize = 24;
const TETHER_LINKS: u8 = 10;
/// A holder and its prop are farther apart only while a claim is being put right.
const LONGEST_TETHER_TILES: f32 = 5.0;

/// The columns of the sheet.
#[derive(Clone, Copy)]
enum Layer {
    Body,
    Dye,
    Halo,
    Gloss,
}

#[derive(Default)]
pub struct Props {
    tracks: PropTracks,
    /// For the one that the player would grab.
    pub reach: Option<Reach>,
}

impl Props {
    pub fn animate(&mut self, scene: &Scene, map: &Map, effects: &mut Effects, clock: Clock) {
        let world = scene.world();
        for Happening { deed, position, .. } in self.tracks.follow(world, map, clock.dt) {
            match deed {
                Deed::Grabbed(player) => effects.grab(position, Livery::of(player, world).colour),
                Deed::Released(_) => {}
                Deed::Knocked { force, away } => effects.knock(position - away * 0.45, away, force),
                Deed::Returned { from } => {
                    [from, position].into_iter().for_each(|at| effects.pop(at, NEUTRAL))
                }
            }
        }
        self.reach = own_character(scene).and_then(|character| Reach::nearest(map, world, character));
    }

    pub fn draw_loose(&self, canvas: &mut Canvas, world: &World, seconds: f32) {
        let view = canvas.projection();
        let loose = || {
            world
                .iter::<Prop>()
                .filter(move |(_, it)| it.custody.holder().is_none() && view.shows(it.motion.position, 3.0))
        };
        let trails = loose().filter_map(|(id, prop)| Some((prop, self.trail(id, prop)?)));
        trails.take(MAX_TRAILS).for_each(|(prop, tail)| draw_trail(canvas, prop, tail, dye(prop, world)));
        loose().for_each(|(_, prop)| draw_body(canvas, prop, dye(prop, world)));
        if let Some(prop) = self.reach.and_then(|reach| world.get(reach.prop)) {
            let (at, pulse) = (view.on_pixel(prop.motion.position), 0.85 + 0.15 * (seconds * 9.0).sin());
            canvas.glow(at, 1.1, colour::light(WHITE, 0.2 * pulse));
            canvas.sprite(layer(prop, Layer::Halo).tint(WHITE * pulse), at);
        }
    }

    /// From a loose prop to the end of its trail, if it is fast enough for one.
    pub fn trail(&self, id: Ref<Prop>, prop: &Prop) -> Option<Vec2> {
        let ([slowest, fastest], velocity) = (TRAIL_TILES_PER_S, self.tracks.velocity(id));
        let share = ((velocity.length() - slowest) / (fastest - slowest)).min(1.0);
        (share > 0.0 && prop.custody.holder().is_none())
            .then(|| -velocity.clamp_length_max(fastest) * TRAIL_S * share)
    }
}

/// These go over the figures, whose weapons would hide them.
pub fn draw_held(canvas: &mut Canvas, world: &World, seconds: f32) {
    for (_, prop) in world.iter::<Prop>() {
        let Some(holder) = prop.custody.holder() else { continue };
        let (at, dye) = (canvas.projection().on_pixel(prop.motion.position), dye(prop, world));
        let bright = dye.lerp(WHITE, 0.35);
        canvas.glow(at, 1.3, colour::light(dye, 0.45));
        if let Some((_, holder)) = world.owned_by::<PlayerCharacter>(holder) {
            draw_tether(canvas, holder.position, at, bright, seconds);
        }
        canvas.sprite(layer(prop, Layer::Halo).tint(bright), at);
        draw_body(canvas, prop, dye);
    }
}

pub fn dye(prop: &Prop, world: &World) -> Colour {
    prop.custody.mover().map_or(NEUTRAL, |player| Livery::of(player, world).colour)
}

fn layer(prop: &Prop, layer: Layer) -> Sprite {
    PROPS.frame(layer as u16, u16::from(prop.kind == PropKind::Orb)).turn(prop.motion.angle.direction())
}

fn draw_body(canvas: &mut Canvas, prop: &Prop, dye: Colour) {
    let at = canvas.projection().on_pixel(prop.motion.position);
    canvas.sprite(layer(prop, Layer::Body).tint(colour::lit(WHITE, canvas.light_at(at))), at);
    canvas.sprite(layer(prop, Layer::Dye).tint(dye), at);
    if prop.kind == PropKind::Orb {
        canvas.sprite(layer(prop, Layer::Gloss).turn(Vec2::X), at);
    }
}

fn draw_trail(canvas: &mut Canvas, prop: &Prop, tail: Vec2, dye: Colour) {
    for ghost in 1..=TRAIL_GHOSTS {
        let back = f32::from(ghost) / f32::from(TRAIL_GHOSTS);
        let light = colour::light(dye, 0.42 - 0.32 * back);
        for part in [Layer::Body, Layer::Dye] {
            let sprite = layer(prop, part).flash(1.0).scale(Vec2::splat(0.95 - 0.6 * back)).tint(light);
            canvas.sprite(sprite, prop.motion.position + tail * back);
        }
    }
}

/// Two strands that wind around each other from the holder's hand.
fn draw_tether(canvas: &mut Canvas, holder: Vec2, end: Vec2, dye: Colour, seconds: f32) {
    let way = (end - holder).normalize_or(Vec2::X);
    let start = hand::grip(holder, way) - way * 3.0 * ART_PIXEL;
    if start.distance(end) > LONGEST_TETHER_TILES {
        return;
    }
    for strand in [-1.0, 1.0] {
        let point = |link: u8| {
            let along = f32::from(link) / f32::from(TETHER_LINKS);
            let sway = strand * ((along - seconds * 3.0) * TAU).sin() * (1.0 + 7.0 * along) * ART_PIXEL;
            start.lerp(end, along) + way.perp() * sway
        };
        (0..TETHER_LINKS).for_each(|link| art::line(canvas, point(link), point(link + 1), 1.0, dye));
    }
}

//! Props, in the colour of whoever last handled them.

use super::art::{self, PROPS};
use super::character_view::{held_weapon, knight::Skin};
use super::effects::Effects;
use super::timing::AnimationClock;
use crate::common::players::own_character;
use crate::world::prop_tracker::{PropAction, PropEvent, PropTracker};
use crate::world::render::colour::{self, FLAME, WHITE, rgb};
use crate::world::render::{ART_PIXEL, Canvas, Colour, Sprite};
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
/// A holder and its prop are farther apart than this only while a mispredicted grab is being corrected.
const LONGEST_TETHER_TILES: f32 = 5.0;

/// The columns of the sheet.
#[derive(Clone, Copy)]
enum PropLayer {
    Body,
    Dye,
    Halo,
    Gloss,
}

#[derive(Default)]
pub struct PropsView {
    tracker: PropTracker,
    /// The prop that the player would grab.
    pub reach: Option<Reach>,
}

impl PropsView {
    pub fn animate(&mut self, scene: &Scene, map: &Map, effects: &mut Effects, clock: AnimationClock) {
        let world = scene.world();
        for PropEvent { action, position, .. } in self.tracker.update(world, map, clock.dt) {
            match action {
                PropAction::Grabbed(player) => effects.grab(position, Skin::of(player, world).colour),
                PropAction::Released(_) => {}
                PropAction::Knocked { force, away } => effects.knock(position - away * 0.45, away, force),
                PropAction::Returned { from } => {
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
            canvas.sprite(layer(prop, PropLayer::Halo).tint(WHITE * pulse), at);
        }
    }

    /// The vector from a loose prop to the end of its trail, if it is fast enough to have one.
    pub fn trail(&self, id: Ref<Prop>, prop: &Prop) -> Option<Vec2> {
        let ([slowest, fastest], velocity) = (TRAIL_TILES_PER_S, self.tracker.velocity(id));
        let share = ((velocity.length() - slowest) / (fastest - slowest)).min(1.0);
        (share > 0.0 && prop.custody.holder().is_none())
            .then(|| -velocity.clamp_length_max(fastest) * TRAIL_S * share)
    }
}

/// Held props are drawn over the characters, whose weapons would otherwise hide them.
pub fn draw_held(canvas: &mut Canvas, world: &World, seconds: f32) {
    for (_, prop) in world.iter::<Prop>() {
        let Some(holder) = prop.custody.holder() else { continue };
        let (at, dye) = (canvas.projection().on_pixel(prop.motion.position), dye(prop, world));
        let bright = dye.lerp(WHITE, 0.35);
        canvas.glow(at, 1.3, colour::light(dye, 0.45));
        if let Some((_, holder)) = world.owned_by::<PlayerCharacter>(holder) {
            draw_tether(canvas, holder.position, at, bright, seconds);
        }
        canvas.sprite(layer(prop, PropLayer::Halo).tint(bright), at);
        draw_body(canvas, prop, dye);
    }
}

pub fn dye(prop: &Prop, world: &World) -> Colour {
    prop.custody.mover().map_or(NEUTRAL, |player| Skin::of(player, world).colour)
}

fn layer(prop: &Prop, layer: PropLayer) -> Sprite {
    PROPS.frame(layer as u16, prop.kind as u16).turn(prop.motion.angle.direction())
}

fn draw_body(canvas: &mut Canvas, prop: &Prop, dye: Colour) {
    let at = canvas.projection().on_pixel(prop.motion.position);
    canvas.sprite(layer(prop, PropLayer::Body).tint(canvas.light_at(at)), at);
    canvas.sprite(layer(prop, PropLayer::Dye).tint(dye), at);
    if prop.kind == PropKind::Orb {
        canvas.sprite(layer(prop, PropLayer::Gloss).turn(Vec2::X), at);
    }
    if prop.fuse.is_some() {
        canvas.glow(at, 1.6, colour::light(FLAME, 0.7));
        canvas.sprite(layer(prop, PropLayer::Halo).tint(FLAME), at);
    }
}

fn draw_trail(canvas: &mut Canvas, prop: &Prop, tail: Vec2, dye: Colour) {
    for ghost in 1..=TRAIL_GHOSTS {
        let back = f32::from(ghost) / f32::from(TRAIL_GHOSTS);
        let light = colour::light(dye, 0.42 - 0.32 * back);
        for part in [PropLayer::Body, PropLayer::Dye] {
            let sprite = layer(prop, part).flash(1.0).scale(Vec2::splat(0.95 - 0.6 * back)).tint(light);
            canvas.sprite(sprite, prop.motion.position + tail * back);
        }
    }
}

/// Two strands that wind around each other from the holder's hand.
fn draw_tether(canvas: &mut Canvas, holder: Vec2, end: Vec2, dye: Colour, seconds: f32) {
    let way = (end - holder).normalize_or(Vec2::X);
    let start = held_weapon::grip(holder, way) - way * 3.0 * ART_PIXEL;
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

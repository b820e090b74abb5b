//! The plate along the bottom of a replay: its timeline, its buttons and its clock.

mod buttons;
mod drawing;
#[cfg(test)]
mod tests;

pub use drawing::draw_stop;

use super::cast::Cast;
use super::timeline::{Jump, Timeline};
use super::transport::Transport;
use crate::hud;
use crate::input::Command;
use crate::typeface::DOT;
use cinderkeep_engine::PlayerId;
use cinderkeep_host::recording::KillMark;
use egui::{Event, InputState, PointerButton, Pos2, Rect, vec2};
use std::time::Duration;

/// How far to the side of a kill's mark the pointer still means it.
const MARK_REACH: f32 = 3.0 * DOT;

/// What the mouse asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Command(Command),
    Jump(Jump),
}

/// What the deck shows.
pub struct Reading<'a> {
    pub timeline: &'a Timeline,
    pub transport: &'a Transport,
    pub now: Duration,
    pub is_complete: bool,
    pub is_damaged: bool,
    /// Why the picture stands still, where the file is damaged.
    pub fault: Option<String>,
    pub followed: Option<PlayerId>,
    pub cast: &'a Cast,
}

struct Layout {
    plate: Rect,
    /// The strip of kills, and the groove below it.
    marks: Rect,
    groove: Rect,
    /// What of the plate answers the pointer as the timeline.
    track: Rect,
    row: Rect,
}

impl Layout {
    fn of(screen: Rect) -> Self {
        let plate = hud::beside_plate(screen);
        let inside = plate.shrink2(vec2(6.0 * DOT, 0.0));
        let band = |from: f32, to: f32| inside.with_min_y(plate.top() + from).with_max_y(plate.top() + to);
        let track = plate.with_max_y(plate.top() + 28.0);
        Self { plate, marks: band(6.0, 12.0), groove: band(16.0, 24.0), track, row: band(28.0, 52.0) }
    }

    fn share_at(&self, x: f32) -> f32 {
        (x - self.groove.left()) / self.groove.width()
    }

    fn x_of(&self, share: f32) -> f32 {
        self.groove.left() + (self.groove.width() * share / DOT).round() * DOT
    }

    fn mark_at<'a>(&self, pointer: Pos2, timeline: &'a Timeline) -> Option<&'a KillMark> {
        timeline.mark_near(self.share_at(pointer.x), MARK_REACH / self.groove.width())
    }
}

#[derive(Default)]
pub struct Deck {
    /// Where the pointer last was, while it drags along the timeline.
    dragged_to: Option<f32>,
    /// As last drawn, in physical pixels.
    area: Option<Rect>,
}

impl Deck {
    pub fn is_dragged(&self) -> bool {
        self.dragged_to.is_some()
    }

    /// Whether a click at `pixel` is the deck's.
    pub fn covers(&self, pixel: cinderkeep_engine::Vec2) -> bool {
        self.area.is_some_and(|area| area.contains(pixel.to_array().into()))
    }

    /// Goes by the events, since a slow frame can hold a whole click.
    pub fn listen(&mut self, input: &InputState, screen: Rect, timeline: &Timeline) -> Vec<Request> {
        let (layout, mut requests) = (Layout::of(screen), Vec::new());
        for event in &input.events {
            match *event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                    let mark = layout.mark_at(pos, timeline).filter(|_| pos.y < layout.groove.top() - DOT);
                    match (layout.track.contains(pos), mark) {
                        (true, Some(mark)) => requests.push(Request::Jump(Jump::to_kill(mark))),
                        (true, None) => {
                            self.dragged_to = Some(f32::NEG_INFINITY);
                            requests.extend(self.drag(pos.x, &layout, timeline));
                        }
                        (false, _) => requests.extend(buttons::at(pos, layout.row).map(Request::Command)),
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, .. } => self.dragged_to = None,
                Event::PointerMoved(pos) => requests.extend(self.drag(pos.x, &layout, timeline)),
                _ => {}
            }
        }
        requests
    }

    pub fn let_go(&mut self) {
        self.dragged_to = None;
    }

    fn drag(&mut self, x: f32, layout: &Layout, timeline: &Timeline) -> Option<Request> {
        let was = std::mem::replace(self.dragged_to.as_mut()?, x);
        ((x - was).abs() > 0.0).then(|| Request::Jump(Jump::to(timeline.time_at(layout.share_at(x)))))
    }
}

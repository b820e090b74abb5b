//! The control bar along the bottom of a replay: its timeline, buttons and clock.

mod buttons;
mod drawing;
#[cfg(test)]
mod tests;

pub use drawing::draw_stop_reason;

use super::playback::BarRequest;
use super::timeline::{ReplayTimeline, Seek};
use crate::ui::font::DOT;
use crate::ui::hud;
use cinderkeep_host::KillMark;
use egui::{Event, InputState, PointerButton, Pos2, Rect, vec2};

/// How far to the side of a kill's mark the pointer still selects it.
const MARK_REACH: f32 = 3.0 * DOT;

struct BarLayout {
    panel: Rect,
    /// The strip of kill marks above the slider.
    marks: Rect,
    slider: Rect,
    /// The part of the panel in which a click seeks.
    track: Rect,
    row: Rect,
}

impl BarLayout {
    fn of(screen: Rect) -> Self {
        let panel = hud::beside_panel(screen);
        let inside = panel.shrink2(vec2(6.0 * DOT, 0.0));
        let band = |from: f32, to: f32| inside.with_min_y(panel.top() + from).with_max_y(panel.top() + to);
        let track = panel.with_max_y(panel.top() + 28.0);
        Self { panel, marks: band(6.0, 12.0), slider: band(16.0, 24.0), track, row: band(28.0, 52.0) }
    }

    fn share_at(&self, x: f32) -> f32 {
        (x - self.slider.left()) / self.slider.width()
    }

    fn x_of(&self, share: f32) -> f32 {
        self.slider.left() + (self.slider.width() * share / DOT).round() * DOT
    }

    fn mark_at<'a>(&self, pointer: Pos2, timeline: &'a ReplayTimeline) -> Option<&'a KillMark> {
        timeline.mark_near(self.share_at(pointer.x), MARK_REACH / self.slider.width())
    }
}

#[derive(Default)]
pub struct ControlBar {
    /// Where the pointer last was, while it drags along the timeline.
    dragged_to: Option<f32>,
    /// As last drawn, in physical pixels.
    area: Option<Rect>,
}

impl ControlBar {
    pub fn is_dragged(&self) -> bool {
        self.dragged_to.is_some()
    }

    pub fn covers(&self, pixel: cinderkeep_engine::Vec2) -> bool {
        self.area.is_some_and(|area| area.contains(pixel.to_array().into()))
    }

    /// Reads the events instead of the button's state, because a slow frame can contain a whole click.
    pub fn handle_input(
        &mut self,
        input: &InputState,
        screen: Rect,
        timeline: &ReplayTimeline,
    ) -> Vec<BarRequest> {
        let (layout, mut requests) = (BarLayout::of(screen), Vec::new());
        for event in &input.events {
            match *event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                    let mark = layout.mark_at(pos, timeline).filter(|_| pos.y < layout.slider.top() - DOT);
                    match (layout.track.contains(pos), mark) {
                        (true, Some(mark)) => requests.push(BarRequest::Seek(Seek::to_kill(mark))),
                        (true, None) => {
                            self.dragged_to = Some(f32::NEG_INFINITY);
                            requests.extend(self.drag(pos.x, &layout, timeline));
                        }
                        (false, _) => {
                            let button = buttons::at(pos, layout.row, buttons::PAUSE);
                            requests.extend(button.map(|(command, _)| BarRequest::Command(command)));
                        }
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, .. } => self.dragged_to = None,
                Event::PointerMoved(pos) => requests.extend(self.drag(pos.x, &layout, timeline)),
                _ => {}
            }
        }
        requests
    }

    pub fn end_drag(&mut self) {
        self.dragged_to = None;
    }

    fn drag(&mut self, x: f32, layout: &BarLayout, timeline: &ReplayTimeline) -> Option<BarRequest> {
        let was = std::mem::replace(self.dragged_to.as_mut()?, x);
        ((x - was).abs() > 0.0).then(|| BarRequest::Seek(Seek::to(timeline.time_at(layout.share_at(x)))))
    }
}

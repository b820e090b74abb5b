//! How the deck looks.

use super::buttons::{self, Face};
use super::{Deck, Layout, Reading};
use crate::hud::{DANGER, DIM, EMBER, INK, IRON, Pen, Span, TEXT};
use crate::replay::cast::Cast;
use crate::typeface::DOT;
use cinderkeep_assets::interface::Icon;
use cinderkeep_host::recording::KillMark;
use egui::{Align2, Pos2, Rect, pos2, vec2};
use std::time::Duration;

impl Deck {
    pub fn draw(&mut self, pen: &Pen, reading: &Reading<'_>, pointer: Option<Pos2>) {
        let Reading { timeline, transport, now, .. } = *reading;
        let layout = Layout::of(pen.screen());
        self.area = Some(layout.plate * pen.painter.pixels_per_point());
        pen.rimmed(layout.plate, IRON);
        draw_track(pen, &layout, reading);
        let playing = match (now >= timeline.length(), transport.is_paused) {
            (true, _) => Face::Again,
            (false, true) => Face::Play,
            (false, false) => Face::Pause,
        };
        buttons::draw(pen, layout.row, playing, transport.speed_name(), pointer);
        let total = format!(" / {}", clock(timeline.length()));
        let times = [Span::new(&clock(now), TEXT), Span::new(&total, DIM)];
        let times = pen.plain(layout.row.right_center(), Align2::RIGHT_CENTER, &times);
        if !reading.is_complete {
            let note = [Span::new(if reading.is_damaged { "Damaged" } else { "Cut off" }, DANGER)];
            pen.plain(times.left_center() - vec2(6.0 * DOT, 0.0), Align2::RIGHT_CENTER, &note);
        }
        let Some(pointer) = pointer else { return };
        if layout.track.contains(pointer) || self.is_dragged() {
            let mark = layout.mark_at(pointer, timeline).filter(|_| !self.is_dragged());
            let time = mark.map_or(timeline.time_at(layout.share_at(pointer.x)), |mark| mark.time);
            let x = layout.x_of(timeline.share_of(time));
            pen.fill(Rect::from_x_y_ranges(x..=x + DOT, layout.marks.top()..=layout.groove.bottom()), TEXT);
            let story = mark.into_iter().flat_map(|mark| story(mark, reading.cast));
            draw_tip(
                pen,
                x,
                &layout,
                &Vec::from_iter([Span::new(&clock(time), DIM)].into_iter().chain(story)),
            );
        } else if let Some(tip) = buttons::tip_at(pointer, layout.row, playing) {
            draw_tip(pen, pointer.x, &layout, &[Span::new(tip, TEXT)]);
        }
    }
}

/// Says why the picture stands still, unless that is a pause or the true end.
pub fn draw_stop(pen: &Pen, reading: &Reading<'_>) {
    let ending = "The recording was cut off here";
    let cut_off = (!reading.is_complete && !reading.is_damaged && reading.now >= reading.timeline.length())
        .then_some(ending);
    if let Some(news) = reading.fault.as_deref().or(cut_off) {
        let (at, width) = (pen.screen().lerp_inside(vec2(0.5, 0.3)), pen.screen().width() * 0.8);
        pen.paragraph(at, Align2::CENTER_CENTER, width, &[Span::new(news, EMBER)]);
    }
}

fn draw_track(pen: &Pen, layout: &Layout, reading: &Reading<'_>) {
    let Reading { timeline, followed, .. } = *reading;
    // The followed player's are taller, and go on top. A long match has many to a dot.
    for (is_followed, colour, rise) in [(false, DANGER.gamma_multiply(0.75), 0.0), (true, EMBER, DOT)] {
        let marks = timeline
            .marks()
            .iter()
            .filter(|it| followed.is_some_and(|p| it.victim == p || it.killer == Some(p)) == is_followed);
        let mut places = Vec::from_iter(marks.map(|mark| layout.x_of(timeline.share_of(mark.time))));
        places.dedup();
        for x in places {
            pen.fill(
                Rect::from_x_y_ranges(x..=x + DOT, layout.marks.top() - rise..=layout.marks.bottom()),
                colour,
            );
        }
    }
    let share = timeline.share_of(reading.now);
    pen.bar(layout.groove, &[(share, EMBER)]);
    let handle =
        Rect::from_center_size(pos2(layout.x_of(share), layout.groove.center().y), vec2(2.0, 6.0) * DOT);
    pen.plate(handle.expand(DOT), INK);
    pen.fill(handle, TEXT);
}

fn story(kill: &KillMark, cast: &Cast) -> Vec<Span> {
    let (skull, victim) = (Span::Icon(Icon::Skull), cast.name(kill.victim));
    match kill.killer {
        Some(killer) => vec![skull, cast.name(killer), Span::new(" killed ", TEXT), victim],
        None => vec![skull, victim, Span::new(" died", TEXT)],
    }
}

fn draw_tip(pen: &Pen, x: f32, layout: &Layout, spans: &[Span]) {
    let size = vec2(pen.width_of(spans) + 10.0 * DOT, 16.0 * DOT);
    let x = x.min(layout.plate.right() - size.x / 2.0).max(pen.screen().left() + size.x / 2.0);
    let plate = Align2::CENTER_BOTTOM.anchor_size(pos2(x, layout.plate.top() - 3.0 * DOT), size);
    pen.rimmed(plate, IRON);
    pen.plain(plate.center(), Align2::CENTER_CENTER, spans);
}

/// Rounded down, like any player's.
fn clock(time: Duration) -> String {
    crate::wording::clock_time(time.as_secs())
}

use super::{BarLayout, ControlBar, buttons};
use crate::app::replay::{playback::Playback, player_names::PlayerNames};
use crate::common::text::clock_time;
use crate::ui::font::DOT;
use crate::ui::hud::{ACCENT, DANGER, DIM, HudPainter, INK, IRON, Span, TEXT};
use cinderkeep_assets::interface::Icon;
use cinderkeep_host::KillMark;
use egui::{Align2, Pos2, Rect, pos2, vec2};

impl ControlBar {
    pub fn draw(&mut self, painter: &HudPainter, playback: &Playback, pointer: Option<Pos2>) {
        let Playback { timeline, controls, replay, names, .. } = playback;
        let (layout, now) = (BarLayout::of(painter.screen()), replay.position());
        self.area = Some(layout.panel * painter.inner.pixels_per_point());
        painter.bordered(layout.panel, IRON);
        draw_track(painter, &layout, playback);
        let playing = match (now >= timeline.length, controls.is_paused) {
            (true, _) => buttons::AGAIN,
            (false, true) => buttons::PLAY,
            (false, false) => buttons::PAUSE,
        };
        buttons::draw(painter, layout.row, playing, controls.speed_name(), pointer);
        let total = format!(" / {}", clock_time(timeline.length.as_secs()));
        let times = [Span::new(&clock_time(now.as_secs()), TEXT), Span::new(&total, DIM)];
        let times = painter.plain(layout.row.right_center(), Align2::RIGHT_CENTER, &times);
        if !replay.is_complete() {
            let note = [Span::new(if replay.damage().is_some() { "Damaged" } else { "Cut off" }, DANGER)];
            painter.plain(times.left_center() - vec2(6.0 * DOT, 0.0), Align2::RIGHT_CENTER, &note);
        }
        let Some(pointer) = pointer else { return };
        if layout.track.contains(pointer) || self.is_dragged() {
            let mark = layout.mark_at(pointer, timeline).filter(|_| !self.is_dragged());
            let time = mark.map_or(timeline.time_at(layout.share_at(pointer.x)), |mark| mark.time);
            let x = layout.x_of(timeline.share_of(time));
            painter
                .fill(Rect::from_x_y_ranges(x..=x + DOT, layout.marks.top()..=layout.slider.bottom()), TEXT);
            let mut tip = vec![Span::new(&clock_time(time.as_secs()), DIM)];
            tip.extend(mark.into_iter().flat_map(|mark| describe_kill(mark, names)));
            draw_tip(painter, x, &layout, &tip);
        } else if let Some((_, icon)) = buttons::at(pointer, layout.row, playing) {
            draw_tip(painter, pointer.x, &layout, &[Span::new(icon.tooltip, TEXT)]);
        }
    }
}

/// Explains a damaged or cut-off file. Draws nothing for a pause or a normal end.
pub fn draw_stop_reason(painter: &HudPainter, playback: &Playback) {
    let Playback { replay, timeline, .. } = playback;
    let is_cut_off = !replay.is_complete() && replay.damage().is_none();
    let reason = match replay.fault() {
        Some(fault) => fault.to_string(),
        None if replay.is_in_gap() => "The file is damaged here, and goes on further along".into(),
        None if is_cut_off && replay.position() >= timeline.length => "The recording was cut off here".into(),
        None => return,
    };
    let (at, width) = (painter.screen().lerp_inside(vec2(0.5, 0.3)), painter.screen().width() * 0.8);
    painter.paragraph(at, Align2::CENTER_CENTER, width, &[Span::new(&reason, ACCENT)]);
}

fn draw_track(painter: &HudPainter, layout: &BarLayout, playback: &Playback) {
    let Playback { timeline, followed, replay, .. } = playback;
    // Marks that involve the followed player are taller and drawn last. In a long match many marks share a pixel.
    for (is_followed, colour, rise) in [(false, DANGER.gamma_multiply(0.75), 0.0), (true, ACCENT, DOT)] {
        let marks = timeline
            .marks()
            .iter()
            .filter(|it| followed.is_some_and(|p| it.victim == p || it.killer == Some(p)) == is_followed);
        let mut places = Vec::from_iter(marks.map(|mark| layout.x_of(timeline.share_of(mark.time))));
        places.dedup();
        for x in places {
            painter.fill(
                Rect::from_x_y_ranges(x..=x + DOT, layout.marks.top() - rise..=layout.marks.bottom()),
                colour,
            );
        }
    }
    let share = timeline.share_of(replay.position());
    painter.bar(layout.slider, &[(share, ACCENT)]);
    let handle =
        Rect::from_center_size(pos2(layout.x_of(share), layout.slider.center().y), vec2(2.0, 6.0) * DOT);
    painter.fill_rounded(handle.expand(DOT), INK);
    painter.fill(handle, TEXT);
}

fn describe_kill(kill: &KillMark, names: &PlayerNames) -> Vec<Span> {
    let (skull, victim) = (Span::Icon(Icon::Skull), names.name(kill.victim));
    match kill.killer {
        Some(killer) => vec![skull, names.name(killer), Span::new(" killed ", TEXT), victim],
        None => vec![skull, victim, Span::new(" died", TEXT)],
    }
}

fn draw_tip(painter: &HudPainter, x: f32, layout: &BarLayout, spans: &[Span]) {
    let size = vec2(painter.width_of(spans) + 10.0 * DOT, 16.0 * DOT);
    let x = x.min(layout.panel.right() - size.x / 2.0).max(painter.screen().left() + size.x / 2.0);
    let panel = Align2::CENTER_BOTTOM.anchor_size(pos2(x, layout.panel.top() - 3.0 * DOT), size);
    painter.boxed(panel, IRON, spans);
}

use super::*;
use crate::input::SpectatorCommand;
use cinderkeep_engine::PlayerId;
use egui::pos2;
use std::time::Duration;

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 720.0));

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() }
}

/// In a replay of 100 seconds, with a death half way.
fn requests(bar: &mut ControlBar, events: Vec<Event>) -> Vec<BarRequest> {
    let death = KillMark { time: Duration::from_secs(50), killer: None, victim: PlayerId(4) };
    let mut input = InputState::default();
    input.events = events;
    bar.handle_input(&input, SCREEN, &ReplayTimeline::new(Duration::from_secs(100), vec![death]))
}

fn seek(seconds: u64, follow: Option<PlayerId>) -> BarRequest {
    BarRequest::Seek(Seek { time: Duration::from_secs(seconds), follow })
}

#[test]
fn a_drag_seeks_wherever_the_pointer_goes_until_it_is_let_go() {
    let (mut bar, middle) = (ControlBar::default(), BarLayout::of(SCREEN).slider.center());
    let press = vec![button(middle, true), Event::PointerMoved(middle)];
    assert_eq!(requests(&mut bar, press), [seek(50, None)]);
    assert_eq!(requests(&mut bar, vec![Event::PointerMoved(Pos2::ZERO)]), [seek(0, None)]);
    assert_eq!(requests(&mut bar, vec![button(Pos2::ZERO, false), Event::PointerMoved(middle)]), []);
}

#[test]
fn a_click_on_a_mark_shows_its_kill_one_on_a_button_presses_it_and_one_elsewhere_does_nothing() {
    let layout = BarLayout::of(SCREEN);
    let click = |at| requests(&mut ControlBar::default(), vec![button(at, true), button(at, false)]);
    assert_eq!(click(layout.marks.center() + vec2(DOT, 0.0)), [seek(48, Some(PlayerId(4)))]);
    assert_eq!(
        click(layout.row.left_center() + vec2(DOT, 0.0)),
        [BarRequest::Command(SpectatorCommand::Pause)]
    );
    assert_eq!(click(SCREEN.center()), []);
}

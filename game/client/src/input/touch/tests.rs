use super::*;
use TouchPhase::{End, Move, Start};

const PHONE: Vec2 = Vec2::new(1298.0, 600.0);
const LEFT: Vec2 = Vec2::new(200.0, 400.0);
const RIGHT: Vec2 = Vec2::new(900.0, 400.0);

fn controls(mode: TouchMode) -> TouchControls {
    TouchControls { layout: TouchLayout { window: PHONE }, mode, ..TouchControls::default() }
}

fn frame(controls: &mut TouchControls, touches: &[(u32, TouchPhase, Vec2)]) -> (Intent, Vec<InputEvent>) {
    let touches =
        touches.iter().map(|&(finger, phase, position)| InputEvent::Touch { finger, phase, position });
    let (events, mut intent) = (touches.flat_map(|it| controls.handle(it)).collect(), Intent::default());
    controls.add_to(&mut intent);
    (intent, events)
}

#[test]
fn two_thumbs_run_jump_aim_and_fire_at_once_and_the_aim_stays_when_they_lift() {
    let mut controls = controls(TouchMode::All);
    let (run_and_jump, up) = (LEFT + Vec2::new(50.0, -60.0), RIGHT - Vec2::Y * 80.0);
    let (intent, events) =
        frame(&mut controls, &[(1, Start, LEFT), (2, Start, RIGHT), (1, Move, run_and_jump), (2, Move, up)]);
    assert!(intent.run.value() == 1.0 && intent.jump.pressed && intent.fire.held && events.is_empty());
    assert!(!frame(&mut controls, &[]).0.jump.pressed);
    let (intent, _) = frame(&mut controls, &[(1, End, run_and_jump), (2, End, up)]);
    assert!(intent.run.value() == 0.0 && !intent.jump.is_active() && !intent.fire.is_active());
    assert_eq!(intent.stick_aim, Some(Vec2::NEG_Y));
}

#[test]
fn a_small_push_aims_without_firing() {
    let (intent, _) =
        frame(&mut controls(TouchMode::All), &[(1, Start, RIGHT), (1, Move, RIGHT - Vec2::X * 40.0)]);
    assert_eq!((intent.stick_aim, intent.fire.is_active()), (Some(Vec2::NEG_X), false));
}

#[test]
fn a_thumb_that_has_gone_far_turns_round_without_coming_all_the_way_back() {
    let path = [(1, Start, LEFT), (1, Move, LEFT + Vec2::X * 400.0)];
    let mut controls = controls(TouchMode::All);
    frame(&mut controls, &path);
    assert_eq!(frame(&mut controls, &[(1, Move, LEFT + Vec2::X * 250.0)]).0.run.value(), -1.0);
}

#[test]
fn a_tap_within_one_frame_presses_a_button_and_in_a_menu_clicks_instead() {
    let (at, _) = TouchLayout { window: PHONE }.button(TouchButton::Jump);
    let tap = [(1, Start, at), (1, End, at)];
    assert!(frame(&mut controls(TouchMode::All), &tap).0.jump.pressed);
    let (intent, events) = frame(&mut controls(TouchMode::MenuButton), &tap);
    let click = [
        InputEvent::PointerMoved(at),
        InputEvent::ButtonDown(MouseButton::Left),
        InputEvent::ButtonUp(MouseButton::Left),
    ];
    assert!(!intent.jump.pressed && events == click);
}

#[test]
fn the_hook_button_is_held_in_the_direction_that_was_last_aimed_in() {
    let (mut controls, up) = (controls(TouchMode::All), RIGHT - Vec2::Y * 40.0);
    let (at, _) = controls.layout.button(TouchButton::Hook);
    let (intent, _) = frame(&mut controls, &[(1, Start, RIGHT), (1, Move, up), (1, End, up), (1, Start, at)]);
    assert_eq!((intent.hook, intent.stick_aim), (Button { held: true, pressed: true }, Some(Vec2::NEG_Y)));
}

#[test]
fn the_mouse_takes_the_aim_back() {
    let mut controls = controls(TouchMode::All);
    frame(&mut controls, &[(1, Start, RIGHT), (1, End, RIGHT)]);
    controls.handle(InputEvent::ButtonDown(MouseButton::Left));
    assert_eq!(frame(&mut controls, &[]).0.stick_aim, None);
}

#[test]
fn no_button_overlaps_another_or_leaves_the_window_in_any_shape() {
    for window in [PHONE, Vec2::new(800.0, 1731.0), Vec2::new(2048.0, 1536.0)] {
        let areas = TouchButton::ALL.map(|it| TouchLayout { window }.button(it));
        for (index, &(centre, size)) in areas.iter().enumerate() {
            assert!((centre - size / 2.0).min_element() >= 0.0 && (centre + size / 2.0).cmple(window).all());
            assert!(
                areas[..index]
                    .iter()
                    .all(|&(at, other)| (at - centre).abs().cmpge((size + other) / 2.0).any())
            );
        }
    }
}

use super::*;
use crate::platform::devices::{InputEvent, KeyCode, MouseButton, PadButton, PadEvent, Stick};
use cinderkeep_engine::{Button, Vec2};

fn sample(controls: &mut Controls) -> Intent {
    controls.sample(&Bindings::default(), &PadBindings::default())
}

fn down(controls: &mut Controls, key: KeyCode) {
    controls.handle(&InputEvent::key(key, Default::default()));
}

fn tap(controls: &mut Controls, key: KeyCode) {
    down(controls, key);
    controls.handle(&InputEvent::KeyUp(key));
}

fn jumps_in_ten_frames(controls: &mut Controls) -> usize {
    (0..10).filter(|_| sample(controls).jump.pressed).count()
}

#[test]
fn a_tap_within_one_frame_is_pressed_once_and_never_held() {
    let mut controls = Controls::new(Vec2::ZERO);
    tap(&mut controls, KeyCode::Space);
    assert_eq!(sample(&mut controls).jump, Button { held: false, pressed: true });
    assert_eq!(sample(&mut controls).jump, Button::default());
}

#[test]
fn two_taps_within_one_slow_frame_are_two_jumps() {
    let mut controls = Controls::new(Vec2::ZERO);
    tap(&mut controls, KeyCode::Space);
    tap(&mut controls, KeyCode::Space);
    assert_eq!(jumps_in_ten_frames(&mut controls), 2);
}

#[test]
fn a_key_that_repeats_is_one_press() {
    let mut controls = Controls::new(Vec2::ZERO);
    down(&mut controls, KeyCode::Space);
    down(&mut controls, KeyCode::Space);
    assert_eq!(jumps_in_ten_frames(&mut controls), 1);
    assert!(sample(&mut controls).jump.held);
}

#[test]
fn letting_go_of_one_of_two_keys_for_an_action_keeps_it_held() {
    let mut controls = Controls::new(Vec2::ZERO);
    down(&mut controls, KeyCode::D);
    tap(&mut controls, KeyCode::Right);
    assert!((0..5).all(|_| sample(&mut controls).run.value() == 1.0));
}

#[test]
fn leaving_the_window_stops_the_character() {
    let mut controls = Controls::new(Vec2::ZERO);
    down(&mut controls, KeyCode::D);
    controls.handle(&InputEvent::ButtonDown(MouseButton::Left));
    assert_eq!(sample(&mut controls).run.value(), 1.0);
    controls.handle(&InputEvent::Focus(false));
    let intent = sample(&mut controls);
    assert_eq!((intent.run.value(), intent.fire), (0.0, Button::default()));
}

#[test]
fn each_notch_of_the_wheel_is_one_press() {
    let mut controls = Controls::new(Vec2::ZERO);
    [false, false, true].into_iter().for_each(|is_up| _ = controls.handle(&InputEvent::Wheel { is_up }));
    let frames = [(); 3].map(|()| sample(&mut controls).aimed_at(Vec2::ZERO));
    assert_eq!(frames.map(|input| input.next_weapon.is_active()), [true, true, false]);
    assert_eq!(frames.map(|input| input.previous_weapon.is_active()), [true, false, false]);
}

#[test]
fn a_key_that_is_rebound_does_its_new_job_and_not_for_earlier_presses() {
    let (mut controls, mut bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
    tap(&mut controls, KeyCode::E);
    assert_eq!(controls.sample(&bindings, &PadBindings::default()).pressed, Some(InputCode::Key(KeyCode::E)));
    bindings.bind(Action::Fire, 0, InputCode::Key(KeyCode::E));
    controls.handle(&InputEvent::ButtonDown(MouseButton::Left));
    assert_eq!(controls.sample(&bindings, &PadBindings::default()).fire, Button::default());
    down(&mut controls, KeyCode::E);
    assert_eq!(
        controls.sample(&bindings, &PadBindings::default()).fire,
        Button { held: true, pressed: true }
    );
}

fn pad(controls: &mut Controls, event: PadEvent) -> Intent {
    controls.handle(&InputEvent::Pad(event));
    sample(controls)
}

#[test]
fn a_pad_gives_the_rules_only_what_a_keyboard_and_a_mouse_can() {
    let (mut with_pad, mut with_keys) = (Controls::new(Vec2::ZERO), Controls::new(Vec2::ZERO));
    for button in [PadButton::LeftTrigger, PadButton::RightTrigger, PadButton::Down] {
        with_pad.handle(&InputEvent::Pad(PadEvent::Button(button, true)));
    }
    with_keys.handle(&InputEvent::ButtonDown(MouseButton::Left));
    [KeyCode::Space, KeyCode::A, KeyCode::Key3].into_iter().for_each(|key| down(&mut with_keys, key));
    let by_pad = pad(&mut with_pad, PadEvent::Stick(Stick::Left, Vec2::new(-0.6, 0.1)));
    assert_eq!(by_pad.aimed_at(Vec2::ONE), sample(&mut with_keys).aimed_at(Vec2::ONE));
}

#[test]
fn a_stick_that_rests_off_centre_does_nothing_and_a_run_that_strays_down_does_not_drop() {
    let mut controls = Controls::new(Vec2::ZERO);
    for stick in [Stick::Left, Stick::Right] {
        let intent = pad(&mut controls, PadEvent::Stick(stick, Vec2::new(0.2, 0.2)));
        assert_eq!((intent.run.value(), intent.drop.held, intent.stick_aim), (0.0, false, None));
    }
    let mut lean = |x, y| {
        let intent = pad(&mut controls, PadEvent::Stick(Stick::Left, Vec2::new(x, y)));
        (intent.run.value(), intent.drop.held)
    };
    assert_eq!([lean(0.8, 0.6), lean(0.35, 0.0), lean(0.1, 0.9)], [(1.0, false), (1.0, false), (0.0, true)]);
}

#[test]
fn the_aim_follows_the_run_until_the_right_stick_is_used_and_then_stays_where_that_left_it() {
    let mut controls = Controls::new(Vec2::ZERO);
    let mut aim = |stick, x, y| pad(&mut controls, PadEvent::Stick(stick, Vec2::new(x, y))).stick_aim;
    let aims = [
        aim(Stick::Left, -1.0, 0.0),
        aim(Stick::Right, 0.0, -0.5),
        aim(Stick::Right, 0.1, 0.1),
        aim(Stick::Left, 1.0, 0.0),
    ];
    assert_eq!(aims, [Vec2::NEG_X, Vec2::NEG_Y, Vec2::NEG_Y, Vec2::NEG_Y].map(Some));
}

#[test]
fn a_mouse_that_is_moved_takes_over_from_a_pad_and_one_that_is_bumped_does_not() {
    let mut controls = Controls::new(Vec2::ZERO);
    pad(&mut controls, PadEvent::Button(PadButton::South, true));
    let devices = [3.0, 40.0].map(|x| {
        controls.handle(&InputEvent::PointerMoved(Vec2::new(x, 0.0)));
        (controls.labels().device, sample(&mut controls).stick_aim.is_some())
    });
    assert_eq!(devices, [(InputDevice::Pad, true), (InputDevice::Keyboard, false)]);
}

#[test]
fn a_pad_that_is_unplugged_holds_nothing() {
    let mut controls = Controls::new(Vec2::ZERO);
    pad(&mut controls, PadEvent::Stick(Stick::Left, Vec2::X));
    assert!(pad(&mut controls, PadEvent::Button(PadButton::RightTrigger, true)).fire.held);
    let intent = pad(&mut controls, PadEvent::Disconnected);
    assert_eq!((intent.run.value(), intent.fire.held), (0.0, false));
}

#[test]
fn a_pad_opens_the_menu_and_controls_a_replay() {
    let mut controls = Controls::new(Vec2::ZERO);
    assert!(pad(&mut controls, PadEvent::Button(PadButton::Start, true)).toggle_menu);
    assert_eq!(
        pad(&mut controls, PadEvent::Button(PadButton::South, true)).command,
        Some(SpectatorCommand::Pause)
    );
    assert_eq!(pad(&mut controls, PadEvent::Stick(Stick::Left, Vec2::NEG_Y)).replay_camera_move, Vec2::NEG_Y);
    let hints = PadBindings::default().0.spectator_summary(true, controls.labels());
    let hints: Vec<_> = hints.into_iter().map(|(keys, effect)| format!("{keys} {effect}")).collect();
    assert_eq!(hints.join("; "), "A Pause; ← → Skip; ↓ ↑ Speed; LT RT Kills; Left stick Fly; LB RB Follow");
}

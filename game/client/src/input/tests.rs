use super::*;
use cinderkeep_engine::{Button, Vec2};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods};

fn sample(controls: &mut Controls) -> Intent {
    controls.sample(&Bindings::default())
}

fn down(controls: &mut Controls, key: KeyCode) {
    controls.key_down_event(key, KeyMods::default(), false);
}

fn tap(controls: &mut Controls, key: KeyCode) {
    down(controls, key);
    controls.key_up_event(key, KeyMods::default());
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
    controls.key_down_event(KeyCode::Space, KeyMods::default(), true);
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
    controls.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
    assert_eq!(sample(&mut controls).run.value(), 1.0);
    controls.window_minimized_event();
    let intent = sample(&mut controls);
    assert_eq!((intent.run.value(), intent.fire), (0.0, Button::default()));
}

#[test]
fn the_first_press_after_coming_back_counts_though_x11_calls_it_a_repeat() {
    let mut controls = Controls::new(Vec2::ZERO);
    down(&mut controls, KeyCode::Space);
    sample(&mut controls);
    controls.window_minimized_event();
    controls.key_down_event(KeyCode::Space, KeyMods::default(), true);
    assert_eq!(jumps_in_ten_frames(&mut controls), 1);
}

#[test]
fn azerty_plays_with_the_keys_in_the_wasd_positions() {
    let mut controls = Controls::new(Vec2::ZERO);
    [KeyCode::Z, KeyCode::Q, KeyCode::S].into_iter().for_each(|key| down(&mut controls, key));
    let intent = sample(&mut controls);
    assert!(intent.jump.pressed && intent.drop.held && intent.run.value() == -1.0);
}

#[test]
fn the_top_row_draws_the_weapons_on_qwerty_and_on_azerty() {
    use KeyCode::*;
    let qwerty = [('1', Key1), ('2', Key2), ('3', Key3), ('4', Key4)];
    let azerty = [('&', Unknown), ('é', Unknown), ('"', Unknown), ('\'', Apostrophe)];
    let mut controls = Controls::new(Vec2::ZERO);
    for (weapon, (character, key)) in [qwerty, azerty].into_iter().flat_map(|row| row.into_iter().enumerate())
    {
        controls.char_event(character, KeyMods::default(), false);
        tap(&mut controls, key);
        let select = sample(&mut controls).aimed_at(Vec2::ZERO).select;
        assert_eq!(
            select,
            [0, 1, 2, 3].map(|it| Button { held: false, pressed: it == weapon }),
            "{character}"
        );
    }
}

#[test]
fn each_notch_of_the_wheel_is_one_press() {
    let mut controls = Controls::new(Vec2::ZERO);
    [-120.0, -240.0, 120.0, 0.0].into_iter().for_each(|turn| controls.mouse_wheel_event(1.0, turn));
    let frames = [(); 3].map(|()| sample(&mut controls).aimed_at(Vec2::ZERO));
    assert_eq!(frames.map(|input| input.next_weapon.is_active()), [true, true, false]);
    assert_eq!(frames.map(|input| input.previous_weapon.is_active()), [true, false, false]);
}

#[test]
fn small_turns_of_a_touchpad_add_up_to_notches() {
    let presses = |turns: &[f32], notch| {
        let mut controls = Controls::new(Vec2::ZERO);
        let mut is_pressed = |turn: &&f32| {
            controls.turn_wheel(**turn, notch);
            sample(&mut controls).next_weapon.pressed
        };
        turns.iter().filter(&mut is_pressed).count()
    };
    assert_eq!([presses(&[-10.0; 25], 120.0), presses(&[100.0, -120.0], 120.0)], [2, 1]);
    assert_eq!(presses(&[-1.0, 0.0, -1.0], f32::MIN_POSITIVE), 2);
}

#[test]
fn a_key_that_is_bound_anew_does_its_new_job_and_not_for_earlier_presses() {
    let (mut controls, mut bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
    tap(&mut controls, KeyCode::E);
    assert_eq!(controls.sample(&bindings).pressed, Some(Switch::Key(KeyCode::E)));
    bindings.bind(Action::Fire, 0, Switch::Key(KeyCode::E));
    controls.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
    assert_eq!(controls.sample(&bindings).fire, Button::default());
    down(&mut controls, KeyCode::E);
    assert_eq!(controls.sample(&bindings).fire, Button { held: true, pressed: true });
}

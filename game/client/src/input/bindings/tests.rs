use super::*;
use crate::platform::devices::{KeyCode::*, PadButton};
use InputCode::Key;
use std::collections::BTreeSet;

#[test]
fn every_action_has_its_own_label_and_the_defaults_share_no_key_and_grab_with_e() {
    assert_eq!(Action::all().map(Action::label).collect::<BTreeSet<_>>().len(), Action::all().count());
    assert!(Action::all().all(|action| Action::try_from(<&str>::from(action).to_owned()) == Ok(action)));
    assert_eq!(Bindings::try_from(Bindings::default().0), Ok(Bindings::default()));
    assert_eq!(Bindings::default().action(Key(E)), Some(Action::Grab));
}

#[test]
fn a_key_that_is_rebound_leaves_its_old_action() {
    let mut bindings = Bindings::default();
    assert_eq!(bindings.bind(Action::Fire, 2, Key(Space)), Some(Action::Jump));
    assert_eq!(bindings.action(Key(Space)), Some(Action::Fire));
    assert_eq!(bindings.of(Action::Jump), [Key(W), Key(Up)]);
}

#[test]
fn taking_the_only_key_of_an_action_swaps_the_two() {
    let mut bindings = Bindings::default();
    let [rifle, lance] = [WeaponKind::Rifle, WeaponKind::Lance].map(Action::SelectWeapon);
    assert_eq!(bindings.bind(rifle, 0, Key(Key3)), Some(lance));
    assert_eq!([rifle, lance].map(|it| bindings.of(it)), [[Key(Key3)], [Key(Key1)]]);
}

#[test]
fn an_action_never_holds_a_key_twice() {
    let mut bindings = Bindings::default();
    assert_eq!([0, 2].map(|slot| bindings.bind(Action::Left, slot, Key(Left))), [None, None]);
    assert_eq!(bindings.of(Action::Left), [Key(Left), Key(A)]);
}

#[test]
fn keypad_enter_acts_as_enter_only_while_it_is_unbound() {
    let mut bindings = Bindings::default();
    assert_eq!(bindings.action(Key(KpEnter)), Some(Action::Chat));
    bindings.bind(Action::PreviousWeapon, 1, Key(KpEnter));
    assert_eq!(bindings.action(Key(KpEnter)), Some(Action::PreviousWeapon));
}

#[test]
fn a_pads_table_fills_up_with_its_own_defaults_and_takes_no_key() {
    let table = |code| Table::from([(Action::Fire, vec![code])]);
    let pad = PadBindings::try_from(table(InputCode::Pad(PadButton::South))).unwrap();
    assert_eq!(pad.0.of(Action::Jump), [InputCode::Pad(PadButton::LeftTrigger)]);
    assert_eq!(PadBindings::try_from(PadBindings::default().0.0), Ok(PadBindings::default()));
    assert_eq!(PadBindings::try_from(table(Key(F))), Err("F belongs under [keys]".into()));
}

#[test]
fn an_action_missing_from_a_file_gets_the_default_keys_that_are_free_or_stays_unbound() {
    let firing_with = |key| Bindings::try_from(Table::from([(Action::Fire, vec![Key(key)])])).unwrap();
    assert_eq!(firing_with(W).of(Action::Jump), [Key(Space), Key(Up)]);
    assert_eq!(firing_with(F).of(Action::Grab), [Key(E)]);
    assert_eq!(firing_with(E).of(Action::Grab), []);
}

#[test]
fn a_new_player_is_shown_the_keys_as_they_are_bound() {
    let mut bindings = Bindings::default();
    bindings.bind(Action::Left, 0, Key(J));
    bindings.clear(Action::Scores, 0);
    let summary = bindings.summary(&Labels::default(), Default::default());
    assert_eq!(summary[0], ("J D".into(), "Run"));
    assert!(summary.iter().all(|(_, effect)| *effect != "Scores"));
}

#[test]
fn a_player_who_had_bound_the_right_button_keeps_it_and_hooks_with_shift() {
    let right = InputCode::Mouse(crate::platform::devices::MouseButton::Right);
    let bindings = Bindings::try_from(Table::from([(Action::Jump, vec![right])])).unwrap();
    assert_eq!([Action::Jump, Action::Hook].map(|it| bindings.of(it)), [[right], [Key(LeftShift)]]);
}

//! Under the rollback netcode, a misprediction never shows a kill, a score or a win.

use crate::helpers::*;
use cinderkeep_engine::{Button, Vec2, Watch};
use cinderkeep_sim::{Input, Kill, MatchRules, MatchState, Phase, PlayerCharacter, PlayerSession, Shot};

/// The next kill wins, and Bob is one hit from death.
fn match_point() -> TestSandbox {
    let game = keep().with_rules(MatchRules { score_limit: Some(1), ..MatchRules::default() });
    let mut sandbox = with_ada_and_bob(sandbox_under("rollback".parse().unwrap(), game), "rtt=300");
    put(&mut sandbox, ADA, Vec2::new(8.0, 28.25));
    put(&mut sandbox, BOB, Vec2::new(18.0, 28.25));
    change(&mut sandbox, BOB, |it| it.health = 8);
    idle(&mut sandbox, 3.0);
    sandbox
}

/// Ada fires at where Bob stands, in frame 12. Returns what her client announces, with the frames.
fn announcements(sandbox: &mut TestSandbox, bob_jumps: bool) -> Vec<(&'static str, u32)> {
    let (mut watch, mut told) = (Watch::<Vec<&str>>::new(), Vec::new());
    watch.on_event::<Shot>(|told, shot, _| {
        told.push(if shot.target.is_some() { "shot at him" } else { "shot past" })
    });
    watch.on_destroy::<PlayerCharacter>(|told, _| told.push("gone"));
    watch.on_event::<Kill>(|told, _, _| told.push("kill"));
    watch.on_change(PlayerSession::SCORE, |told, _| told.push("score"));
    watch.on_change(MatchState::OUTCOME, |told, _| told.push("win"));
    for frame in 0..90 {
        sandbox.advance(FRAME);
        let jump =
            if bob_jumps && frame < 30 { Button { pressed: frame == 2, ..HOLD } } else { Button::default() };
        sandbox.frame(BOB, &Input { jump, ..Input::default() });
        let fire = if frame == 12 { TAP } else { Button::default() };
        let mut events = Vec::new();
        watch.dispatch(
            sandbox.frame(ADA, &Input { fire, aim: Vec2::new(18.0, 28.5), ..Input::default() }).unwrap(),
            &mut events,
        );
        told.extend(events.into_iter().map(|it| (it, frame)));
    }
    told
}

#[test]
fn a_kill_that_a_late_jump_undoes_leaves_the_target_visible_hittable_and_the_score_unchanged() {
    let mut sandbox = match_point();
    assert_eq!(announcements(&mut sandbox, true), [("shot at him", 12)]);
    assert_eq!(MatchState::of(sandbox.server().world()).unwrap().phase, Phase::Playing);
    assert!(announcements(&mut sandbox, false).iter().any(|(event, _)| *event == "kill"));
}

#[test]
fn a_shot_shows_at_once_but_its_kill_score_and_win_only_when_confirmed() {
    let told = announcements(&mut match_point(), false);
    assert_eq!(
        told.iter().map(|(event, _)| *event).collect::<Vec<_>>(),
        ["shot at him", "gone", "win", "score", "kill"]
    );
    assert!(told[0].1 == 12 && told[1..].iter().all(|(_, frame)| *frame >= 12 + 18), "{told:?}");
}

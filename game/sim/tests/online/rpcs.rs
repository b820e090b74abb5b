//! Renaming, respawning early and chat.

use crate::helpers::*;
use cinderkeep_engine::{RpcError, Watch};
use cinderkeep_sim::{ChatLine, PlayerCharacter, PlayerSession, Rename, Respawn, Say};

fn ada_and_bob(link: &str) -> TestSandbox {
    with_ada_and_bob(new_sandbox(keep(), 60), link)
}

/// Has Ada ask for `name`, and returns the names that Bob then sees.
fn rename(sandbox: &mut TestSandbox, name: &str) -> Vec<String> {
    sandbox.client_mut(ADA).call(&Rename { name: name.into() }).unwrap();
    idle(sandbox, 5.0);
    let sessions = drawn(sandbox, BOB).iter::<PlayerSession>();
    sessions.map(|(_, session)| session.nickname.to_string()).collect()
}

fn say(sandbox: &mut TestSandbox, client: usize, text: &str) -> Result<(), RpcError> {
    sandbox.client_mut(client).call(&Say { text: text.into(), team_only: false })
}

/// What each client hears in ten seconds. `speak` runs before every frame.
fn heard(sandbox: &mut TestSandbox, mut speak: impl FnMut(&mut TestSandbox, u32)) -> [Vec<String>; 2] {
    let (mut watch, mut lines) = (Watch::<Vec<String>>::new(), [Vec::new(), Vec::new()]);
    watch
        .on_rpc::<ChatLine>(|lines, it, _| lines.push(format!("{} {}: {}", it.player, it.nickname, it.text)));
    for frame in 0..600 {
        speak(sandbox, frame);
        watch_idle(sandbox, 1, &mut watch, &mut lines);
    }
    lines
}

#[test]
fn a_new_name_is_the_senders_alone_and_is_cleaned_and_kept_distinct() {
    let mut sandbox = ada_and_bob("rtt=150,jitter=20,loss=5");
    assert_eq!(rename(&mut sandbox, "ADA"), ["ADA", "Bob"]);
    assert_eq!(rename(&mut sandbox, " b\u{200b}ob\n"), ["bob 2", "Bob"]);
    assert_eq!(rename(&mut sandbox, "Bob"), ["Bob 2", "Bob"]);
    assert_eq!(rename(&mut sandbox, "\u{202e}"), ["Player", "Bob"]);
    assert_eq!(rename(&mut sandbox, &"x".repeat(9_000)), [&"x".repeat(32), "Bob"]);
}

#[test]
fn asking_to_respawn_works_only_for_the_sender_and_only_late_in_the_wait() {
    let mut sandbox = ada_and_bob("rtt=0");
    let ask = |sandbox: &mut TestSandbox| {
        sandbox.client_mut(ADA).call(&Respawn).unwrap();
        idle(sandbox, 0.1);
        [ADA, BOB].map(|client| character_id(sandbox, client))
    };
    let living = [ADA, BOB].map(|client| character_id(&sandbox, client));
    assert_eq!(ask(&mut sandbox), living);
    assert_eq!(sandbox.server().world().iter::<PlayerCharacter>().count(), 2);

    [ADA, BOB].into_iter().for_each(|client| kill(&mut sandbox, client));
    idle(&mut sandbox, 0.85);
    assert_eq!(ask(&mut sandbox), [None, None]);
    idle(&mut sandbox, 0.1);
    assert_eq!(character_id(&sandbox, ADA), None, "a request that came too early was kept");
    ask(&mut sandbox);
    idle(&mut sandbox, cinderkeep_sim::tuning::view::SPAWN_NOTICE_S);
    assert_eq!([ADA, BOB].map(|client| character_id(&sandbox, client).is_some()), [true, false]);
}

#[test]
fn everyone_hears_each_line_once_in_order_cleaned_and_cut() {
    let mut sandbox = ada_and_bob("rtt=200,jitter=50,loss=25,duplicate=10");
    let long = "火".repeat(5_000);
    for text in [" hello\r\n\u{1b}the\u{202e}re ", " \u{200b}\t", "", &long] {
        say(&mut sandbox, BOB, text).unwrap();
    }
    let expected = ["2 Bob: hello there".to_owned(), format!("2 Bob: {}", "火".repeat(Say::MAX_CHARACTERS))];
    assert_eq!(heard(&mut sandbox, |_, _| {}), [expected.clone(), expected]);
}

#[test]
fn a_flood_is_held_to_a_line_a_second_and_silences_nobody_else() {
    let [_, lines] = heard(&mut ada_and_bob("rtt=50"), |sandbox, frame| {
        assert!(matches!(say(sandbox, ADA, "spam"), Ok(()) | Err(RpcError::TooFast)));
        if frame == 300 {
            say(sandbox, BOB, "stop").unwrap();
        }
    });
    let count = |line: &str| lines.iter().filter(|it| *it == line).count();
    assert!((10..=14).contains(&count("1 Ada: spam")), "{lines:?}");
    assert_eq!(count("2 Bob: stop"), 1);
}

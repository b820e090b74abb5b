//! A host and a guest run an evening from their menus, and a third client watches.

use crate::desktop::{Desktop, DesktopConfig, WINDOW};
use crate::until;
use cinderkeep_engine::Client;
use cinderkeep_sim::{Cinderkeep, MatchState, Mode, Phase, PlayerSession, Team};
use cinderkeep_tests::Player;

const MATCH_PAGE: &str = "key Escape Down Return";
const PLAYERS_PAGE: &str = "key Escape Down Down Return";

fn is_playing(client: &Client<Cinderkeep>, phase: Phase) -> bool {
    client.scene().and_then(|it| MatchState::of(it.world())).is_some_and(|it| it.phase == phase)
}

fn matches_begun(desktop: &Desktop) -> usize {
    desktop.log().matches("playing on").count()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_host_and_a_guest_change_the_match_vote_mute_share_a_team_and_rematch_without_a_disconnection() {
    let flags =
        ["--host", "127.0.0.1:0", "--name", "Ada", "--bots", "0", "--score-limit", "1", "--warm-up", "0"];
    let host = Desktop::start(&flags);
    until("the host's address", || host.log().contains("listening on"));
    let address =
        host.log().split("listening on ").nth(1).unwrap().split_whitespace().next().unwrap().to_owned();
    let config = DesktopConfig { settings: Some("version = 2\nrecord = true"), ..DesktopConfig::default() };
    let guest = Desktop::start_on(&config, &["--connect", &address, "--name", "Bo"]);
    until("the guest to join", || matches_begun(&guest) == 1);
    let mut watcher = Player::spectate(address.parse().unwrap(), "Watcher");
    let both = [&host, &guest];
    both.iter().for_each(|it| it.point_at(WINDOW * 0.01));

    // The map after the next and the next mode, and then round to Apply.
    host.xdotool(&format!("{MATCH_PAGE} Right Right Down Right Up Up Left Left Left Return"));
    watcher.idle_until("the change", |_| both.iter().all(|it| matches_begun(it) == 2));
    watcher.idle_until("teams on spire", |it| {
        it.game().is_some_and(|it| (it.rules().mode, it.map().name()) == (Mode::Teams, "spire"))
    });

    guest.xdotool(&format!("{MATCH_PAGE} Up Left Left Return"));
    watcher.idle_until("the guest's vote to restart", |_| host.log().contains("vote called"));
    watcher.idle_until("the host's yes", |_| {
        host.xdotool("key F1 sleep 0.3");
        host.log().contains("vote passed")
    });
    watcher.idle_until("the restart", |_| both.iter().all(|it| matches_begun(it) == 3));

    guest.xdotool("key Return sleep 1 key h i Return");
    watcher.idle_until("the guest's chat", |_| host.log().contains(" chat"));
    host.xdotool(&format!("{PLAYERS_PAGE} Down Return Down Return"));
    watcher.idle_until("the mute", |_| host.log().contains("mute Bo"));
    guest.xdotool("key Return sleep 1 key h o Return sleep 1");

    both.iter().for_each(|it| it.xdotool(&format!("{PLAYERS_PAGE} Right Escape Escape")));
    watcher.idle_until("both on red, against two bots", |client| {
        let sessions = client.scene().into_iter().flat_map(|it| it.world().iter::<PlayerSession>());
        sessions.filter(|(_, it)| it.team == if it.is_bot { Team::Blue } else { Team::Red }).count() == 4
    });

    until("a bot to win", || {
        watcher.idle_until("a frame", |_| true);
        host.log().contains(" result")
    });
    watcher.idle_until("the result", |it| is_playing(it, Phase::Result));
    watcher.idle_until("the next match", |it| {
        both.iter().for_each(|it| it.xdotool("key 1"));
        is_playing(it, Phase::Playing)
    });
    until("both to play it", || both.iter().all(|it| it.log().matches("playing on \"spire\"").count() == 3));
    assert_eq!(host.log().matches(" chat").count(), 1, "the muted guest was heard");
    assert!(!both.iter().any(|it| it.log().contains("reconnecting") || it.log().contains(" left")));
    let replays = guest.folder.path().join("data/replays");
    until("the guest's replays", || cinderkeep_native::recording::list(&replays).replays.len() == 4);
}

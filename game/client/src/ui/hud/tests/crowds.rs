//! The HUD among a thousand players.

use super::*;
use cinderkeep_engine::PlayerId;

#[test]
fn a_crowd_neither_buries_the_chat_nor_hurries_the_feed_and_its_scoreboard_has_the_own_row() {
    let mut settings = MatchSettings { map: "citadel".into(), bots: 70, ..MatchSettings::default() };
    settings.server.max_players = 1_024;
    let mut fixture = Fixture::at("Ada", settings);
    fixture.play(2.0);
    fixture.join("Newcomer");
    fixture.play(1.0);
    assert_eq!(fixture.mentions(" joined"), 0);

    fixture.sandbox.server_mut().edit(|context| {
        let model = context.world().iter::<PlayerSession>().next().unwrap().1.clone();
        for number in 0..930 {
            let nickname = cinderkeep_sim::Nickname::truncated(&format!("Knight {number}"));
            let mut session = model.clone();
            (session.player, session.nickname, session.score) = (PlayerId(1_000 + number), nickname, 5);
            (session.respawn_at, session.is_bot) = (None, false);
            context.spawn(session);
        }
    });
    fixture.play(6.0);
    for viewport in VIEWPORTS {
        let texts = fixture.texts(viewport, true);
        assert!(texts.iter().any(|(text, _)| text.ends_with("Ada")), "{texts:?}");
        assert!(texts.iter().any(|(text, _)| text.starts_with("and 9")), "{texts:?}");
    }
    fixture.assert_no_overlap(true);

    let scene = fixture.sandbox.client(fixture.client).scene().unwrap();
    let kill = |killer, victim| Kill { killer_health: 1, ..kill(killer, PlayerId(victim), Cause::Sword) };
    fixture.hud.feed.clear();
    fixture.hud.feed.add(&kill(scene.local_player(), 1_900), scene);
    (1_100..1_200).for_each(|victim| fixture.hud.feed.add(&kill(None, victim), scene));
    assert_eq!(["Knight 900", "Knight 100", "Knight 199"].map(|name| fixture.mentions(name)), [1, 1, 0]);
}

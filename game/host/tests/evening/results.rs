//! The result's figures, the evening's tally, and the poll for the next match.

use crate::harness::*;
use cinderkeep_engine::{Sandbox, Watch};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::control::{AwardKind, MatchReport, PollPick};
use cinderkeep_sim::{Bot, Cause, GiveUp, Hit, Kill, MatchRules, Shot, Skill};
use std::time::Duration;

fn short(settings: MatchSettings) -> TestRoom {
    TestRoom::new(MatchSettings {
        rules: MatchRules { time_limit_s: Some(12), ..MatchRules::default() },
        ..settings
    })
}

#[test]
fn the_report_has_the_figures_that_the_servers_events_add_up_to() {
    let rules = MatchRules { time_limit_s: Some(90), ..MatchRules::default() };
    let settings = MatchSettings { rules, bots: 2, skill: Skill::Easy, ..MatchSettings::default() };
    let mut sandbox = Sandbox::new(settings.start().unwrap(), 1);
    let (seat, mut bot) = (sandbox.join(request("Ada"), Default::default()), Bot::new(1, Skill::Hard));
    #[derive(Default)]
    struct Counted {
        shots: u32,
        hits: u32,
        has_hit: bool,
        other_hits: u32,
        damage: u32,
        lives: Vec<u32>,
    }
    sandbox.run(Duration::from_millis(500), |_, _| Default::default());
    let ada = sandbox.client(seat).player().unwrap();
    let (mut on_server, mut counted) =
        (Watch::<Counted>::new(), Counted { lives: vec![0], ..Counted::default() });
    on_server.on_event::<Shot>(move |it, shot, _| it.shots += u32::from(shot.shooter == ada));
    on_server.on_event::<Hit>(move |it, hit, _| {
        it.damage += u32::from(hit.damage) * u32::from(hit.attacker == Some(ada) && hit.victim != ada)
    });
    on_server.on_event::<Hit>(move |it, hit, _| {
        let is_hers = hit.attacker == Some(ada) && hit.victim != ada;
        match hit.cause {
            Cause::Weapon(_) => it.has_hit |= is_hers,
            _ => it.other_hits += u32::from(is_hers),
        }
    });
    on_server.on_event::<Kill>(move |it, kill, _| match kill.victim == ada {
        true => it.lives.push(0),
        false => *it.lives.last_mut().unwrap() += u32::from(kill.killer == Some(ada)),
    });
    let (mut on_client, mut report) = (Watch::<Option<MatchReport>>::new(), None);
    on_client.on_rpc::<MatchReport>(|report, new, _| *report = Some(new));
    for _ in 0..92 * 60 {
        on_server.dispatch(sandbox.server_mut().scene(), &mut counted);
        counted.hits += u32::from(std::mem::take(&mut counted.has_hit));
        sandbox.advance(Duration::from_secs(1) / 60);
        let client = sandbox.client(seat);
        let input = bot.think(client.game().unwrap(), client.scene().unwrap().world(), ada, 1.0 / 60.0);
        sandbox.frame(seat, &input).into_iter().for_each(|scene| on_client.dispatch(scene, &mut report));
    }

    let MatchReport { stats, awards, .. } = report.unwrap();
    let (stats, best_life) = (stats.unwrap(), counted.lives.into_iter().max().unwrap());
    assert_eq!((stats.shots, stats.damage, stats.best_streak), (counted.shots, counted.damage, best_life));
    assert!(best_life > 1 && (1..stats.shots).contains(&stats.hits), "{stats:?}");
    assert_eq!((stats.hits, counted.other_hits > 0), (counted.hits, true), "only shots count as hits");
    let most_damage = awards.iter().find(|it| it.kind == AwardKind::MostDamage).unwrap();
    assert_eq!((most_damage.player, most_damage.value, awards.len()), (ada, stats.damage, 4));
}

#[test]
fn the_tally_follows_a_key_through_leaving_and_each_match_is_recorded_once() {
    let mut it = short(MatchSettings::default());
    let (mut ada, bo) = (it.join(1, "Ada"), it.join(2, "Bo"));
    for _ in 0..2 {
        it.call(bo, &GiveUp);
        it.until_decided(true);
        it.leave(ada);
        ada = it.join(1, "Ada");
        it.until_decided(false);
    }
    let tally = &it.received(bo).report.as_ref().unwrap().tally;
    assert_eq!(
        Vec::from_iter(tally.iter().map(|it| (&*it.nickname, it.wins, it.matches))),
        [("Ada", 2, 2), ("Bo", 0, 2)]
    );
    let matches = it.services.matches.lock();
    assert_eq!((matches.len(), matches[0].winner.as_deref(), matches[0].duration_s), (2, Some("Ada"), 12));
    assert_eq!(
        Vec::from_iter(matches[1].players.iter().map(|it| (&*it.name, it.score, it.deaths))),
        [("Ada", 0, 0), ("Bo", -1, 1)]
    );
}

#[test]
fn the_poll_offers_a_rematch_and_three_maps_counts_addresses_and_otherwise_follows_the_rotation() {
    let rotation = ["spire", "../../tests/maps/yard.tmx", "foundry", "depths"].map(Into::into).into();
    let mut it = short(MatchSettings { rotation, ..MatchSettings::default() });
    let [a, b, c, d] = [(1, "A"), (1, "B"), (2, "C"), (3, "D")].map(|(host, name)| it.join(host, name));
    it.until_decided(true);
    let offered = Vec::from_iter(it.received(a).poll.iter().map(|it| (&*it.map, it.sketch.is_some())));
    assert_eq!(offered, [("keep", false), ("spire", false), ("yard", true), ("foundry", false)]);
    for (client, pick) in [(a, 3), (b, 3), (c, 0), (d, 200), (d, 0)] {
        it.call(client, &PollPick(pick));
    }
    assert_eq!((it.received(a).counts.votes, it.received(a).counts.leader), ([2, 0, 0, 1], 0));

    let mut played = Vec::new();
    for pick in [None, Some(2), None] {
        it.until_decided(false);
        played.push(it.playing());
        it.until_decided(true);
        pick.into_iter().for_each(|pick| it.call(a, &PollPick(pick)));
    }
    it.until_decided(false);
    played.push(it.playing());
    assert_eq!(played, ["keep", "spire", "foundry", "depths"].map(|map| format!("deathmatch on {map}")));
}

//! Bots at capture the flag.

use crate::bot_match::*;
use crate::stuck::{STUCK_S, longest_stuck};
use cinderkeep_sim::{Cinderkeep, FlagEventKind, MatchRules, MatchState, Mode, Outcome, Skill, Team};

fn ctf_games(rules: MatchRules) -> impl Iterator<Item = Cinderkeep> {
    built_in_games().filter(|it| Mode::Ctf.is_playable_on(it.map())).map(move |it| it.with_rules(rules))
}

#[test]
fn both_sides_take_return_and_capture_flags_on_every_map_and_no_bot_is_stuck() {
    assert!(ctf_games(MatchRules::default()).count() >= 3);
    for game in ctf_games(MatchRules { mode: Mode::Ctf, ..MatchRules::default() }) {
        for players in [2, 8] {
            let mut sim = BotMatch::of(&game, 60, &vec![Skill::Normal; players], 1);
            let stuck = longest_stuck(&mut sim, players, 480.0);
            let count = |kind| {
                [Team::Red, Team::Blue].map(|team| {
                    sim.arena
                        .events
                        .flags
                        .iter()
                        .filter(|it| it.kind == kind && it.team == team && it.player.is_some())
                        .count()
                })
            };
            let counts = [FlagEventKind::Taken, FlagEventKind::Returned, FlagEventKind::Captured].map(count);
            println!(
                "{:?}, {players} bots: taken, returned, captured {counts:?}; still for {:.1} s",
                game.map(),
                stuck.longest_s
            );
            assert!(stuck.longest_s <= STUCK_S, "near {} on {:?}", stuck.place, game.map());
            assert!(counts.as_flattened().iter().all(|it| *it > 0), "{counts:?} on {:?}", game.map());
        }
    }
}

#[test]
#[ignore = "600 matches take minutes"]
fn benchmark_each_side_wins_from_40_to_60_percent_on_every_map() {
    for game in ctf_games(MatchRules::standard(Mode::Ctf)) {
        let outcome = |seed| {
            let mut sim = BotMatch::of(&game, 60, &[Skill::Normal; 6], seed);
            assert!(sim.play_until(600.0, |sim| MatchState::is_decided(sim.arena.server.world())));
            sim.arena.match_state().outcome.unwrap()
        };
        let outcomes = Vec::from_iter((0..200).map(outcome));
        let wins = [Team::Red, Team::Blue]
            .map(|side| outcomes.iter().filter(|it| **it == Outcome::Team(side)).count());
        println!("{:?}: red and blue win {wins:?} of 200", game.map());
        assert!(wins.iter().all(|it| (80..=120).contains(it)));
    }
}

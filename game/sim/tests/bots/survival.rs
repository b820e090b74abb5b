//! Bots in survival.

use crate::bot_match::*;
use crate::stuck::{STUCK_S, longest_stuck};
use cinderkeep_sim::{Cause, Cinderkeep, Input, MatchRules, Mode, Skill, Survival};

fn survival_on(map: &str, sides: Option<u8>) -> Cinderkeep {
    Cinderkeep::on_built_in(map).unwrap().with_rules(MatchRules {
        mode: Mode::Survival,
        sides,
        ..MatchRules::default()
    })
}

#[test]
fn rounds_end_alone_and_in_teams_and_no_bot_is_stuck() {
    for (map, sides) in [("keep", None), ("spire", Some(2)), ("chasm", Some(3))] {
        let mut sim = BotMatch::of(&survival_on(map, sides), 60, &[Skill::Normal; 6], 1);
        let stuck = longest_stuck(&mut sim, 6, 300.0);
        let rounds = Survival::of(sim.arena.server.world()).unwrap().rounds;
        assert!(
            stuck.longest_s <= STUCK_S && rounds >= 6,
            "{map}: {rounds} rounds, {} s at {}",
            stuck.longest_s,
            stuck.place
        );
    }
}

#[test]
fn bots_that_cannot_fight_climb_from_the_lava_to_the_top_third_of_the_map() {
    for seed in 1..=5 {
        let mut sim = BotMatch::of(&survival_on("spire", None), 60, &[Skill::Normal; 2], seed);
        while sim.arena.events.kills.is_empty() {
            sim.think();
            let moves_of =
                |it: &Input| Input { run: it.run, jump: it.jump, drop: it.drop, ..Input::default() };
            sim.inputs = sim.inputs.iter().map(moves_of).collect();
            sim.act();
        }
        let kill = sim.arena.events.kills[0];
        assert!(kill.cause == Cause::Lava && kill.position.y < 64.0 / 3.0, "{kill:?}");
    }
}

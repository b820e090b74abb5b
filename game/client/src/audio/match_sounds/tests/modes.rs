use super::*;
use cinderkeep_sim::tuning::survival::{LAVA_DELAY_S, PAUSE_S};

pub fn a_flag_that_is_taken_and_captured_sounds_differently_to_each_side() -> Vec<Sound> {
    let mut duel = Duel::on("ramparts", MatchRules { mode: Mode::Ctf, ..MatchRules::default() });
    let side = crate::common::players::own_session(duel.sandbox.client(0).scene().unwrap()).unwrap().team;
    let stands = [false, true]
        .map(|is_own| *duel.map().flag_stands().iter().find(|it| (it.team == side) == is_own).unwrap());
    let heard = stands.map(|stand| {
        duel.edit(0, |character| character.position = stand.position);
        duel.wait(1.0).map(|cues| sounds(&cues))
    });
    assert_eq!(heard, [[[WeaponPickup], [Alarm]], [[GoalFor], [GoalAgainst]]]);
    heard.concat().concat()
}

#[test]
fn in_survival_the_lava_the_end_of_a_round_and_the_next_one_are_heard() {
    let mut duel = Duel::on("keep", MatchRules { mode: Mode::Survival, ..MatchRules::default() });
    let target = duel.face_off();
    assert!(sounds(&duel.wait(LAVA_DELAY_S)[0]).contains(&Alarm));
    duel.edit(1, |character| character.health = 1);
    let [winner, loser] = duel.shoot(target).map(|cues| sounds(&cues));
    assert!(winner.contains(&GoalFor) && loser.contains(&GoalElsewhere), "{winner:?}, {loser:?}");
    assert!(sounds(&duel.wait(PAUSE_S)[1]).contains(&RoundStart));
}

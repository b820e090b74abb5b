use super::*;
use crate::common::test_matches::{FLOOR, goals_match, score, set_props};
use crate::world::prop_tracker::{KNOCKS_AT_ONCE, KNOCKS_PER_SECOND};
use cinderkeep_sim::{PropKind, Reach, Team};

fn on_the_court(kind: PropKind, places: &[Vec2]) -> Duel {
    let settings = goals_match();
    let mut duel = Duel::on(settings.map.to_str().unwrap(), settings.rules);
    for (player, offset) in [0.0, -3.0].into_iter().enumerate() {
        duel.edit(player, |character| character.position = FLOOR + Vec2::new(offset, -0.75));
    }
    set_props(&mut duel.sandbox, kind, &[]);
    duel.wait(1.0);
    set_props(&mut duel.sandbox, kind, places);
    duel
}

pub fn a_prop_sounds_once_when_grabbed_and_thrown_and_knocks_by_its_kind() -> Vec<Sound> {
    let each = [(PropKind::Crate, CrateKnock), (PropKind::Orb, OrbKnock)].map(|(kind, knock)| {
        let mut duel = on_the_court(kind, &[FLOOR + Vec2::new(1.5, -0.5)]);
        expect(&duel.wait(1.0), &[]);
        let client = duel.sandbox.client(0);
        let world = client.scene().unwrap().world();
        let reach = Reach::nearest(
            client.game().unwrap().map(),
            world,
            world.owned_by(client.player().unwrap()).unwrap().1,
        );
        let heard = duel.play(3.0, |input, seconds| {
            input.grab = input.grab.then(seconds < 0.05 || (1.0..1.05).contains(&seconds));
            (input.reach_for, input.aim) = (reach, FLOOR + Vec2::new(20.0, -4.0));
        });
        for sounds in heard.each_ref().map(|cues| sounds(cues)) {
            assert!(sounds.starts_with(&[Grab, Throw, knock]), "{sounds:?}");
            assert!(sounds[2..].iter().all(|&it| it == knock), "{sounds:?}");
        }
        sounds(&heard[0])
    });
    each.concat()
}

pub fn a_goal_sounds_differently_to_each_side_and_its_prop_goes_home_in_silence() -> Vec<Sound> {
    let mut duel = on_the_court(PropKind::Crate, &[FLOOR + Vec2::new(3.0, -0.5)]);
    duel.join();
    duel.match_sounds.pop();
    duel.wait(2.0);
    let [own, other] = [0, 1].map(|at| {
        crate::common::players::own_session(duel.sandbox.client(at).scene().unwrap()).unwrap().team
    });
    let each = [(other, GoalAgainst), (Team::Green, GoalElsewhere)].map(|(against, second)| {
        score(&mut duel.sandbox, own, against);
        assert_eq!(duel.wait(1.0), [GoalFor, second].map(|sound| vec![Cue::centred(sound)]));
        [GoalFor, second]
    });
    each.concat()
}

#[test]
fn a_bouncing_orb_grows_quieter() {
    let [knocks, _] = on_the_court(PropKind::Orb, &[FLOOR + Vec2::new(3.0, -7.0)]).wait(4.0);
    assert!(knocks.len() >= 2 && knocks.is_sorted_by(|one, next| one.volume > next.volume), "{knocks:?}");
}

#[test]
fn two_hundred_falling_crates_knock_a_bounded_number_of_times() {
    let places =
        (0..200_u8).map(|at| Vec2::new(8.0 + 1.1 * f32::from(at % 40), 4.6 + 1.2 * f32::from(at / 40)));
    let knocks = on_the_court(PropKind::Crate, &Vec::from_iter(places)).wait(2.0)[0].len() as f32;
    assert!((10.0..=KNOCKS_AT_ONCE + 2.0 * KNOCKS_PER_SECOND).contains(&knocks), "{knocks}");
}

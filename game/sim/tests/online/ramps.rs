//! Ramps and jump pads are predicted exactly, under every netcode.

use crate::helpers::*;
use crate::test_maps::{drawn, rubble, tmx_of};
use cinderkeep_engine::{Axis, Netcode, Random};
use cinderkeep_sim::{Cinderkeep, Input, Map};
use std::time::Duration;

/// Hills and a jump pad, with rubble above them. `more` are further objects.
fn hills(more: &str) -> Cinderkeep {
    let ground = drawn(&[r"          /#\       e#f      ", r"_ aA#Bb  /###\ _#_  E#F  aA /"], 4, 19);
    let cell = |x, y| if y < 12 { rubble(1, 0.1)(x, y) } else { ground(x, y) };
    let objects = format!(r#"<object type="jump_pad" x="184" y="320"/>{more}</objectgroup></map>"#);
    let text =
        tmx_of([40, 20], true, &[(1.5, 20.0), (38.5, 20.0)], cell).replace("</objectgroup></map>", &objects);
    Cinderkeep::on(Map::from_tmx("hills", &text).unwrap())
}

/// Plays at random, and returns how many frames the first client spent on a slope, and how many thrown by the pad.
fn roam(sandbox: &mut TestSandbox, seconds: u64, seed: u64) -> [u32; 2] {
    let (mut random, mut inputs, mut counts) = (Random::new(seed), [Input::default(); 2], [0; 2]);
    sandbox.run(Duration::from_secs(seconds), |at, client| {
        let input = &mut inputs[at];
        if random.chance(0.015) {
            input.run = Axis::new(random.below(2) as f32 * 2.0 - 1.0);
        }
        input.jump = input.jump.then(input.jump.held != random.chance(0.03));
        let own = client.scene().zip(client.player()).filter(|_| at == ADA);
        if let Some((_, me)) =
            own.and_then(|(scene, me)| scene.world().owned_by::<cinderkeep_sim::PlayerCharacter>(me))
        {
            counts[0] += u32::from(me.grounded && me.velocity.y != 0.0);
            counts[1] += u32::from(me.velocity.y < -25.0);
        }
        *input
    });
    counts
}

#[test]
fn a_lone_player_on_ramps_and_jump_pads_is_never_corrected() {
    for (hz, round_trip_ms) in [20, 60, 128].into_iter().flat_map(|hz| [0, 100, 300].map(|ms| (hz, ms))) {
        let mut sandbox = new_sandbox(hills(""), hz);
        join(&mut sandbox, "Ada", &format!("rtt={round_trip_ms}"));
        idle(&mut sandbox, 3.0);
        let before = sandbox.client(ADA).stats().corrections;
        let counts = roam(&mut sandbox, 60, round_trip_ms);
        assert!(counts[0] > 50 && counts[1] > 0, "{counts:?}");
        assert_eq!(sandbox.client(ADA).stats().corrections, before, "{hz} Hz, {round_trip_ms} ms");
    }
}

#[test]
fn players_and_props_on_ramps_agree_under_every_netcode() {
    let prop = |(name, x)| format!(r#"<object type="prop" name="{name}" x="{x}" y="232"/>"#);
    let props = String::from_iter([("orb", 232), ("crate", 264), ("orb", 392), ("crate", 112)].map(prop));
    for netcode in Netcode::ALL {
        let mut sandbox =
            with_ada_and_bob(sandbox_under(*netcode, hills(&props)), "rtt=100,jitter=10,loss=2");
        assert!(roam(&mut sandbox, 30, 1)[0] > 20);
        idle(&mut sandbox, 2.0);
        let (stats, drawn) =
            (sandbox.client(ADA).stats(), character_in(crate::helpers::drawn(&sandbox, ADA), &sandbox, ADA));
        assert_eq!(stats.desyncs, 0, "{netcode}");
        assert!(
            stats.hashes_compared > 70 || drawn.unwrap().position.x == character(&sandbox, ADA).position.x,
            "{netcode}"
        );
    }
}

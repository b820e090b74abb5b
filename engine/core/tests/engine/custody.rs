use crate::arena::*;
use cinderkeep_engine::*;

const ADA: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);

fn touched(player: PlayerId, tick: u32) -> Custody {
    let mut custody = Custody::default();
    custody.touch(player, Tick(tick));
    custody
}

fn held(player: PlayerId) -> Custody {
    let mut custody = Custody::default();
    assert!(custody.take(player, 0, Tick(1)));
    custody
}

#[test]
fn a_collision_passes_on_a_newer_or_held_claim_and_never_takes_what_is_held() {
    for (mut own, other, authority) in [
        (Custody::default(), touched(BOB, 5), Some(BOB)),
        (touched(ADA, 4), touched(BOB, 5), Some(BOB)),
        (touched(ADA, 6), touched(BOB, 5), Some(ADA)),
        (touched(ADA, 6), held(BOB), Some(BOB)),
        (touched(ADA, 6), Custody::default(), Some(ADA)),
        (held(ADA), touched(BOB, 5), Some(ADA)),
        (held(ADA), held(BOB), Some(ADA)),
    ] {
        let owner = own.holder();
        own.meet(&other, Tick(9));
        assert_eq!((own.mover(), own.holder()), (authority, owner));
    }
}

#[test]
fn a_touch_or_a_collision_renews_a_claim_that_is_already_the_players() {
    for renew in [
        |it: &mut Custody| it.touch(ADA, Tick(100)),
        |it: &mut Custody| it.meet(&touched(ADA, 100), Tick(100)),
    ] {
        let mut own = touched(ADA, 10);
        renew(&mut own);
        own.meet(&touched(BOB, 50), Tick(101));
        assert_eq!(own.mover(), Some(ADA));
    }
}

#[test]
fn a_holder_keeps_it_through_touches_and_rest_and_a_thrower_until_it_rests() {
    let mut custody = held(ADA);
    custody.touch(BOB, Tick(2));
    custody.rest();
    assert_eq!(custody.holder(), Some(ADA));
    custody.release(Tick(3));
    assert_eq!((custody.holder(), custody.mover()), (None, Some(ADA)));
    custody.rest();
    assert_eq!(custody.mover(), None);
}

#[test]
fn a_claim_with_an_old_sequence_number_is_refused_even_after_a_release() {
    let mut custody = held(ADA);
    assert!(!custody.take(BOB, custody.sequence(), Tick(2)));
    custody.release(Tick(3));
    assert!(!custody.take(BOB, 0, Tick(4)));
    assert!(custody.take(BOB, custody.sequence(), Tick(4)));
}

// Firing kicks every puck, which then slides for half a second.
#[derive(Clone, Default, Networked)]
struct Puck {
    custody: Custody,
    #[net(precision = 1.0 / 256.0, smooth)]
    x: f32,
    slides_until: Tick,
}

struct Kicks;

impl Behaviour<Rink> for Kicks {
    type Object = ();

    fn world_loaded(&self, context: &mut Context<'_, Rink>) {
        (0..5).for_each(|_| _ = context.spawn(Puck::default()));
    }

    fn tick(&self, context: &mut Context<'_, Rink>, _: &mut ()) {
        let players = context.world().iter::<Pawn>().map(|(_, it)| it.owner);
        let kicker = players.filter(|it| context.input(*it).fire.pressed).last();
        let (now, until) = (context.tick(), context.after(0.5));
        for id in context.world().iter::<Puck>().map(|(id, _)| id).collect::<Vec<_>>() {
            if let Some(kicker) = kicker {
                let puck = context.get_mut(id).unwrap();
                puck.custody.touch(kicker, now);
                puck.slides_until = until;
            }
            if context.simulates(id) {
                let puck = context.get_mut(id).unwrap();
                if now < puck.slides_until { puck.x += 0.125 } else { puck.custody.rest() }
            }
        }
    }
}

game!(
    Rink,
    |schema| {
        declare(schema);
        schema.object::<Puck>().predicted_by(Prediction::Owner);
    },
    schedule().at(1, Kicks).authority_at(2, Custody::keeper(|puck: &mut Puck| &mut puck.custody, 2))
);

fn positions(sandbox: &Sandbox<Rink>) -> Vec<f32> {
    sandbox.client(0).scene().unwrap().world().iter::<Puck>().map(|(_, it)| it.x).collect()
}

#[test]
fn a_client_predicts_what_it_claims_from_that_tick_to_rest_without_a_flicker_or_a_step_back() {
    let mut sandbox = started(Rink, ServerConfig::default(), &["rtt=200"]);
    let mut logs = Logs::new(|watch| watch.on_destroy::<Puck>(|log, _| log.push(())));
    let mut first = Vec::new();
    for frame in 0..90 {
        let input = if frame == 0 { firing_at(Vec2::ZERO) } else { Input::default() };
        logs.play(&mut sandbox, 1, 1, once(input));
        first.push(positions(&sandbox)[0]);
    }
    assert!(first[1] > 0.0 && first[89] == 3.75, "{first:?}");
    // The switch to prediction smooths the first step away, and catches up over the next few.
    assert!(first.windows(2).all(|pair| (0.0..0.125 * 1.2).contains(&(pair[1] - pair[0]))), "{first:?}");
    assert_eq!((logs.clients[0].len(), positions(&sandbox)), (0, vec![3.75; 5]));
}

#[test]
fn past_the_limit_on_predicted_props_a_player_keeps_authority_and_interpolates() {
    let mut sandbox = started(Rink, ServerConfig::default(), &["rtt=100"]);
    Logs::<()>::new(|it| it).play(&mut sandbox, 1, 28, once(firing_at(Vec2::ZERO)));
    let drawn = positions(&sandbox);
    assert!(drawn[0] == drawn[1] && drawn[2..].iter().all(|x| drawn[0] - x > 0.7), "{drawn:?}");
    assert!(sandbox.server().world().iter::<Puck>().all(|(_, it)| it.custody.mover() == Some(ADA)));
}

//! What a game's programmer may get wrong, or do where it is not expected.

use crate::arena::*;
use cinderkeep_engine::transport::build_name;
use cinderkeep_engine::*;
use std::collections::BTreeSet;

/// The name of a build whose only object has one field.
macro_rules! build_with {
    ($(#[$option:meta])? $type:ty $(, $method:ident($($argument:expr)?))?) => {{
        #[derive(Networked)]
        struct Thing {
            $(#[$option])?
            field: $type,
        }
        game!(One, |schema| { schema.object::<Thing>()$(.$method($($argument)?))?; }, Schedule::new());
        build_name::<One>()
    }};
}

#[test]
fn builds_that_read_the_same_words_differently_have_different_names() {
    let builds = [
        build_with!(u8),
        build_with!(u8, lasting()),
        build_with!(u8, predicted_by(Prediction::Everyone)),
        build_with!(i8),
        build_with!(u16),
        build_with!(u32),
        build_with!(bool),
        build_with!(Tick),
        build_with!(PlayerId),
        build_with!(u64),
        build_with!(i64),
        build_with!(NetId),
        build_with!(Ref<Pawn>),
        build_with!(Ref<Session>),
        build_with!(Text<3>),
        build_with!(Text<4>),
        build_with!(
            #[net(precision = 0.5)]
            f32
        ),
        build_with!(
            #[net(precision = 0.5)]
            f64
        ),
    ];
    assert_eq!(BTreeSet::from_iter(&builds).len(), builds.len(), "{builds:#?}");
    assert_eq!(build_with!(u8, priority(2.0)), builds[0]);
}

/// A server with one object, whose `$hook` is `$body`.
macro_rules! server_with {
    ($hook:ident, |$context:ident, $this:ident| $body:block) => {{
        struct Rule;
        impl Behaviour<One> for Rule {
            type Object = Plain;

            fn $hook(&self, $context: &mut Context<'_, One>, $this: &mut Plain) $body
        }
        game!(One, |schema| { schema.object::<Plain>(); schema.object::<Lasting>().lasting(); schema.event::<Lasting>(); }, Schedule::new().at(0, Rule));
        let mut server = Server::new(One, ServerConfig::default()).unwrap();
        server.edit(|context| _ = context.spawn(Plain(0)));
        (server, One)
    }};
}

#[derive(Clone, Networked)]
struct Plain(u64);

#[derive(Clone, Networked)]
struct Lasting(u8);

#[test]
fn a_hook_can_hash_the_world_without_its_own_object() {
    let (mut server, game) = server_with!(start, |context, this| { this.0 = context.world().hash() });
    let hashed = server.world().iter::<Plain>().next().unwrap().1.0;
    server.load(game).unwrap();
    server.advance(seconds(0.0));
    server.advance(seconds(0.1));
    assert_eq!(hashed, server.world().hash());
}

#[test]
#[should_panic = "takes only the object that is lent"]
fn the_id_of_anything_but_the_lent_object_is_refused() {
    server_with!(start, |context, this| { _ = context.id_of(&this.clone()) });
}

#[test]
fn what_is_made_as_a_world_ends_reaches_the_next_only_if_it_lasts() {
    let (mut server, game) = server_with!(destroy, |context, this| {
        context.spawn(this.clone());
        context.spawn(Lasting(0));
        context.emit(Lasting(1));
    });
    let (mut watch, mut shown) = (Watch::new(), 0);
    watch.on_event::<Lasting>(|shown, _, _| *shown += 1);
    server.scene();
    server.load(game).unwrap();
    server.advance(seconds(0.0));
    server.advance(seconds(0.1));
    assert_eq!((server.world().iter::<Plain>().count(), server.world().iter::<Lasting>().count()), (0, 1));
    watch.dispatch(server.scene(), &mut shown);
    assert_eq!(shown, 0);
}

#[test]
#[should_panic = "Wave has two handlers"]
fn a_second_handler_for_one_call_is_refused() {
    rpc!(Wave(), true);
    let _ = Schedule::<Arena>::new().on_rpc(|_, _, Wave()| ()).on_rpc(|_, _, Wave()| ());
}

#[test]
fn logging_a_request_or_a_config_shows_no_password() {
    let request = JoinRequest::new("Ada").with_password(Some("sesame".into()));
    let logged = format!("{request:?} {:?}", config(|it| it.password = Some("sesame".into())));
    assert!(logged.contains("Ada") && !logged.contains("sesame"), "{logged}");
}

/// Moves every pawn once in so many ticks.
struct Wind(u32);

impl<G: Game> Behaviour<G> for Wind {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, G>, this: &mut Pawn) {
        this.position.x += f32::from(context.tick().0.is_multiple_of(self.0));
    }
}

game!(UnpredictedWind, |schema| { declare(schema) }, schedule().authority_at(1, Wind(1)));

#[cfg(debug_assertions)]
#[test]
#[should_panic = "Wind keeps moving the hit shape of a Pawn, but clients under `rollback` do not predict `authority_at`"]
fn moving_targets_in_an_authority_behaviour_fails_at_once_under_rollback() {
    started(UnpredictedWind, ServerConfig::new("rollback".parse().unwrap()), &["rtt=40"]);
}

#[test]
fn targets_may_be_moved_in_a_predicted_behaviour_now_and_then_or_under_another_netcode() {
    game!(Gusts, |schema| { declare(schema) }, schedule().at(1, Wind(1)).authority_at(2, Wind(10)));
    let gusts = started(Gusts, ServerConfig::new("rollback".parse().unwrap()), &["rtt=40"]);
    let wind = started(UnpredictedWind, ServerConfig::default(), &["rtt=40"]);
    assert!(drawn(&gusts, 0, 0).position.x > 200.0 && drawn(&wind, 0, 0).position.x > 200.0);
}

//! One build plays what another recorded, though its types have changed.

use crate::helpers::{game, open, record};
use cinderkeep_engine::{Angle, Game, List, Map, Networked, Rpc, Text, Vec2, Watch, glam::Vec3};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Records `$old` as an object and as an event, each a `Thing` in a game of its own, and expects `$new`.
macro_rules! assert_becomes {
    ({ $($before:tt)* } = $old:tt => { $($after:tt)* } = $new:tt) => {{
        let bytes = {
            #[derive(Clone, Networked)]
            struct Thing { $($before)* }
            game!(Old, "things/1", |schema| {
                schema.object::<Thing>();
                schema.event::<Thing>();
            });
            let thing = Thing $old;
            record(Old, 1, |_, context| {
                context.spawn(thing.clone());
                context.emit(thing.clone());
            })
            .0
        };
        #[derive(Clone, Debug, PartialEq, Networked)]
        struct Thing { $($after)* }
        game!(New, "things/2", |schema| {
            schema.object::<Thing>();
            schema.event::<Thing>();
        });
        assert_eq!(things::<New, Thing>(&bytes), [Thing $new, Thing $new]);
    }};
}

/// The objects and then the events of the first tick.
fn things<G: Game, T: Networked + Clone>(bytes: &[u8]) -> Vec<T> {
    let (mut found, mut watch) = (Vec::new(), Watch::<Vec<T>>::new());
    watch.on_start::<T>(|found, seen| found.push(seen.object.clone()));
    watch.on_event::<T>(|found, event, _| found.push(event.clone()));
    watch.dispatch(open::<G>(bytes).unwrap().advance(Duration::ZERO), &mut found);
    found
}

fn list<T, const N: usize>(items: impl IntoIterator<Item = T>) -> List<T, N> {
    let mut list = List::default();
    items.into_iter().for_each(|item| assert!(list.push(item).is_ok()));
    list
}

fn map<V, const N: usize>(entries: impl IntoIterator<Item = (u8, V)>) -> Map<u8, V, N> {
    let mut map = Map::default();
    entries.into_iter().for_each(|(key, value)| assert!(map.insert(key, value).is_ok()));
    map
}

#[test]
fn an_added_field_reads_as_zero_and_a_removed_field_is_skipped() {
    assert_becomes!({ health: u8, armour: u8, score: i32 } = { health: 80, armour: 5, score: -3 }
        => { mana: Option<u8>, health: u8, score: i32 } = { mana: None, health: 80, score: -3 });
}

#[test]
fn fields_may_be_reordered() {
    assert_becomes!({ first: u8, second: u64, third: bool } = { first: 1, second: 1 << 40, third: true }
        => { third: bool, first: u8, second: u64 } = { first: 1, second: 1 << 40, third: true });
}

#[test]
fn numbers_keep_their_values_under_another_precision_or_type() {
    assert_becomes!(
        { #[net(precision = 0.25)] finer: Vec2, #[net(precision = 0.125)] coarser: f32, count: u16, large: u16 }
            = { finer: Vec2::new(1.25, -3.5), coarser: 2.875, count: 300, large: 300 }
        => { #[net(precision = 1.0 / 64.0)] finer: Vec3, #[net(precision = 1.0)] coarser: f32,
            #[net(precision = 0.5)] count: f32, large: u8 }
            = { finer: Vec3::new(1.25, -3.5, 0.0), coarser: 3.0, count: 300.0, large: 255 }
    );
    assert_becomes!(
        { #[net(precision = 1.0 / 16.0)] finer: Angle, coarser: Angle }
            = { finer: Angle::from_degrees(-112.5), coarser: Angle::from_degrees(179.0) }
        => { finer: Angle, #[net(precision = 0.25)] coarser: Angle }
            = { finer: Angle::from_degrees(-112.5), coarser: Angle::from_degrees(180.0) }
    );
}

#[test]
fn collections_may_grow_shrink_and_change_their_items() {
    #[derive(Clone, Networked)]
    struct Before {
        lost: u8,
        kept: i16,
    }
    #[derive(Clone, Debug, PartialEq, Networked)]
    struct After {
        kept: i16,
        added: [u8; 2],
    }
    let (before, after) = (|kept| Before { lost: 9, kept }, |kept| After { kept, added: [0; 2] });
    assert_becomes!(
        { grown: List<Before, 2>, shrunk: List<u8, 4>, by_key: Map<u8, Before, 2>, name: Text<12>, row: [u8; 2] } = {
            grown: list([before(-1), before(2)]),
            shrunk: list([1, 2, 3]),
            by_key: map([(4, before(5))]),
            name: Text::truncated("Zoë Zoë"),
            row: [6, 7],
        } => { grown: List<After, 5>, shrunk: List<u8, 2>, by_key: Map<u8, After, 3>, name: Text<3>, row: List<u8, 3> } = {
            grown: list([after(-1), after(2)]),
            shrunk: list([1, 2]),
            by_key: map([(4, after(5))]),
            name: Text::truncated("Zo"),
            row: list([6, 7]),
        }
    );
}

#[test]
fn a_field_may_become_optional_or_stop_being_so_and_one_of_another_sort_reads_as_zero() {
    assert_becomes!(
        { plain: u8, some: Option<u8>, none: Option<u8>, other: Text<4> }
            = { plain: 3, some: Some(4), none: None, other: Text::truncated("ab") }
        => { plain: Option<u8>, some: u8, none: u8, other: u32 } = { plain: Some(3), some: 4, none: 0, other: 0 }
    );
}

#[test]
fn variants_match_by_name_and_a_removed_one_reads_as_the_first() {
    #[derive(Clone, Networked)]
    enum Before {
        Lost(u8),
        Fire { heat: u8, reach: u8 },
        Ice,
    }
    #[derive(Clone, Debug, PartialEq, Networked)]
    enum After {
        Added(u8),
        Ice,
        Fire { reach: u8 },
    }
    assert_becomes!({ all: [Before; 3] } = { all: [Before::Lost(1), Before::Fire { heat: 2, reach: 3 }, Before::Ice] }
        => { all: [After; 3] } = { all: [After::Added(0), After::Fire { reach: 3 }, After::Ice] });
}

#[test]
fn types_and_rpcs_may_be_added_removed_and_reordered() {
    #[derive(Clone, Debug, PartialEq, Networked)]
    struct Kept(u8);
    #[derive(Clone, Debug, PartialEq, Networked)]
    struct Lost(u8, u8);
    #[derive(Clone, Debug, PartialEq, Networked)]
    struct Added(u8);
    #[derive(Serialize, Deserialize)]
    struct Before {
        loud: bool,
        text: String,
    }
    impl Rpc for Before {
        const NAME: &'static str = "Chat";
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        text: String,
        channel: Option<u8>,
    }
    impl Rpc for After {
        const NAME: &'static str = "Chat/2";
    }
    game!(Old, "things/1", |schema| {
        schema.object::<Lost>();
        schema.object::<Kept>();
        schema.event::<Lost>();
        schema.event::<Kept>();
        schema.rpc::<Before>();
    });
    game!(New, "things/2", |schema| {
        schema.object::<Kept>();
        schema.object::<Added>();
        schema.event::<Kept>();
        schema.event::<Added>();
        schema.rpc::<After>();
    });
    let (bytes, _) = record(Old, 1, |_, context| {
        context.spawn(Lost(1, 2));
        context.spawn(Kept(3));
        context.emit(Lost(4, 5));
        context.emit(Kept(6));
        context.broadcast(&Before { loud: true, text: "hi".to_owned() }).unwrap();
    });
    assert_eq!(things::<New, Kept>(&bytes), [Kept(3), Kept(6)]);
    assert_eq!(things::<New, Added>(&bytes), []);
    let (mut heard, mut watch) = (Vec::new(), Watch::<Vec<After>>::new());
    watch.on_rpc(|heard, line, _| heard.push(line));
    watch.dispatch(open::<New>(&bytes).unwrap().advance(Duration::ZERO), &mut heard);
    assert_eq!(heard, [After { text: "hi".to_owned(), channel: None }]);
}

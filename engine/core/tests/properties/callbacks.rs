use crate::test_game::*;
use crate::trial::*;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A world built from callbacks alone.
#[derive(Default)]
struct Mirror {
    objects: BTreeMap<Ref<AllFields>, AllFields>,
    batons: BTreeMap<Ref<Baton>, Baton>,
    events: BTreeSet<u32>,
}

macro_rules! follow {
    ($watch:ident, $objects:ident: $($handle:path => $field:ident),* $(,)?) => {$(
        $watch.on_change($handle, |mirror, change| {
            let field = &mut mirror.$objects.get_mut(&change.id).expect("a change before the start").$field;
            assert_eq!(change.previous, *field);
            assert_ne!(change.previous, change.new);
            assert_eq!(change.new, change.object.$field);
            *field = change.new;
        });
    )*};
}

fn follow_starts_and_destroys(watch: &mut Watch<Mirror>) {
    watch
        .on_start(|mirror, it| assert_eq!(mirror.objects.insert(it.id, AllFields::clone(it.object)), None))
        .on_destroy(|mirror, it| assert_eq!(mirror.objects.remove(&it.id).as_ref(), Some(it.object)))
        .on_enter(|mirror, it| assert!(mirror.objects.contains_key(&it.id)))
        .on_leave(|mirror, it| assert!(mirror.objects.contains_key(&it.id)))
        .on_start(|mirror, it| assert_eq!(mirror.batons.insert(it.id, Baton::clone(it.object)), None))
        .on_destroy(|mirror, it| assert_eq!(mirror.batons.remove(&it.id).as_ref(), Some(it.object)))
        .on_event(|mirror, it: &NumberedEvent, _| assert!(mirror.events.insert(it.serial), "{it:?} twice"));
}

fn follow_fields(watch: &mut Watch<Mirror>) {
    follow!(watch, batons: Baton::HOLDER => holder, Baton::PASSES => passes);
    follow!(watch, objects:
        AllFields::OWNER => owner, AllFields::JUMPS => jumps, AllFields::VISIBILITY => visibility,
        AllFields::INTEGERS => integers, AllFields::AWAKE => awake, AllFields::MOOD => mood,
        AllFields::TASK => task, AllFields::POSITION => position, AllFields::SPIN => spin,
        AllFields::CELL => cell, AllFields::MASS => mass, AllFields::AIM => aim, AllFields::HEADING => heading,
        AllFields::DEADLINE => deadline, AllFields::FRIEND => friend, AllFields::CHARGE => charge,
        AllFields::POUCH => pouch, AllFields::NAME => name, AllFields::SECRET => secret,
    );
}

fn follow_items(watch: &mut Watch<Mirror>) {
    watch.on_item(AllFields::SLOTS, |mirror, key, item| {
        let slot = &mut mirror.objects.get_mut(&item.id).unwrap().slots[*key];
        assert_eq!(item.previous, Some(&*slot));
        *slot = *item.new.unwrap();
    });
    watch.on_item(AllFields::TRAIL, |mirror, key, item| {
        let trail = &mut mirror.objects.get_mut(&item.id).unwrap().trail;
        match item.new {
            Some(new) if item.previous.is_some() => {
                assert_eq!(Some(&std::mem::replace(&mut trail[*key], *new)), item.previous);
            }
            Some(new) => {
                assert_eq!(*key, trail.len());
                trail.push(*new).unwrap();
            }
            // Removals come lowest index first, so each earlier one has moved the rest down.
            None => _ = trail.remove(trail.len() - 1),
        }
    });
    watch.on_item(AllFields::STOCK, |mirror, key, item| {
        let stock = &mut mirror.objects.get_mut(&item.id).unwrap().stock;
        assert_eq!(stock.remove(key).as_ref(), item.previous);
        if let Some(new) = item.new {
            stock.insert(*key, *new).unwrap();
        }
    });
}

/// Plays `scenario`, checking each frame against the mirrors. Returns them, and how many events there were.
fn mirrored(scenario: &Scenario) -> ([Mirror; 2], u32) {
    let (mut watch, mut mirrors) = (Watch::new(), <[Mirror; 2]>::default());
    follow_starts_and_destroys(&mut watch);
    follow_fields(&mut watch);
    follow_items(&mut watch);
    let observe = &mut |scene: &Scene, _: &[WorldCopy]| {
        let mirror = &mut mirrors[usize::from(scene.local_player() == Some(PLAYERS[1]))];
        watch.dispatch(scene, mirror);
        let objects = scene.world().iter::<AllFields>().map(|(id, _)| (id, scene.blend(id).unwrap().from));
        assert_eq!(mirror.objects, objects.collect());
        assert_eq!(mirror.batons, scene.world().iter::<Baton>().map(|(id, it)| (id, it.clone())).collect());
    };
    let mut trial = Trial::new(scenario, observe);
    trial.play(scenario, observe);
    trial.settle(observe);
    (mirrors, trial.edits.events)
}

/// Links on which an event has enough tries before the server gives it up.
fn playable_scenario() -> impl Strategy<Value = Scenario> {
    (any_scenario(), link(100, &[0, 5, 15]), link(100, &[0, 30])).prop_map(|(scenario, down, up)| Scenario {
        budget: scenario.budget.map(|_| 256_000),
        phases: vec![LinkPhase { ticks: 200, down, up, ticks_per_frame: 1 }],
        ..scenario
    })
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn callbacks_alone_rebuild_every_frame_and_no_event_shows_twice(scenario in any_scenario()) {
        mirrored(&scenario);
    }

    #[test]
    fn on_a_playable_link_every_event_shows(scenario in playable_scenario()) {
        let (mirrors, events) = mirrored(&scenario);
        for mirror in mirrors {
            prop_assert_eq!(mirror.events, (0..events).collect::<BTreeSet<_>>());
        }
    }
}

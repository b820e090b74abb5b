use crate::trial::*;
use crate::zoo::*;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A world built from callbacks alone.
#[derive(Default)]
struct Mirror {
    specimens: BTreeMap<Ref<Specimen>, Specimen>,
    batons: BTreeMap<Ref<Baton>, Baton>,
    chimes: BTreeSet<u32>,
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

fn follow_lives(watch: &mut Watch<Mirror>) {
    watch
        .on_start(|mirror, it| assert_eq!(mirror.specimens.insert(it.id, Specimen::clone(it.object)), None))
        .on_destroy(|mirror, it| assert_eq!(mirror.specimens.remove(&it.id).as_ref(), Some(it.object)))
        .on_enter(|mirror, it| assert!(mirror.specimens.contains_key(&it.id)))
        .on_leave(|mirror, it| assert!(mirror.specimens.contains_key(&it.id)))
        .on_start(|mirror, it| assert_eq!(mirror.batons.insert(it.id, Baton::clone(it.object)), None))
        .on_destroy(|mirror, it| assert_eq!(mirror.batons.remove(&it.id).as_ref(), Some(it.object)))
        .on_event(|mirror, chime: &Chime, _| assert!(mirror.chimes.insert(chime.serial), "{chime:?} twice"));
}

fn follow_fields(watch: &mut Watch<Mirror>) {
    follow!(watch, batons: Baton::HOLDER => holder, Baton::PASSES => passes);
    follow!(watch, specimens:
        Specimen::OWNER => owner, Specimen::JUMPS => jumps, Specimen::COVER => cover,
        Specimen::INTEGERS => integers, Specimen::AWAKE => awake, Specimen::MOOD => mood,
        Specimen::ERRAND => errand, Specimen::POSITION => position, Specimen::SPIN => spin,
        Specimen::CELL => cell, Specimen::MASS => mass, Specimen::AIM => aim, Specimen::HEADING => heading,
        Specimen::DEADLINE => deadline, Specimen::FRIEND => friend, Specimen::CHARGE => charge,
        Specimen::POUCH => pouch, Specimen::NAME => name, Specimen::SECRET => secret,
    );
}

fn follow_items(watch: &mut Watch<Mirror>) {
    watch.on_item(Specimen::SLOTS, |mirror, key, item| {
        let slot = &mut mirror.specimens.get_mut(&item.id).unwrap().slots[*key];
        assert_eq!(item.previous, Some(&*slot));
        *slot = *item.new.unwrap();
    });
    watch.on_item(Specimen::TRAIL, |mirror, key, item| {
        let trail = &mut mirror.specimens.get_mut(&item.id).unwrap().trail;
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
    watch.on_item(Specimen::STOCK, |mirror, key, item| {
        let stock = &mut mirror.specimens.get_mut(&item.id).unwrap().stock;
        assert_eq!(stock.remove(key).as_ref(), item.previous);
        if let Some(new) = item.new {
            stock.insert(*key, *new).unwrap();
        }
    });
}

/// Plays `plan`, checking each frame against the mirrors. Returns them, and how many events there were.
fn mirrored(plan: &Plan) -> ([Mirror; 2], u32) {
    let (mut watch, mut mirrors) = (Watch::new(), <[Mirror; 2]>::default());
    follow_lives(&mut watch);
    follow_fields(&mut watch);
    follow_items(&mut watch);
    let observe = &mut |scene: &Scene, _: &[Census]| {
        let mirror = &mut mirrors[usize::from(scene.local_player() == Some(PLAYERS[1]))];
        watch.dispatch(scene, mirror);
        let specimens = scene.world().iter::<Specimen>().map(|(id, _)| (id, scene.blend(id).unwrap().from));
        assert_eq!(mirror.specimens, specimens.collect());
        assert_eq!(mirror.batons, scene.world().iter::<Baton>().map(|(id, it)| (id, it.clone())).collect());
    };
    let mut trial = Trial::new(plan, observe);
    trial.play(plan, observe);
    trial.settle(observe);
    (mirrors, trial.history.chimes)
}

/// Links on which an event has enough tries before the server gives it up.
fn playable_plan() -> impl Strategy<Value = Plan> {
    (any_plan(), link(100, &[0, 5, 15]), link(100, &[0, 30])).prop_map(|(plan, down, up)| Plan {
        budget: plan.budget.map(|_| 256_000),
        weather: vec![Weather { ticks: 200, down, up, ticks_per_frame: 1 }],
        ..plan
    })
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn callbacks_alone_rebuild_every_frame_and_no_event_shows_twice(plan in any_plan()) {
        mirrored(&plan);
    }

    #[test]
    fn on_a_playable_link_every_event_shows(plan in playable_plan()) {
        let (mirrors, chimes) = mirrored(&plan);
        for mirror in mirrors {
            prop_assert_eq!(mirror.chimes, (0..chimes).collect::<BTreeSet<_>>());
        }
    }
}

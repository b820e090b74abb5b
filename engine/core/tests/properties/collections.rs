use crate::test_game::*;
use cinderkeep_engine::internal::Collection;
use cinderkeep_engine::internal::codec::Value;
use cinderkeep_engine::*;
use std::time::Duration;

/// A sandbox with one client that draws `object`. Ticks are far apart, so that many frames fall between two.
pub fn showing(object: AllFields) -> (Sandbox<TestGame>, Ref<AllFields>) {
    let mut config = ServerConfig::default();
    config.tick_rate = TickRate::new(20).unwrap();
    let (mut sandbox, mut id) = (Sandbox::new(Server::new(TestGame, config).unwrap(), 1), None);
    sandbox.server_mut().edit(|context| id = Some(context.spawn(object)));
    sandbox.join(JoinRequest::new("visitor"), LinkProfile::default());
    sandbox.run(Duration::from_secs(1), |_, _| ());
    (sandbox, id.unwrap())
}

/// Applies `change` to `before`, and calls `frame` for each frame that follows.
fn play_change(before: AllFields, change: fn(&mut AllFields), mut frame: impl FnMut(&Scene, &AllFields)) {
    let (mut sandbox, id) = showing(before);
    sandbox.server_mut().edit(|context| change(context.get_mut(id).unwrap()));
    for _ in 0..100 {
        sandbox.advance(Duration::from_millis(5));
        let scene = sandbox.frame(0, &()).unwrap();
        frame(scene, scene.world().get(id).unwrap());
    }
}

type Items<C> =
    Vec<(<C as Collection>::Key, Option<<C as Collection>::Item>, Option<<C as Collection>::Item>)>;

fn items<C>(field: Field<AllFields, C>, before: AllFields, change: fn(&mut AllFields)) -> Items<C>
where
    C: Value + Collection<Key: Copy, Item: Copy>,
{
    let (mut watch, mut log) = (Watch::<Items<C>>::new(), Vec::new());
    watch.on_item(field, |log, key, item| log.push((*key, item.previous.copied(), item.new.copied())));
    play_change(before, change, |scene, _| watch.dispatch(scene, &mut log));
    log
}

/// The distinct values that are drawn, in order.
fn drawn<T: PartialEq>(before: AllFields, change: fn(&mut AllFields), read: fn(&AllFields) -> T) -> Vec<T> {
    let mut values = Vec::new();
    play_change(before, change, |_, object| values.push(read(object)));
    values.dedup();
    values
}

fn filled() -> AllFields {
    let mut object = AllFields { slots: [1, 2, 3], charge: Some(50.0), ..AllFields::default() };
    [10.0, 20.0, 30.0].into_iter().for_each(|item| object.trail.push(item).unwrap());
    (1..=3).for_each(|key| _ = object.stock.insert(key, i16::from(key) * 100));
    object
}

#[test]
fn an_array_reports_only_the_items_that_changed() {
    let log = items(AllFields::SLOTS, filled(), |it| it.slots = [7, 2, 0]);
    assert_eq!(log, [(0, Some(1), Some(7)), (2, Some(3), Some(0))]);
}

#[test]
fn a_list_reports_by_index() {
    assert_eq!(items(AllFields::TRAIL, filled(), |it| it.trail.push(0.0).unwrap()), [(3, None, Some(0.0))]);
    let log = items(AllFields::TRAIL, filled(), |it| _ = it.trail.remove(1));
    assert_eq!(log, [(1, Some(20.0), Some(30.0)), (2, Some(30.0), None)]);
}

#[test]
fn a_map_reports_by_key_although_its_entries_move() {
    let log = items(AllFields::STOCK, filled(), |it| {
        it.stock.remove(&1);
        it.stock.insert(3, -1).unwrap();
        it.stock.insert(9, 0).unwrap();
    });
    assert_eq!(log, [(1, Some(100), None), (3, Some(300), Some(-1)), (9, None, Some(0))]);
}

#[test]
fn a_change_of_another_field_reports_no_items() {
    assert_eq!(items(AllFields::STOCK, filled(), |it| it.slots = [0; 3]), []);
}

#[test]
fn smooth_items_slide_while_their_container_keeps_its_shape() {
    assert!(drawn(filled(), |it| it.charge = Some(90.0), |it| it.charge).len() > 5);
    assert!(drawn(filled(), |it| it.trail[1] = 90.0, |it| it.trail[1]).len() > 5);
    assert!(drawn(filled(), |it| _ = it.stock.insert(2, 900), |it| it.stock.clone()).len() > 5);
}

#[test]
fn a_smooth_option_does_not_slide_from_or_to_nothing() {
    assert_eq!(drawn(filled(), |it| it.charge = None, |it| it.charge), [Some(50.0), None]);
    assert_eq!(drawn(AllFields::default(), |it| it.charge = Some(50.0), |it| it.charge), [None, Some(50.0)]);
}

#[test]
fn a_smooth_list_does_not_slide_when_its_length_changes() {
    let lists = drawn(filled(), |it| _ = it.trail.remove(0), |it| it.trail.to_vec());
    assert_eq!(lists, [vec![10.0, 20.0, 30.0], vec![20.0, 30.0]]);
}

#[test]
fn a_smooth_map_does_not_slide_when_its_keys_change() {
    let swap = |it: &mut AllFields| {
        it.stock.remove(&1);
        it.stock.insert(4, 400).unwrap();
    };
    let values = drawn(filled(), swap, |it| it.stock.iter().map(|(_, value)| *value).collect::<Vec<_>>());
    assert_eq!(values, [[100, 200, 300], [200, 300, 400]]);
}

#[test]
fn a_smooth_variant_does_not_slide_into_another() {
    let walk = Task::Walk { goal: Vec2::splat(40.0) };
    let before = AllFields { task: walk.clone(), ..AllFields::default() };
    assert_eq!(drawn(before, |it| it.task = Task::Idle, |it| it.task.clone()), [walk, Task::Idle]);
}

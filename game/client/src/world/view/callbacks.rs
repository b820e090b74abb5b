//! The changes and events that start visual effects.

use super::character_view::{CharacterView, LastSeen, knight::Skin};
use super::{WorldView, camera::Camera, goal_view::GoalView, pickups::PickupView};
use cinderkeep_engine::{PlayerId, Scene, Vec2, Watch};
use cinderkeep_sim::{
    Blast, Cause, Collected, FirebombTracker, FlagEvent, FlagEventKind, Hit, HookImpact, KegBlast, Kill,
    Parry, Pickup, PlayerCharacter, Scored, Shot, Slash,
};

/// The local character is removed when the snapshot arrives, but its `Kill` is delayed to the interpolated time.
const KILL_WAIT_S: f32 = 1.0;
/// A keg reaches further than a firebomb, so it has a fireball to each side as well.
const KEG_FIREBALLS: [Vec2; 2] = [Vec2::X, Vec2::NEG_X];

pub fn watch() -> Watch<WorldView> {
    let mut watch = Watch::<WorldView>::new();
    watch.on_world_loaded(|view, _| {
        view.camera
            .get_or_insert_with(|| Camera::new(view.scenery.size).with_open_edges(view.scenery.is_open));
    });
    watch_characters(&mut watch);
    watch_movement(&mut watch);
    watch_pickups(&mut watch);
    FirebombTracker::attach(&mut watch, |view| &mut view.firebombs);
    watch.on_event::<Shot>(|view, shot, _| view.shots.push(*shot));
    watch.on_event::<Slash>(|view, slash, scene| {
        view.character_view_of(slash.owner, scene).into_iter().for_each(|it| it.sword.start());
    });
    watch.on_event::<Parry>(|view, parry, _| view.effects.clash(parry.position));
    watch.on_event::<Blast>(|view, blast, _| show_blast(view, blast.position));
    watch.on_event::<KegBlast>(|view, blast, _| {
        KEG_FIREBALLS.into_iter().for_each(|offset| view.effects.blast(blast.position + offset));
        show_blast(view, blast.position - Vec2::Y);
    });
    watch.on_event::<Hit>(show_hit).on_event::<Kill>(show_kill);
    watch.on_event::<HookImpact>(|view, impact, _| view.effects.hook_impact(impact));
    watch.on_event::<Scored>(show_goal);
    watch.on_event::<FlagEvent>(|view, event, _| match event.kind {
        FlagEventKind::Captured => view.effects.goal(event.position, Skin::of_side(event.team).colour),
        _ => view.effects.pop(event.position, Skin::of_side(event.team).colour),
    });
    watch
}

fn watch_characters(watch: &mut Watch<WorldView>) {
    watch.on_start::<PlayerCharacter>(|view, seen| {
        view.characters.insert(seen.id, CharacterView::default());
        // A character that was there before we began spectating has not just spawned.
        let was_there = seen.scene.is_first() && seen.scene.local_player().is_none();
        if seen.object.is_protected(seen.scene.tick()) && !was_there {
            view.spawned.push(seen.id);
        }
    });
    watch.on_enter::<PlayerCharacter>(|view, seen| {
        // Entering the view is no spawn, except for our own first character, which predates the first snapshot.
        if seen.scene.local_player() != Some(seen.object.owner) {
            view.spawned.retain(|&id| id != seen.id);
        }
    });
    // It may only have left the view. A death shows through its `Kill`.
    watch.on_destroy::<PlayerCharacter>(|view, seen| {
        view.characters.remove(&seen.id);
        view.recently_removed.add(LastSeen::of(seen.object), KILL_WAIT_S);
    });
    watch.on_change(PlayerCharacter::HEALTH, |view, change| {
        if let Some(character_view) =
            view.characters.get_mut(&change.id).filter(|_| change.new < change.previous)
        {
            character_view.flinch();
        }
    });
    watch.on_change(PlayerCharacter::WEAPON, |view, change| {
        let switched = change.new.kind != change.previous.kind;
        if let Some(character_view) = view.characters.get_mut(&change.id).filter(|_| switched) {
            character_view.weapon.switch();
        }
    });
}

fn watch_movement(watch: &mut Watch<WorldView>) {
    watch.on_change(PlayerCharacter::GROUNDED, |view, change| match view.characters.get_mut(&change.id) {
        Some(character_view) if change.new => character_view.land(change.object, &mut view.effects),
        Some(character_view) if change.object.velocity.y < 0.0 => character_view.take_off(&mut view.effects),
        _ => {}
    });
    watch.on_change(PlayerCharacter::AIR_JUMPS, |view, change| {
        if let Some(character_view) =
            view.characters.get_mut(&change.id).filter(|_| change.new < change.previous)
        {
            character_view.jump_again(change.object, &mut view.effects);
        }
    });
}

fn watch_pickups(watch: &mut Watch<WorldView>) {
    watch.on_start::<Pickup>(|view, seen| {
        view.pickups.insert(seen.id, PickupView::default());
    });
    watch.on_destroy::<Pickup>(|view, seen| {
        view.pickups.remove(&seen.id);
    });
    watch.on_event::<Collected>(|view, collected, scene| {
        let id = collected.pickup;
        if let (Some(stand), Some(pickup)) = (view.pickups.get_mut(&id), scene.world().get(id)) {
            stand.collect(pickup, &mut view.effects);
        }
    });
}

fn show_blast(view: &mut WorldView, position: Vec2) {
    view.effects.blast(position);
    if let Some(camera) = &mut view.camera {
        camera.shake_from(position);
    }
}

fn show_goal(view: &mut WorldView, scored: &Scored, _: &Scene) {
    view.effects.goal(scored.position, Skin::of_side(scored.team).colour);
    view.goals.iter_mut().filter(|goal_view| goal_view.goal.team == scored.against).for_each(GoalView::flare);
    if let Some(camera) = &mut view.camera {
        camera.shake_from(scored.position);
    }
}

fn show_hit(view: &mut WorldView, hit: &Hit, scene: &Scene) {
    view.last_hit = Some(*hit);
    if hit.cause != Cause::Lava {
        view.effects.blood(hit.point, hit.direction.direction(), hit.damage);
    } else if let Some(character_view) = view.character_view_of(hit.victim, scene) {
        character_view.ignite();
    }
    if scene.local_player() == Some(hit.victim) {
        view.effects.damage_flash();
    }
    shake_for(view, hit.victim, scene, 0.08 + f32::from(hit.damage) * 0.003);
}

fn show_kill(view: &mut WorldView, kill: &Kill, scene: &Scene) {
    let last_seen = view
        .recently_removed
        .iter()
        .rev()
        .map(|(last_seen, _)| *last_seen)
        .find(|it| it.owner == kill.victim);
    // Every client gets a `Kill`, but a death out of view leaves no corpse.
    if let Some(last_seen) = last_seen {
        let blow = view.last_hit.filter(|hit| hit.victim == kill.victim);
        let direction = blow.map_or(Vec2::ZERO, |hit| hit.direction.direction());
        view.effects.death(last_seen, Skin::of(kill.victim, scene.world()), kill.cause, direction);
    }
    shake_for(view, kill.victim, scene, 0.4);
}

/// Shakes the camera if `player` is the local player.
fn shake_for(view: &mut WorldView, player: PlayerId, scene: &Scene, tiles: f32) {
    if let Some(camera) = view.camera.as_mut().filter(|_| scene.local_player() == Some(player)) {
        camera.shake(tiles);
    }
}

//! Every change and event that makes a sound.

use super::{gait::Gait, hearing::Hearing, props::hear_goal};
use crate::armoury;
use crate::roster::own_session;
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::{Blast, Cause, ChatLine, Collected, Hit, Kill, Outcome, Phase, Pickup, PickupKind};
use cinderkeep_sim::{PlayerCharacter, Round, Shot};

pub fn watch() -> Watch<Hearing> {
    let mut watch = Watch::<Hearing>::new();
    watch_characters(&mut watch);
    watch_pickups(&mut watch);
    watch.on_event(hear_shot).on_event(hear_hit).on_event(hear_kill).on_event(hear_goal);
    watch.on_event::<Blast>(|hearing, blast, _| hearing.at(Sound::Blast, blast.position));
    watch.on_rpc::<ChatLine>(|hearing, _, _| hearing.centred(Sound::Chat));
    watch.on_change(Round::PHASE, |hearing, change| match change.new {
        Phase::WarmUp => {}
        Phase::Playing => hearing.centred(Sound::RoundStart),
        Phase::Result if change.scene.local_player().is_none() => hearing.centred(Sound::Victory),
        Phase::Result if has_won(change.object, change.scene) => hearing.centred(Sound::Victory),
        Phase::Result => hearing.centred(Sound::Defeat),
    });
    watch
}

fn watch_characters(watch: &mut Watch<Hearing>) {
    watch.on_start::<PlayerCharacter>(|hearing, seen| {
        hearing.gaits.insert(seen.id, Gait::new(seen.object));
        // Nobody spawns because a watcher has arrived, or has jumped in a replay.
        if !seen.scene.is_first() || seen.scene.local_player().is_some() {
            hearing.spawned.push(seen.id);
        }
    });
    watch.on_enter::<PlayerCharacter>(|hearing, seen| {
        // The own first character enters too, having spawned before the first snapshot.
        if seen.scene.local_player() != Some(seen.object.owner) {
            hearing.spawned.retain(|id| *id != seen.id);
        }
    });
    watch.on_destroy::<PlayerCharacter>(|hearing, seen| {
        hearing.gaits.remove(&seen.id);
    });
    watch.on_change(PlayerCharacter::WEAPON, |hearing, change| {
        let (before, now, character) = (change.previous, change.new, change.object);
        if now.kind != before.kind {
            hearing.by(character.owner, Sound::Switch, character.position, change.scene);
        }
        if now.overheated != before.overheated {
            let sound = if now.overheated { Sound::Overheat } else { Sound::Cooled };
            hearing.by(character.owner, sound, character.position, change.scene);
        }
    });
}

fn watch_pickups(watch: &mut Watch<Hearing>) {
    watch.on_event::<Collected>(|hearing, taken, scene| {
        let sound = match taken.kind {
            PickupKind::Health => Sound::Health,
            PickupKind::Weapon(_) => Sound::WeaponPickup,
        };
        hearing.by(taken.player, sound, taken.position, scene);
    });
    watch.on_change(Pickup::RETURNS_AT, |hearing, change| {
        if change.new.is_none() {
            hearing.at(Sound::PickupReturn, change.object.position);
        }
    });
}

fn hear_shot(hearing: &mut Hearing, shot: &Shot, scene: &Scene) {
    hearing.by(shot.shooter, armoury::look(shot.weapon).sound, shot.origin, scene);
    hearing.shots.push(*shot);
}

fn hear_hit(hearing: &mut Hearing, hit: &Hit, scene: &Scene) {
    hearing.by(hit.victim, Sound::Hurt, hit.point, scene);
    match hit.cause {
        Cause::Spikes => hearing.by(hit.victim, Sound::Spikes, hit.point, scene),
        Cause::Lava => hearing.by(hit.victim, Sound::Burn, hit.point, scene),
        Cause::Weapon(_) | Cause::Fall => {}
    }
    if scene.local_player().is_some_and(|me| hit.attacker == Some(me) && hit.victim != me) {
        hearing.centred(Sound::HitConfirm);
    }
}

fn hear_kill(hearing: &mut Hearing, kill: &Kill, scene: &Scene) {
    hearing.by(kill.victim, Sound::Death, kill.position, scene);
    if scene.local_player().is_some_and(|me| kill.killer == Some(me)) {
        hearing.centred(Sound::KillConfirm);
    }
}

fn has_won(round: &Round, scene: &Scene) -> bool {
    own_session(scene).zip(round.outcome).is_some_and(|(own, outcome)| {
        outcome == Outcome::Player(own.player) || outcome == Outcome::Team(own.team)
    })
}

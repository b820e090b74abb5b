//! Every change and event that makes a sound.

use super::{collector::SoundCollector, modes, movement::MovementSounds};
use crate::common::players::has_won;
use crate::world::weapon_visuals;
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::{Blast, Cause, ChatLine, Collected, Hit, Kill, Phase, Pickup, PickupKind};
use cinderkeep_sim::{
    FuryAnnounced, Hook, HookImpact, KegBlast, MatchState, Parry, PlayerCharacter, Shot, Slash,
};

pub fn watch() -> Watch<SoundCollector> {
    let mut watch = Watch::<SoundCollector>::new();
    watch_characters(&mut watch);
    watch_hooks(&mut watch);
    watch_pickups(&mut watch);
    watch.on_event(hear_shot).on_event(hear_hit).on_event(hear_kill);
    modes::attach(&mut watch);
    watch.on_event::<Blast>(|collector, blast, _| collector.play_at(Sound::Blast, blast.position));
    watch.on_event::<KegBlast>(|collector, blast, _| collector.play_at(Sound::Blast, blast.position));
    watch.on_event::<Slash>(|collector, slash, scene| {
        collector.play_from(slash.owner, Sound::Slash, slash.origin, scene)
    });
    watch.on_event::<Parry>(|collector, parry, _| collector.play_at(Sound::Clash, parry.position));
    watch.on_event::<FuryAnnounced>(|collector, _, _| collector.play_centred(Sound::Fury));
    watch.on_rpc::<ChatLine>(|collector, _, _| collector.play_centred(Sound::Chat));
    watch.on_change(MatchState::PHASE, |collector, change| match change.new {
        Phase::WarmUp => {}
        Phase::Playing => collector.play_centred(Sound::RoundStart),
        Phase::Result if change.scene.local_player().is_none() => collector.play_centred(Sound::Victory),
        Phase::Result if change.object.outcome.is_some_and(|it| has_won(it, change.scene)) => {
            collector.play_centred(Sound::Victory)
        }
        Phase::Result => collector.play_centred(Sound::Defeat),
    });
    watch
}

fn watch_characters(watch: &mut Watch<SoundCollector>) {
    watch.on_start::<PlayerCharacter>(|collector, seen| {
        collector.movements.insert(seen.id, MovementSounds::new(seen.object));
        // A spectator's first scene, or the first after a seek, starts every character. Those are not spawns.
        if !seen.scene.is_first() || seen.scene.local_player().is_some() {
            collector.spawned.push(seen.id);
        }
    });
    watch.on_enter::<PlayerCharacter>(|collector, seen| {
        // Entering the view is no spawn, except for our own first character, which predates the first snapshot.
        if seen.scene.local_player() != Some(seen.object.owner) {
            collector.spawned.retain(|id| *id != seen.id);
        }
    });
    watch.on_destroy::<PlayerCharacter>(|collector, seen| {
        collector.movements.remove(&seen.id);
    });
    watch.on_change(PlayerCharacter::WEAPON, |collector, change| {
        let (before, now, character) = (change.previous, change.new, change.object);
        if now.kind != before.kind {
            collector.play_from(character.owner, Sound::Switch, character.position, change.scene);
        }
        if now.overheated != before.overheated {
            let sound = if now.overheated { Sound::Overheat } else { Sound::Cooled };
            collector.play_from(character.owner, sound, character.position, change.scene);
        }
    });
}

fn watch_hooks(watch: &mut Watch<SoundCollector>) {
    watch.on_change(PlayerCharacter::HOOK, |collector, change| {
        if change.previous == Hook::Stowed {
            collector.play_from(change.object.owner, Sound::HookThrow, change.object.position, change.scene);
        }
    });
    watch.on_event::<HookImpact>(|collector, impact, _| {
        collector.play_at(if impact.has_caught { Sound::HookCatch } else { Sound::Clash }, impact.position);
    });
}

fn watch_pickups(watch: &mut Watch<SoundCollector>) {
    watch.on_event::<Collected>(|collector, taken, scene| {
        let sound = match taken.kind {
            PickupKind::Health => Sound::Health,
            PickupKind::Weapon(_) | PickupKind::Armour | PickupKind::Fury => Sound::WeaponPickup,
        };
        collector.play_from(taken.player, sound, taken.position, scene);
    });
    watch.on_change(Pickup::RETURNS_AT, |collector, change| {
        if change.new.is_none() {
            collector.play_at(Sound::PickupReturn, change.object.position);
        }
    });
}

fn hear_shot(collector: &mut SoundCollector, shot: &Shot, scene: &Scene) {
    collector.play_from(shot.shooter, weapon_visuals::of(shot.weapon).sound, shot.origin, scene);
    collector.shots.push(*shot);
}

fn hear_hit(collector: &mut SoundCollector, hit: &Hit, scene: &Scene) {
    collector.play_from(hit.victim, Sound::Hurt, hit.point, scene);
    match hit.cause {
        Cause::Spikes => collector.play_from(hit.victim, Sound::Spikes, hit.point, scene),
        Cause::Lava => collector.play_from(hit.victim, Sound::Burn, hit.point, scene),
        Cause::Weapon(_) | Cause::Sword | Cause::Keg | Cause::ThrownProp | Cause::Fall | Cause::GaveUp => {}
    }
    if scene.local_player().is_some_and(|me| hit.attacker == Some(me) && hit.victim != me) {
        collector.play_centred(Sound::HitConfirm);
    }
}

fn hear_kill(collector: &mut SoundCollector, kill: &Kill, scene: &Scene) {
    collector.play_from(kill.victim, Sound::Death, kill.position, scene);
    if scene.local_player().is_some_and(|me| kill.killer == Some(me)) {
        collector.play_centred(Sound::KillConfirm);
    }
}

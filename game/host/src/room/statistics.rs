//! Each player's figures in a match, and the awards for the best.

use cinderkeep_engine::host::HostContext;
use cinderkeep_engine::{PlayerId, Tick, World};
use cinderkeep_sim::control::{Award, AwardKind, MatchStats};
use cinderkeep_sim::{Cause, Cinderkeep, Hit, Kill, PlayerSession, Shot};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// So that one lucky shot is not the best aim.
const MIN_SHOTS_FOR_AWARD: u32 = 10;
const MIN_STREAK_FOR_AWARD: u32 = 2;

#[derive(Default)]
struct PlayerStatistics {
    stats: MatchStats,
    streak: u32,
    /// A shot that hurts two enemies is one hit.
    last_hit_at: Option<Tick>,
}

/// Counted from the rules' events, so that it adds nothing to the state that is sent.
#[derive(Default)]
pub(super) struct Statistics {
    players: BTreeMap<PlayerId, PlayerStatistics>,
    first_killer: Option<PlayerId>,
}

impl Statistics {
    pub fn after_tick(&mut self, context: &HostContext<'_, Cinderkeep>) {
        let (world, now) = (context.world(), Some(context.tick()));
        if self.players.len() > world.iter::<PlayerSession>().count() {
            self.players.retain(|player, _| world.owned_by::<PlayerSession>(*player).is_some());
        }
        for shot in context.events::<Shot>() {
            let stats = &mut self.players.entry(shot.shooter).or_default().stats;
            stats.shots = stats.shots.saturating_add(1);
        }
        for hit in context.events::<Hit>() {
            let Some(attacker) = hit.attacker.filter(|it| *it != hit.victim) else { continue };
            let PlayerStatistics { stats, last_hit_at, .. } = self.players.entry(attacker).or_default();
            if matches!(hit.cause, Cause::Weapon(_)) && std::mem::replace(last_hit_at, now) != now {
                stats.hits = stats.hits.saturating_add(1);
            }
            stats.damage = stats.damage.saturating_add(hit.damage.into());
        }
        for kill in context.events::<Kill>() {
            if let Some(killer) = kill.killer {
                let PlayerStatistics { stats, streak, .. } = self.players.entry(killer).or_default();
                *streak += 1;
                stats.best_streak = stats.best_streak.max(*streak);
                self.first_killer.get_or_insert(killer);
            }
            self.players.entry(kill.victim).or_default().streak = 0;
        }
    }

    pub fn of(&self, player: PlayerId) -> MatchStats {
        self.players.get(&player).map(|it| it.stats).unwrap_or_default()
    }

    /// Only those who are still there can win one. Of equals, the first to join does.
    pub fn awards(&self, world: &World) -> Vec<Award> {
        let best = |kind, figure: &dyn Fn(PlayerId) -> Option<u32>| {
            let figures = world.iter::<PlayerSession>().filter_map(|(_, it)| Some((figure(it.player)?, it)));
            let (value, session) = figures.max_by_key(|(value, it)| (*value, Reverse(it.player)))?;
            Some(Award { kind, player: session.player, nickname: session.nickname, value })
        };
        let awards = [
            best(AwardKind::BestAccuracy, &|it| {
                Some(self.of(it)).filter(|it| it.shots >= MIN_SHOTS_FOR_AWARD && it.hits > 0)?.accuracy()
            }),
            best(AwardKind::LongestStreak, &|it| {
                Some(self.of(it).best_streak).filter(|it| *it >= MIN_STREAK_FOR_AWARD)
            }),
            best(AwardKind::MostDamage, &|it| Some(self.of(it).damage).filter(|it| *it > 0)),
            best(AwardKind::FirstKill, &|it| (self.first_killer == Some(it)).then_some(0)),
        ];
        awards.into_iter().flatten().collect()
    }
}

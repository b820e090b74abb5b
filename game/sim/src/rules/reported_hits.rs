//! Client-side hit detection: the server's checks on the hits that shooters report.
//!
//! A report must name a shot that the server fired itself, which enforces the rate of fire and the heat. The
//! server recomputes that shot's rays, which enforces walls and range.

use super::{Context, Few, hitscan, sessions::people};
use crate::state::{Footprint, OpenShot, OpenShots, Trail};
use crate::tuning::reported_hits::*;
use crate::{Cinderkeep, HitReport, HitscanHit, PlayerCharacter, PlayerSession, Shot};
use cinderkeep_engine::{Behaviour, List, PlayerId, Ray, Tick, Vec2};

/// Remembers each person's shots until they are reported or too old.
pub(super) struct ShotHistory;

impl Behaviour<Cinderkeep> for ShotHistory {
    type Object = OpenShots;

    fn world_loaded(&self, context: &mut Context<'_>) {
        for player in people(context.world()).map(|it| it.player).collect::<Vec<_>>() {
            self.player_joined(context, player, "");
        }
    }

    fn player_joined(&self, context: &mut Context<'_>, shooter: PlayerId, _: &str) {
        if context.game().has_reported_hits()
            && let Some((session, _)) = context.world().owned_by(shooter)
        {
            context.spawn(OpenShots { shooter, session, shots: List::default() });
        }
    }

    /// A bot has no client to report its hits, so the server traces its shots.
    fn bot_joined(&self, _: &mut Context<'_>, _: PlayerId, _: &str) {}

    fn tick(&self, context: &mut Context<'_>, this: &mut OpenShots) {
        let (now, deadline) = (context.tick(), context.rate().ticks(DEADLINE_S));
        this.shots.retain(|shot| now.since(shot.tick) < deadline);
        if let Some(Shot { weapon, origin, .. }) =
            context.events().find(|shot: &Shot| shot.shooter == this.shooter)
            && let Some((_, shooter)) = context.world().owned_by(this.shooter)
        {
            let aim = hitscan::aim_of(context, shooter);
            let _ = this.shots.push(OpenShot { tick: now, weapon, origin, aim });
        }
    }
}

/// Remembers where each character has been.
pub(super) struct PositionHistory;

impl Behaviour<Cinderkeep> for PositionHistory {
    type Object = PlayerCharacter;

    fn start(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        if context.game().has_reported_hits() {
            let mut footprints = List::default();
            let _ = footprints.push(Footprint { tick: context.tick(), position: this.position });
            context.spawn(Trail { owner: this.owner, character: context.id_of(this), footprints });
        }
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let footprint = Footprint { tick: context.tick(), position: this.position };
        if footprint.tick.0.is_multiple_of(context.rate().hz().div_ceil(FOOTPRINTS_PER_S))
            && let Some((trail, _)) = context.world().owned_by::<Trail>(this.owner)
            && let Some(Trail { footprints, .. }) = context.get_mut(trail)
            && footprints.push(footprint).is_err()
        {
            footprints.remove(0);
            let _ = footprints.push(footprint);
        }
    }
}

pub(super) fn validate_report(context: &mut Context<'_>, sender: PlayerId, report: HitReport) {
    let Some(shot) = take_shot(context, sender, report.tick) else { return };
    let Some((_, &PlayerSession { team, .. })) = context.world().owned_by(sender) else { return };
    let rays: Few<Ray> = shot.weapon.rays(context.game().map(), shot.origin, shot.aim).collect();
    let mut accepted: Few<HitscanHit> = Few::new();
    for claim in report.hits.into_iter().take(MAX_HITS) {
        let used = |earlier: &HitscanHit| {
            earlier.ray == claim.ray && (earlier.target == claim.target || !shot.weapon.pierces())
        };
        if let Some(point) =
            rays.get(usize::from(claim.ray)).and_then(|ray| point_near(ray, claim.point.into()))
            && let Some(target) = context.world().get(claim.target).filter(|it| it.opposes(sender, team))
            && was_at(context, target, point, shot.tick)
            && !accepted.iter().any(used)
        {
            accepted.push(HitscanHit { point: point.into(), ..claim });
        }
    }
    hitscan::apply_hits(context, (sender, shot.weapon, shot.origin), &accepted);
}

/// A false report uses its shot up too, so that nobody can try one target after another.
fn take_shot(context: &mut Context<'_>, shooter: PlayerId, tick: Tick) -> Option<OpenShot> {
    let (id, open) = context.world().owned_by::<OpenShots>(shooter)?;
    let index = open.shots.iter().position(|shot| shot.tick == tick)?;
    context.get_mut(id)?.shots.remove(index)
}

/// Whether `target` covered `point` at any moment that the shooter may have been seeing at the tick `fired`.
fn was_at(context: &Context<'_>, target: &PlayerCharacter, point: Vec2, fired: Tick) -> bool {
    let Some((_, trail)) = context.world().owned_by::<Trail>(target.owner) else { return false };
    let oldest = fired - context.rate().ticks(OLDEST_VIEW_S);
    let reach = PlayerCharacter::HALF_SIZE + TARGET_SLACK_TILES;
    let present = Footprint { tick: context.tick(), position: target.position };
    let steps = trail.footprints.iter().zip(trail.footprints.iter().skip(1).chain([&present]));
    steps.filter(|(from, to)| to.tick >= oldest && from.tick <= fired).any(|(from, to)| {
        let (min, max) = (from.position.min(to.position), from.position.max(to.position));
        point.cmpge(min - reach).all() && point.cmple(max + reach).all()
    })
}

/// The point of `ray` nearest to `claimed`, if that is close enough. NaN is rejected.
fn point_near(ray: &Ray, claimed: Vec2) -> Option<Vec2> {
    let point = ray.point_at((claimed - ray.origin).dot(ray.direction).clamp(0.0, ray.length));
    (point.distance(claimed) <= RAY_SLACK_TILES).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Input, Map, tuning::weapons::RANGE_BOX_TILES};
    use cinderkeep_engine::{Button, Server, ServerConfig, Stage};

    const RANGE_TILES: f32 = RANGE_BOX_TILES.x;

    /// The health of a target `distance` away after one shot at it, reported or not.
    fn health_after_a_shot(distance: f32, reported: bool) -> u8 {
        const FIRED: Tick = Tick(120);
        let corridor = crate::test_maps::tmx_of([100, 4], true, &[(1.5, 4.0)], |_, _| ' ');
        let game = Cinderkeep::on(Map::from_tmx("corridor", &corridor).unwrap()).with_reported_hits();
        let mut server = Server::new(game, ServerConfig::default()).unwrap();
        let (shooter, victim) = (PlayerId(1), PlayerId(2));
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            if stage.tick() == Tick(0) {
                ["Ada", "Bob"].into_iter().for_each(|name| _ = stage.add_bot(name));
            }
            let fire = Button { held: stage.tick() + 1 == FIRED, pressed: false };
            stage.set_input(shooter, Input { fire, aim: Vec2::new(99.0, 3.125), ..Input::default() });
        });
        let play_until = |server: &mut Server<Cinderkeep>, tick| {
            while server.tick() < tick {
                server.advance(server.deadline());
            }
        };
        play_until(&mut server, Tick(5));
        // So that the shooter counts as a person.
        server.edit(|context| ShotHistory.player_joined(context, shooter, ""));
        let (target, character) = server.world().owned_by::<PlayerCharacter>(victim).unwrap();
        let point = character.muzzle() + Vec2::X * distance;
        server.edit(|context| context.get_mut(target).unwrap().position.x = point.x);
        play_until(&mut server, FIRED);
        if reported {
            let report =
                HitReport { tick: FIRED, hits: vec![HitscanHit { ray: 0, target, point: point.into() }] };
            server.edit(|context| validate_report(context, shooter, report));
        }
        server.world().get(target).unwrap().health
    }

    #[test]
    fn a_report_counts_only_within_the_rifles_range() {
        assert_eq!(health_after_a_shot(RANGE_TILES - 1.0, true), 92);
        assert_eq!(health_after_a_shot(RANGE_TILES + 1.0, true), 100);
    }

    #[test]
    fn a_persons_hit_does_no_damage_unless_reported() {
        assert_eq!(health_after_a_shot(10.0, false), 100);
    }
}

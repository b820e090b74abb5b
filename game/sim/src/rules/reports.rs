//! Hits that shooters report, and the server's checks on them.
//!
//! A report must name a shot that the server fired itself, which settles rate and heat. That shot's
//! ray ends at the first wall or the rifle's range, which settles those.

use super::damage::{Blow, hurt, rifle_damage};
use super::{Context, weapons};
use crate::state::{Footprint, OpenShot, OpenShots, Trail};
use crate::tuning::reports::*;
use crate::{Bot, Cinderkeep, HitReport, PlayerCharacter, Shot};
use cinderkeep_engine::{Angle, Behaviour, List, PlayerId, Ray, Tick, Vec2};

/// Remembers each person's shots until they are reported or too old.
pub(crate) struct ShotKeeping;

impl Behaviour<Cinderkeep> for ShotKeeping {
    type Object = OpenShots;

    fn player_joined(&self, context: &mut Context<'_>, shooter: PlayerId, name: &str) {
        if context.game().has_reported_hits()
            && !Bot::joined_as(name)
            && let Some((session, _)) = context.world().owned_by(shooter)
        {
            context.spawn(OpenShots { shooter, session, shots: List::default() });
        }
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut OpenShots) {
        let (now, patience) = (context.tick(), context.rate().ticks(DEADLINE_S));
        this.shots.retain(|shot| now.since(shot.tick) < patience);
        if context.events::<Shot>().any(|shot| shot.shooter == this.shooter)
            && let Some((_, character)) = context.world().owned_by(this.shooter)
        {
            // The event ends at whoever is in the way now, whom the shooter may have seen elsewhere.
            let ray = weapons::line_of_fire(context, character);
            let _ =
                this.shots.push(OpenShot { tick: now, origin: ray.origin, end: ray.point_at(ray.length) });
        }
    }
}

/// Remembers where each character has been.
pub(crate) struct Trails;

impl Behaviour<Cinderkeep> for Trails {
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

/// Whether `player`'s hits count only when reported.
pub(super) fn reports_hits(context: &Context<'_>, player: PlayerId) -> bool {
    context.world().owned_by::<OpenShots>(player).is_some()
}

pub(crate) fn judge_report(context: &mut Context<'_>, sender: PlayerId, report: HitReport) {
    let Some(shot) = take_shot(context, sender, report.tick) else { return };
    let Some(point) = shot.point_near(report.point.into()) else { return };
    let Some(target) = context.world().get(report.target).filter(|it| it.owner != sender) else { return };
    if was_at(context, target, point, shot.tick) {
        let (direction, damage) = (Angle::of(shot.end - shot.origin), rifle_damage(context));
        hurt(context, report.target, Blow { attacker: Some(sender), point, direction, damage });
    }
}

/// A false report uses its shot up too, so that nobody can try one target after another.
fn take_shot(context: &mut Context<'_>, shooter: PlayerId, tick: Tick) -> Option<OpenShot> {
    let (id, open) = context.world().owned_by::<OpenShots>(shooter)?;
    let index = open.shots.iter().position(|shot| shot.tick == tick)?;
    context.get_mut(id)?.shots.remove(index)
}

/// Whether `target` covered `point` in any picture that a shooter can have had at `fired`.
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

impl OpenShot {
    /// The point of the shot's path that `claimed` stands for, if it is close enough. NaN is not.
    fn point_near(&self, claimed: Vec2) -> Option<Vec2> {
        let ray = Ray::new(self.origin, self.end - self.origin, self.origin.distance(self.end));
        let point = ray.point_at((claimed - ray.origin).dot(ray.direction).clamp(0.0, ray.length));
        (point.distance(claimed) <= RAY_SLACK_TILES).then_some(point)
    }
}

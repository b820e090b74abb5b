//! Places each object in the scene, from the predicted or the interpolated timeline.

use crate::present::object::ObjectPose;
use crate::primitives::time::SubTick;
use crate::state::history::{History, Track};
use crate::{PlayerId, Scene, Schema, Tick};

/// Draws the predicted objects a fraction `alpha` of the way from the previous tick to `tick`.
pub(crate) fn place_predicted(scene: &mut Scene, predicted: &History, tick: Tick, alpha: f32) {
    for (id, kind, to) in predicted.states_at(tick) {
        let (from, since) = predicted.words_at(id, tick - 1).map_or((to, tick), |from| (from, tick - 1));
        scene.place(id, kind, ObjectPose { from, to, ticks: (since, tick), alpha, predicted: true });
    }
}

/// Draws, at `view`, the objects that `player` did not predict as of `reconciled`.
pub(crate) fn place_interpolated(
    scene: &mut Scene,
    confirmed: &History,
    schema: &Schema,
    player: PlayerId,
    (view, reconciled): (SubTick, Tick),
    world_begins: Tick,
) {
    for (id, track) in confirmed.iter() {
        // Skip objects of the previous world, whose tombstones may be lost or held back by the budget.
        if !schema.object_type(track.kind).lasting
            && track.at(view.tick()).is_some_and(|it| it.from < world_begins)
        {
            continue;
        }
        // Fast path for objects at rest, whose newest state is already in the scene.
        let rest = track.newest().filter(|it| it.words.is_some() && it.from <= view.tick().min(reconciled));
        if rest.is_some_and(|it| {
            scene.keep_resting(id, track.kind, it.from, ticks_at_rest(it.until, view.tick()))
        }) {
            continue;
        }
        // An object that despawned while predicted must not reappear on the later, interpolated timeline.
        let predicts = |words| schema.object_type(track.kind).is_predicted_by(player, words);
        let own =
            track.last_words_through(reconciled).is_some_and(predicts) || scene.is_placed(id, track.kind);
        if let Some(pose) =
            handed_over(track, view.tick(), predicts).or_else(|| interpolate(track, view)).filter(|_| !own)
        {
            scene.place(id, track.kind, pose);
            rest.inspect(|it| scene.note_rest(id, track.kind, it.from));
        }
        // It is no longer predicted, but the client does not know yet whether it despawned or was handed over.
        if own && track.at(reconciled).is_some_and(|it| it.words.is_some() && it.until < reconciled) {
            scene.hold(id, track.kind);
        }
        if let Some(sample) = if own { track.newest() } else { track.at(view.tick()) } {
            scene.note_interest(id, track.kind, sample.by_interest, sample.words.is_some());
        }
    }
    scene.shift_relative(|id, kind| interpolate(confirmed.get(id).filter(|it| it.kind == kind)?, view));
}

/// An object that was predicted past `view` waits at its first unpredicted state, since interpolating would move it
/// back.
fn handed_over<'a>(
    track: &'a Track,
    view: Tick,
    predicts: impl Fn(&'a [i32]) -> bool,
) -> Option<ObjectPose<'a>> {
    let first = track.at(view).filter(|sample| sample.words.is_some_and(&predicts))?;
    let mut samples = std::iter::successors(Some(first), |sample| track.after(sample.from));
    let free = samples.find(|sample| !sample.words.is_some_and(&predicts))?;
    Some(ObjectPose::still(free.words?, free.from))
}

/// The two ticks that `view` is blended from, for a state that is known to hold `until` then.
fn ticks_at_rest(until: Tick, view: Tick) -> (Tick, Tick) {
    if view < until { (view, view + 1) } else { (until, until) }
}

/// The object at `view`. With no later state it stands still, since extrapolation could show what never happened.
fn interpolate(track: &Track, view: SubTick) -> Option<ObjectPose<'_>> {
    let (tick, earlier) = (view.tick(), track.at(view.tick())?);
    let from = earlier.words?;
    let still = ObjectPose { ticks: ticks_at_rest(earlier.until, tick), ..ObjectPose::still(from, tick) };
    if tick < earlier.until {
        return Some(still);
    }
    let later = track.after(tick).and_then(|later| Some((later.from, later.words?)));
    Some(later.map_or(still, |(to_tick, to)| ObjectPose {
        from,
        to,
        ticks: (earlier.until, to_tick),
        alpha: view.alpha(earlier.until, to_tick),
        predicted: false,
    }))
}

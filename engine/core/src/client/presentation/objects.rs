//! Which timeline each object is drawn from, and where on it.

use crate::present::shown::Pose;
use crate::state::history::{History, Track};
use crate::time::Moment;
use crate::{PlayerId, Scene, Schema, Tick};

/// Draws the predicted objects a share `alpha` of the way to `tick`.
pub(super) fn place_predicted(scene: &mut Scene, predicted: &History, tick: Tick, alpha: f32) {
    for (id, kind, to) in predicted.states_at(tick) {
        let (from, since) = predicted.words_at(id, tick - 1).map_or((to, tick), |from| (from, tick - 1));
        scene.place(id, kind, Pose { from, to, ticks: (since, tick), alpha, predicted: true });
    }
}

/// Draws, at `view`, the objects that `player` did not predict as of `reconciled`.
pub(super) fn place_interpolated(
    scene: &mut Scene,
    confirmed: &History,
    schema: &Schema,
    player: PlayerId,
    (view, reconciled): (Moment, Tick),
    world_begins: Tick,
) {
    for (id, track) in confirmed.iter() {
        // News of the last world's end can be lost, or wait for its turn.
        if !schema.object_type(track.kind).lasting
            && track.at(view.tick()).is_some_and(|it| it.from < world_begins)
        {
            continue;
        }
        // Most objects rest, and nothing more can be learnt of one whose newest state is being drawn.
        let rest = track.newest().filter(|it| it.words.is_some() && it.from <= view.tick().min(reconciled));
        if rest.is_some_and(|it| {
            scene.keep_resting(id, track.kind, it.from, ticks_at_rest(it.until, view.tick()))
        }) {
            continue;
        }
        // What was predicted to its end must not come back on the slower timeline.
        let predicts = |words| schema.object_type(track.kind).is_predicted_by(player, words);
        let own =
            track.last_words_through(reconciled).is_some_and(predicts) || scene.is_placed(id, track.kind);
        if let Some(pose) =
            handed_over(track, view.tick(), predicts).or_else(|| interpolate(track, view)).filter(|_| !own)
        {
            scene.place(id, track.kind, pose);
            rest.inspect(|it| scene.note_rest(id, track.kind, it.from));
        }
        // It has left the predicted set, but whether it is gone or handed over is still on its way.
        if own && track.at(reconciled).is_some_and(|it| it.words.is_some() && it.until < reconciled) {
            scene.hold(id, track.kind);
        }
        if let Some(sample) = if own { track.newest() } else { track.at(view.tick()) } {
            scene.note_interest(id, track.kind, sample.by_interest, sample.words.is_some());
        }
    }
}

/// An object that has been predicted past `view` waits where it stopped being so, since to replay
/// the way there would be a step back.
fn handed_over<'a>(track: &'a Track, view: Tick, predicts: impl Fn(&'a [i32]) -> bool) -> Option<Pose<'a>> {
    let first = track.at(view).filter(|sample| sample.words.is_some_and(&predicts))?;
    let mut samples = std::iter::successors(Some(first), |sample| track.after(sample.from));
    let free = samples.find(|sample| !sample.words.is_some_and(&predicts))?;
    Some(Pose::still(free.words?, free.from))
}

/// What a state that is known to hold `until` then is drawn from at `view`.
fn ticks_at_rest(until: Tick, view: Tick) -> (Tick, Tick) {
    if view < until { (view, view + 1) } else { (until, until) }
}

/// The object at `view`. With no later state it stays put: a guess could show what never happened.
fn interpolate(track: &Track, view: Moment) -> Option<Pose<'_>> {
    let (tick, earlier) = (view.tick(), track.at(view.tick())?);
    let from = earlier.words?;
    let still = Pose { ticks: ticks_at_rest(earlier.until, tick), ..Pose::still(from, tick) };
    if tick < earlier.until {
        return Some(still);
    }
    let later = track.after(tick).and_then(|later| Some((later.from, later.words?)));
    Some(later.map_or(still, |(to_tick, to)| Pose {
        from,
        to,
        ticks: (earlier.until, to_tick),
        alpha: view.alpha(earlier.until, to_tick),
        predicted: false,
    }))
}

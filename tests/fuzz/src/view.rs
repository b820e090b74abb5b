//! Reads a scene as the game's window does, short of drawing.

use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::{BecameSpectator, Blast, ChatLine, Collected, Hit, Kill, RoundTrips, Scored, Shot};
use cinderkeep_sim::{
    Cinderkeep, FirebombTracker, MatchState, PlayerCharacter, PlayerSession, Prop, Reach, Registries,
};
use std::hint::black_box;

#[derive(Default)]
struct ViewState {
    registries: Registries,
    firebombs: FirebombTracker,
    shots: Vec<Shot>,
}

pub(crate) struct View {
    watch: Watch<ViewState>,
    seen: ViewState,
}

impl View {
    pub fn new() -> Self {
        let mut watch = Watch::<ViewState>::new();
        Registries::attach(&mut watch, |seen| &mut seen.registries);
        FirebombTracker::attach(&mut watch, |seen| &mut seen.firebombs);
        // Only what has a callback is decoded.
        watch
            .on_event::<Shot>(|seen, shot, _| seen.shots.push(*shot))
            .on_event::<Hit>(|_, _, _| ())
            .on_event::<Blast>(|_, _, _| ())
            .on_event::<Kill>(|_, _, _| ())
            .on_event::<Scored>(|_, _, _| ())
            .on_event::<Collected>(|_, _, _| ())
            .on_event::<BecameSpectator>(|_, _, _| ())
            .on_rpc::<ChatLine>(|_, _, _| ())
            .on_rpc::<RoundTrips>(|_, _, _| ())
            .on_change(PlayerSession::NICKNAME, |_, _| ())
            .on_change(PlayerCharacter::HEALTH, |_, _| ());
        Self { watch, seen: ViewState::default() }
    }

    pub fn show(&mut self, scene: &Scene, game: &Cinderkeep) {
        let (world, map) = (scene.world(), game.map());
        self.watch.dispatch(scene, &mut self.seen);
        self.seen.firebombs.advance(scene, scene.rate().dt());
        for (_, tracked) in self.seen.firebombs.iter() {
            black_box((tracked.position(), tracked.velocity()));
        }
        for shot in self.seen.shots.drain(..) {
            black_box(shot.tracers(map, world).last());
        }
        for (id, character) in world.iter::<PlayerCharacter>() {
            let is_out = map.is_out_of_bounds(character.position);
            black_box((scene.blend(id), Reach::for_input(map, world, character), is_out));
        }
        for (_, prop) in world.iter::<Prop>() {
            black_box(prop.hit_shape());
        }
        let scores = MatchState::of(world).map(|it| game.sides().map(|side| it.score(side)).max());
        black_box((scores, game.rules().missing_players(world)));
    }
}

/// Text that is meant for a log or a terminal.
#[track_caller]
pub(crate) fn assert_printable(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?} could steer a terminal");
}

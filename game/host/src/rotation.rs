//! Loads the next map when a result has been shown.

use crate::playlist::Playlist;
use cinderkeep_engine::Stage;
use cinderkeep_sim::{Cinderkeep, Phase, Round};
use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

pub(crate) struct Rotation {
    /// The matches to come, in order. Each goes to the back once it is played.
    upcoming: VecDeque<Cinderkeep>,
    has_bots: bool,
    /// Surveys the next map for the bots while the result shows, so that no tick waits for it.
    survey: Option<JoinHandle<()>>,
}

impl Rotation {
    /// The first match, and those that follow it. `play` sets the terms of each.
    pub fn plan(
        playlist: Playlist,
        has_bots: bool,
        play: impl Fn(Cinderkeep) -> Cinderkeep,
    ) -> (Cinderkeep, Self) {
        let Playlist { first, cycle } = playlist;
        let game = |map: &Cinderkeep, next: usize| {
            play(map.clone()).followed_by(cycle[next % cycle.len()].map().name())
        };
        let upcoming = cycle.iter().zip(1..).map(|(map, next)| game(map, next)).collect();
        (game(&first, 0), Self { upcoming, has_bots, survey: None })
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let round = Round::of(stage.world()).filter(|round| round.phase == Phase::Result);
        let (Some(round), Some(next)) = (round, self.upcoming.front()) else { return };
        if round.is_over(stage.tick()) {
            self.survey = None;
            stage.load(next.clone()).expect("its setup is as small as the first match's");
            self.upcoming.rotate_left(1);
        } else if self.has_bots && self.survey.is_none() {
            // Clones share their routes. Without a thread, the first bot to need them works them out.
            let next = next.clone();
            self.survey = thread::Builder::new().spawn(move || next.prepare_for_bots()).ok();
        }
    }
}

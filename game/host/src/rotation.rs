//! Loads the next map when a result has been shown, and a map's new version when no match is lost by it.

use crate::{map_library::SharedMap, playlist::Playlist};
use cinderkeep_engine::Stage;
use cinderkeep_sim::{Cinderkeep, Phase, Round};
use std::thread::{self, JoinHandle};

pub(crate) struct Rotation {
    /// Its cycle begins with the next map. Each goes to the back once it is played.
    playlist: Playlist,
    /// Sets a match's terms.
    play: Box<dyn Fn(Cinderkeep) -> Cinderkeep + Send>,
    has_bots: bool,
    has_ticked: bool,
    /// Surveys the next map for the bots while the result shows, so that no tick waits for it.
    survey: Option<JoinHandle<()>>,
}

impl Rotation {
    /// The first match, and those that follow it. `play` sets the terms of each.
    pub fn plan(
        playlist: Playlist,
        has_bots: bool,
        play: impl Fn(Cinderkeep) -> Cinderkeep + Send + 'static,
    ) -> (Cinderkeep, Self) {
        let rotation = Self { playlist, play: Box::new(play), has_bots, has_ticked: false, survey: None };
        (rotation.game(&rotation.playlist.first, &rotation.playlist.cycle[0]), rotation)
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let is_first_tick = !std::mem::replace(&mut self.has_ticked, true);
        match Round::of(stage.world()).map(|round| (round.phase, round.is_over(stage.tick()))) {
            Some((Phase::Result, true)) => {
                self.survey = None;
                load(stage, self.next_game());
                self.playlist.cycle.rotate_left(1);
            }
            Some((Phase::Result, false)) => self.prepare(stage, self.next_game()),
            Some((Phase::Playing, _)) if !is_first_tick => {}
            // A room may have been made long before its first player came, or may wait for ever for a second.
            _ => {
                let current = stage.game();
                if let Some(newer) = self.playlist.maps().find_map(|it| it.replacement_for(current.map())) {
                    load(stage, newer.in_place_of(current));
                }
            }
        }
    }

    /// The match that follows this one. Its map changes if an operator loads a new version of it.
    fn next_game(&self) -> Cinderkeep {
        let cycle = &self.playlist.cycle;
        self.game(&cycle[0], &cycle[1 % cycle.len()])
    }

    fn game(&self, map: &SharedMap, following: &SharedMap) -> Cinderkeep {
        (self.play)(map.latest()).followed_by(following.latest().map().name())
    }

    /// Lets the clients fetch the map, and the bots work out their routes on it.
    fn prepare(&mut self, stage: &mut Stage<'_, Cinderkeep>, next: Cinderkeep) {
        stage.preload(&next).expect("a map's package is within the limit on attachments");
        if self.has_bots && self.survey.is_none() {
            // Clones share their routes. Without a thread, the first bot to need them works them out.
            self.survey = thread::Builder::new().spawn(move || next.prepare_for_bots()).ok();
        }
    }
}

fn load(stage: &mut Stage<'_, Cinderkeep>, game: Cinderkeep) {
    stage.load(game).expect("its setup is as small as the first match's");
}

//! Loads the next map after a result, and a map's new version whenever that interrupts no match.

use crate::{SharedMap, playlist::Playlist};
use cinderkeep_engine::Stage;
use cinderkeep_sim::{Cinderkeep, Phase, Round};

pub(crate) struct Rotation {
    /// Its cycle begins with the next map. Each goes to the back once it is played.
    playlist: Playlist,
    apply_rules: Box<dyn Fn(Cinderkeep) -> Cinderkeep + Send>,
    /// Computes the bots' routes on the next map while the result shows. `None` without bots.
    prepare_routes: Option<fn(Cinderkeep)>,
    is_next_prepared: bool,
    has_ticked: bool,
}

impl Rotation {
    /// Gives the first match, and the rotation that loads the later ones.
    pub fn new(
        playlist: Playlist,
        prepare_routes: Option<fn(Cinderkeep)>,
        apply_rules: impl Fn(Cinderkeep) -> Cinderkeep + Send + 'static,
    ) -> (Cinderkeep, Self) {
        let rotation = Self {
            playlist,
            apply_rules: Box::new(apply_rules),
            prepare_routes,
            is_next_prepared: false,
            has_ticked: false,
        };
        (rotation.game(&rotation.playlist.first, &rotation.playlist.cycle[0]), rotation)
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let is_first_tick = !std::mem::replace(&mut self.has_ticked, true);
        match Round::of(stage.world()).map(|round| (round.phase, round.is_over(stage.tick()))) {
            Some((Phase::Result, true)) => {
                self.is_next_prepared = false;
                load(stage, self.next_game());
                self.playlist.cycle.rotate_left(1);
            }
            Some((Phase::Result, false)) => self.prepare(stage, self.next_game()),
            Some((Phase::Playing, _)) if !is_first_tick => {}
            // Take up a new version of the map. A room may be created long before its first tick, or stay in warm-up
            // for ever.
            _ => {
                let current = stage.game();
                if let Some(newer) = self.playlist.maps().find_map(|it| it.replacement_for(current.map())) {
                    load(stage, newer.with_settings_of(current));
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
        (self.apply_rules)(map.latest()).with_next_map(following.latest().map().name())
    }

    /// Lets the clients preload the next map, and computes the bots' routes on it.
    fn prepare(&mut self, stage: &mut Stage<'_, Cinderkeep>, next: Cinderkeep) {
        stage.preload(&next).expect("a map's package is within the limit on attachments");
        if let Some(prepare_routes) = self.prepare_routes.filter(|_| !self.is_next_prepared) {
            self.is_next_prepared = true;
            // Clones of a game share their routes.
            prepare_routes(next);
        }
    }
}

fn load(stage: &mut Stage<'_, Cinderkeep>, game: Cinderkeep) {
    stage.load(game).expect("its setup is as small as the first match's");
}

//! Loads the next map when a result has been shown.

use crate::HostError;
use cinderkeep_engine::Stage;
use cinderkeep_sim::{Cinderkeep, Map, MapError, Phase, Round};
use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA: i32 = 4;

pub(crate) struct Rotation {
    /// The matches to come, in order. Each goes to the back once it is played.
    upcoming: VecDeque<Cinderkeep>,
    has_bots: bool,
    /// Surveys the next map for the bots while the result shows, so that no tick waits for it.
    survey: Option<JoinHandle<()>>,
}

impl Rotation {
    /// The first match, and those that follow it. `play` makes a match of a map.
    pub fn plan(
        first: &str,
        following: &[String],
        has_bots: bool,
        play: impl Fn(Map) -> Cinderkeep,
    ) -> Result<(Cinderkeep, Self), HostError> {
        let first = Map::built_in(first)?;
        let mut maps = match following {
            [] => load(Map::built_in_names())?.into_iter().filter(|map| is_similar(map, &first)).collect(),
            names => load(names.iter().map(String::as_str))?,
        };
        let mode = play(first.clone()).terms().mode;
        if let Some(unfit) = maps.iter().chain([&first]).rfind(|map| !mode.suits(map)) {
            return Err(HostError::NoGoals(unfit.name().to_owned()));
        }
        // A first map that is in the rotation starts it there.
        let start = maps.iter().position(|map| map.name() == first.name()).map_or(0, |at| at + 1);
        maps.rotate_left(start);
        let followed = |map: &Map, by: &Map| play(map.clone()).followed_by(by.name());
        let upcoming = maps.iter().zip(maps.iter().cycle().skip(1)).map(|(map, by)| followed(map, by));
        let rotation = Self { upcoming: upcoming.collect(), has_bots, survey: None };
        Ok((followed(&first, maps.first().unwrap_or(&first)), rotation))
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

fn load<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<Map>, MapError> {
    names.map(Map::built_in).collect()
}

/// Maps with goals are made for them.
fn is_similar(first: &Map, second: &Map) -> bool {
    let are_alike = first.goals().is_empty() == second.goals().is_empty();
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA
}

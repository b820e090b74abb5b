//! Decides what is played: the options now, what changes with the next match, and the next map.

use super::bots::Bots;
use crate::{SharedMap, playlist::Playlist};
use cinderkeep_engine::Stage;
use cinderkeep_sim::control::{ChangeTiming, MatchOptions, Setting};
use cinderkeep_sim::{Cinderkeep, MatchRules};

/// The map of a match that is to begin, unless the upcoming settings name one.
#[derive(Clone)]
pub(super) enum NextMap {
    Same,
    InRotation,
    Chosen(SharedMap),
}

pub(super) struct MapRotation {
    pub playlist: Playlist,
    pub bots: Bots,
    /// At most one for each option.
    upcoming: Vec<Setting>,
}

impl MapRotation {
    pub fn new(playlist: Playlist, bots: Bots) -> Self {
        Self { playlist, bots, upcoming: Vec::new() }
    }

    pub fn options(&self, game: &Cinderkeep) -> MatchOptions {
        let (map, rules) = (game.map().name().to_owned(), game.rules());
        MatchOptions { map, rules, bots: self.bots.wanted, skill: self.bots.skill() }
    }

    pub fn upcoming(&self) -> &[Setting] {
        &self.upcoming
    }

    pub fn next_rules(&self, game: &Cinderkeep) -> MatchRules {
        self.options(game).with(&self.upcoming).rules
    }

    pub fn upcoming_map(&self) -> Option<&str> {
        self.upcoming.iter().find_map(|it| if let Setting::Map(name) = it { Some(&**name) } else { None })
    }

    pub fn forget_upcoming(&mut self) {
        self.upcoming.clear();
    }

    /// Bots change within a match. Any other change that is wanted now begins a new one.
    pub fn change(&mut self, stage: &mut Stage<'_, Cinderkeep>, settings: &[Setting], when: ChangeTiming) {
        self.upcoming.retain(|old| !settings.iter().any(|new| new.is_of_same_option(old)));
        if when == ChangeTiming::Now && !settings.iter().any(Setting::needs_new_match) {
            return self.set_bots(&self.options(stage.game()).with(settings));
        }
        self.upcoming.extend_from_slice(settings);
        if when == ChangeTiming::Now {
            self.start_now(stage, NextMap::Same);
        }
    }

    /// As [`Self::start`], for a match that nobody could prepare for.
    pub fn start_now(&mut self, stage: &mut Stage<'_, Cinderkeep>, map: NextMap) {
        self.start(stage, map);
        self.bots.expect_new_map();
    }

    /// Begins a match with the upcoming settings.
    pub fn start(&mut self, stage: &mut Stage<'_, Cinderkeep>, map: NextMap) {
        let (game, playlist) = self.plan(stage.game(), map);
        self.set_bots(&self.options(stage.game()).with(&self.upcoming));
        (self.playlist, self.upcoming) = (playlist, Vec::new());
        stage.load(game).expect("its setup is as small as the first match's");
    }

    /// Begins the match again if an operator has loaded a new version of its map.
    pub fn take_up_new_version(&self, stage: &mut Stage<'_, Cinderkeep>) {
        if let Some(newer) = self.newer_version(stage.game()) {
            stage
                .load(newer.with_settings_of(stage.game()))
                .expect("its setup is no larger than the old one");
        }
    }

    /// The next match, and the playlist as it will be then.
    pub fn plan(&self, current: &Cinderkeep, map: NextMap) -> (Cinderkeep, Playlist) {
        let (rules, mut playlist) = (self.next_rules(current), self.playlist.clone());
        let named = |name| self.playlist.choices(false).find(|it| it.map().name() == name).cloned();
        let map = match self.upcoming_map() {
            Some(name) if name == current.map().name() => NextMap::Same,
            Some(name) => named(name).map_or(map, NextMap::Chosen),
            None => map,
        };
        let game = match map {
            NextMap::Same if rules.mode.is_playable_on(current.map()) => {
                self.newer_version(current).unwrap_or_else(|| current.clone())
            }
            NextMap::Chosen(map) if rules.mode.is_playable_on(&map.map()) => {
                playlist.go_on_from(&map);
                map.latest()
            }
            _ => playlist.advance(rules.mode).latest(),
        };
        let following = playlist.next(rules.mode).map();
        (game.with_settings_of(current).with_rules(rules).with_next_map(following.name()), playlist)
    }

    fn newer_version(&self, game: &Cinderkeep) -> Option<Cinderkeep> {
        let newer = self.playlist.choices(false).find_map(|it| it.replacement_for(game.map()));
        newer.filter(|it| game.rules().mode.is_playable_on(it.map()))
    }

    fn set_bots(&mut self, options: &MatchOptions) {
        self.bots.wanted = options.bots;
        self.bots.set_skill(options.skill);
    }
}

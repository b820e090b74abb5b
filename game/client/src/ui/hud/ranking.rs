use super::style::readable;
use crate::common::players::sessions;
use crate::world::render::colour;
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Cinderkeep, MatchState, PlayerSession, Team};
use egui::Color32;
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub struct RankedPlayer<'a> {
    /// Equal scores share a place.
    pub place: usize,
    pub session: &'a PlayerSession,
}

/// Everyone, or those of one team, best first.
pub fn ranking(scene: &Scene, team: Option<Team>) -> Vec<RankedPlayer<'_>> {
    let mut sessions: Vec<_> = sessions(scene).filter(|it| team.is_none_or(|team| it.team == team)).collect();
    sessions.sort_by_key(|session| (Reverse(session.score), session.deaths, session.player));
    let place = |score| 1 + sessions.partition_point(|other| other.score > score);
    sessions.iter().map(|&session| RankedPlayer { place: place(session.score), session }).collect()
}

pub fn ordinal(place: usize) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}

pub fn team_name(team: Team) -> &'static str {
    match team {
        Team::None => "No",
        Team::Red => "Red",
        Team::Blue => "Blue",
        Team::Green => "Green",
        Team::Gold => "Gold",
    }
}

pub fn team_colour(team: Team) -> Color32 {
    readable(colour::of_team(team))
}

/// The sides whose scores are shown. Of more than two, only those with players or points are.
pub fn sides(scene: &Scene, game: &Cinderkeep, match_state: &MatchState) -> Vec<Team> {
    let has_players = |side| sessions(scene).any(|session| session.team == side);
    game.sides()
        .filter(|&it| game.sides().count() == 2 || has_players(it) || match_state.score(it) != 0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_have_their_english_endings() {
        assert_eq!(
            [1, 2, 3, 4, 11, 13, 22, 112].map(ordinal).join(" "),
            "1st 2nd 3rd 4th 11th 13th 22nd 112th"
        );
    }
}

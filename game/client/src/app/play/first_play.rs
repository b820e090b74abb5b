//! Decides which hints a player is shown, from what they have played before.

use crate::common::map_features::MapFeatures;
use crate::settings::Settings;
use crate::ui::hud::ModeUi;
use cinderkeep_sim::Cinderkeep;

/// What is new to the player in the match that is on. The default is nothing.
#[derive(Default)]
pub struct FirstPlay {
    /// The map's, if this is their first match of all.
    pub features: Option<MapFeatures>,
    pub is_new_to_mode: bool,
    pub is_new_to_goals: bool,
}

impl FirstPlay {
    /// Also notes in `settings` that they have now played such a match.
    pub fn of(game: &Cinderkeep, settings: &mut Settings) -> Self {
        let mode = game.rules().mode;
        let is_new_to_mode = !settings.explained_modes.contains(&mode);
        settings.explained_modes.extend(is_new_to_mode.then_some(mode));
        Self {
            features: (!std::mem::replace(&mut settings.has_played, true))
                .then(|| MapFeatures::of(game.map())),
            is_new_to_mode,
            is_new_to_goals: ModeUi::of(mode).teaches_grab
                && !std::mem::replace(&mut settings.has_played_goals, true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Bindings, Labels};
    use cinderkeep_sim::{MatchRules, Mode};

    #[test]
    fn each_mode_is_explained_once_and_the_first_hints_name_only_what_the_map_has() {
        let mut settings = Settings::default();
        let mut play = |mode: Mode| {
            let game =
                Cinderkeep::on_built_in(mode.default_map()).unwrap().with_rules(MatchRules::standard(mode));
            FirstPlay::of(&game, &mut settings)
        };
        let plays = [Mode::Deathmatch, Mode::Goals, Mode::Deathmatch, Mode::Teams].map(&mut play);
        assert_eq!(plays.each_ref().map(|it| it.is_new_to_mode), [true, true, false, true]);
        assert_eq!(plays.each_ref().map(|it| it.features.is_some()), [true, false, false, false]);

        let named = |features| {
            Vec::from_iter(
                Bindings::default().summary(&Labels::default(), features).into_iter().map(|it| it.1),
            )
        };
        let (on_keep, on_bare_map) = (named(plays[0].features.unwrap()), named(MapFeatures::default()));
        assert!(
            on_keep.contains(&"Drop through") && on_keep.contains(&"Weapons") && on_keep.contains(&"Grab")
        );
        assert_eq!(
            on_bare_map,
            ["Run", "Jump, twice", "Fire", "Hook, hold", "Sword", "Scores", "Chat", "Emote"]
        );
    }
}

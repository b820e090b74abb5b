//! The rows for the map and the mode, which must suit each other.

use super::{capitalised, form::Form};
use crate::settings::Settings;
use cinderkeep_sim::{Map, Mode};

/// Each with its number of sides, where `None` leaves that to the mode and the map.
const MODES: [(Mode, Option<u8>); 5] = [
    (Mode::Deathmatch, None),
    (Mode::Teams, None),
    (Mode::Goals, None),
    (Mode::Goals, Some(3)),
    (Mode::Goals, Some(2)),
];

pub struct Contest {
    maps: Vec<Map>,
}

impl Contest {
    pub fn new() -> Self {
        Self { maps: Map::built_in_names().filter_map(|name| Map::built_in(name).ok()).collect() }
    }

    pub fn choose(&self, form: &mut Form, settings: &mut Settings) {
        form.choice("Map", &mut settings.map, &self.maps_for(settings.mode), |name| capitalised(name));
        form.hint(match settings.mode {
            Mode::Goals => "Only maps with goals are offered",
            _ => "The first map. Others of about its size follow",
        });
        let mut chosen = (settings.mode, settings.sides);
        form.choice("Mode", &mut chosen, &MODES, |&(mode, sides)| match sides {
            Some(sides) if mode == Mode::Goals => format!("Goals, {sides} sides"),
            _ => capitalised(&mode.to_string()),
        });
        self.set_mode(settings, chosen);
        form.hint(match chosen {
            (Mode::Deathmatch, _) => "Everyone against everyone",
            (Mode::Teams, _) => "Red against blue. The teams balance themselves",
            (Mode::Goals, None) => "Up to four sides throw crates and orbs into each other's goals",
            (Mode::Goals, Some(_)) => "Fewer sides, with more players on each",
        });
    }

    fn maps_for(&self, mode: Mode) -> Vec<String> {
        self.maps.iter().filter(|map| mode.suits(map)).map(|map| map.name().into()).collect()
    }

    /// The map follows, if it was only the last mode's usual one or does not suit the new one.
    fn set_mode(&self, settings: &mut Settings, (mode, sides): (Mode, Option<u8>)) {
        if settings.map == settings.mode.usual_map() || !self.maps_for(mode).contains(&settings.map) {
            settings.map = mode.usual_map().into();
        }
        (settings.mode, settings.sides) = (mode, sides);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_follows_the_mode_to_the_court_and_back_and_otherwise_stays() {
        let (contest, mut settings) =
            (Contest::new(), Settings { map: "spire".into(), ..Settings::default() });
        let maps = [Mode::Teams, Mode::Goals, Mode::Deathmatch].map(|mode| {
            contest.set_mode(&mut settings, (mode, None));
            settings.map.clone()
        });
        assert_eq!(maps, ["spire", "court", "keep"]);
        assert_eq!(contest.maps_for(Mode::Goals), ["court"]);
    }
}

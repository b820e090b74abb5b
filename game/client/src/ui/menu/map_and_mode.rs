//! The rows for the map and the mode, which must suit each other.

use super::form::Form;
use crate::map_key;
use crate::settings::Settings;
use crate::shelf::{Entry, Shelf};
use crate::wording::capitalised;
use cinderkeep_sim::{Map, MapError, Mode};

/// Each with its number of sides, where `None` leaves that to the mode and the map.
const MODES: [(Mode, Option<u8>); 5] = [
    (Mode::Deathmatch, None),
    (Mode::Teams, None),
    (Mode::Goals, None),
    (Mode::Goals, Some(3)),
    (Mode::Goals, Some(2)),
];

pub fn choose(form: &mut Form, settings: &mut Settings, shelf: &Shelf) {
    form.choice("Map", &mut settings.map, &maps_for(shelf, settings.mode), |key| map_key::title(key));
    form.hint(&match (map_key::is_file(&settings.map), shelf.folder()) {
        (true, _) => format!("Your own map, which repeats: {}", settings.map),
        (false, Some(folder)) => format!("Your own maps go in {}", folder.display()),
        (false, None) => "The first map. Others of about its size follow".into(),
    });
    let mut chosen = (settings.mode, settings.sides);
    form.choice("Mode", &mut chosen, &MODES, |&(mode, sides)| match sides {
        Some(sides) if mode == Mode::Goals => format!("Goals, {sides} sides"),
        _ => capitalised(&mode.to_string()),
    });
    set_mode(shelf, settings, chosen);
    form.hint(match chosen {
        (Mode::Deathmatch, _) => "Everyone against everyone",
        (Mode::Teams, _) => "Red against blue. The teams balance themselves",
        (Mode::Goals, None) => "Up to four sides throw crates and orbs into each other's goals",
        (Mode::Goals, Some(_)) => "Fewer sides, with more players on each",
    });
}

/// The chosen map, or why the chosen match cannot be played on it. `None` while its file is being read.
pub fn chosen_map<'a>(shelf: &'a Shelf, settings: &Settings) -> Result<Option<&'a Map>, String> {
    let Some(map) = shelf.get(&settings.map).ok_or("Its file is gone.")?.map() else { return Ok(None) };
    let map = map.map_err(|error| match error {
        // Without the file's path, which would fill the little room that there is.
        MapError::Unplayable { problems, .. } => {
            problems.iter().map(|problem| capitalised(problem)).collect::<Vec<_>>().join("\n")
        }
        other => capitalised(&other.to_string()),
    })?;
    match settings.mode.suits(map) {
        true => Ok(Some(map)),
        false => {
            Err("This mode needs goals for two sides. Add them in Tiled, or choose another mode.".into())
        }
    }
}

/// Files are always offered: they are read only when chosen, and then say what they lack.
fn maps_for(shelf: &Shelf, mode: Mode) -> Vec<String> {
    let is_offered =
        |it: &&Entry| map_key::is_file(&it.key) || it.wait_for_map().is_ok_and(|map| mode.suits(map));
    shelf.entries().iter().filter(is_offered).map(|entry| entry.key.clone()).collect()
}

/// The map follows, if it was only the last mode's usual one or is not offered for the new one.
fn set_mode(shelf: &Shelf, settings: &mut Settings, (mode, sides): (Mode, Option<u8>)) {
    let is_unfit = !map_key::is_file(&settings.map) && !maps_for(shelf, mode).contains(&settings.map);
    if settings.map == settings.mode.usual_map() || is_unfit {
        settings.map = mode.usual_map().into();
    }
    (settings.mode, settings.sides) = (mode, sides);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_follows_the_mode_to_the_court_and_back_and_otherwise_stays() {
        let (shelf, mut settings) =
            (Shelf::new(None), Settings { map: "spire".into(), ..Settings::default() });
        let maps = [Mode::Teams, Mode::Goals, Mode::Deathmatch].map(|mode| {
            set_mode(&shelf, &mut settings, (mode, None));
            settings.map.clone()
        });
        assert_eq!(maps, ["spire", "court", "keep"]);
        assert_eq!(maps_for(&shelf, Mode::Goals), ["court"]);
    }

    #[test]
    fn a_file_stays_chosen_in_a_mode_that_it_does_not_suit_and_says_why() {
        let mut shelf = Shelf::new(None);
        let file = shelf.bring("../../tests/maps/yard.tmx".as_ref()).unwrap();
        let mut settings = Settings { map: file, ..Settings::default() };
        assert_eq!(chosen_map(&shelf, &settings).unwrap().unwrap().name(), "yard");
        set_mode(&shelf, &mut settings, (Mode::Goals, None));
        assert!(chosen_map(&shelf, &settings).unwrap_err().contains("goals for two sides"));
    }
}

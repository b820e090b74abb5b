//! The Map and Mode rows. The mode must be playable on the map.

use super::form::Form;
use crate::common::text::capitalised;
use crate::session::{MapEntry, MapList};
use crate::settings::{Settings, map_key};
use crate::ui::hud::ModeUi;
use cinderkeep_sim::{Map, MapError, Mode};

/// Each with its number of sides, where `None` leaves that to the mode and the map.
pub fn modes() -> impl Iterator<Item = (Mode, Option<u8>)> {
    Mode::ALL.into_iter().flat_map(|mode| {
        let counts = ModeUi::of(mode).side_counts.iter().copied().map(Some);
        [None].into_iter().chain(counts).map(move |sides| (mode, sides))
    })
}

pub fn choose(form: &mut Form, settings: &mut Settings, map_list: &MapList) {
    form.choice("Map", &mut settings.map, &maps_for(map_list, settings.mode), |key| map_key::title(key));
    form.hint(&match (map_key::is_file(&settings.map), map_list.folder()) {
        (true, _) => format!("Your own map, which repeats: {}", settings.map),
        (false, Some(folder)) => format!("Your own maps go in {}", folder.display()),
        (false, None) => "The first map. Others of about its size follow".into(),
    });
    let mut chosen = (settings.mode, settings.sides);
    form.choice("Mode", &mut chosen, &Vec::from_iter(modes()), |&it| mode_name(it));
    set_mode(map_list, settings, chosen);
    form.hint(ModeUi::of(chosen.0).summary);
}

pub fn mode_name((mode, sides): (Mode, Option<u8>)) -> String {
    let name = ModeUi::of(mode).name;
    sides.filter(|_| mode.has_choice_of_sides()).map_or(name.into(), |sides| format!("{name}, {sides} sides"))
}

/// The chosen map, or why the chosen match cannot be played on it. `None` while its file is being read.
pub fn chosen_map<'a>(map_list: &'a MapList, settings: &Settings) -> Result<Option<&'a Map>, String> {
    let Some(map) = map_list.get(&settings.map).ok_or("Its file is gone.")?.map() else { return Ok(None) };
    let map = map.map_err(|error| match error {
        // Without the file's path, which would fill the little room that there is.
        MapError::Unplayable { problems, .. } => {
            problems.iter().map(|problem| capitalised(problem)).collect::<Vec<_>>().join("\n")
        }
        other => capitalised(&other.to_string()),
    })?;
    match settings.mode.missing_requirement(map) {
        None => Ok(Some(map)),
        Some(lacking) => {
            Err(format!("This mode needs {lacking}. Add them in Tiled, or choose another mode."))
        }
    }
}

/// Map files are always offered. They are read only when chosen, and any problem is shown then.
fn maps_for(map_list: &MapList, mode: Mode) -> Vec<String> {
    let is_offered = |it: &&MapEntry| {
        map_key::is_file(&it.key) || it.wait_for_map().is_ok_and(|map| mode.is_playable_on(map))
    };
    map_list.entries().iter().filter(is_offered).map(|entry| entry.key.clone()).collect()
}

/// Also switches to the new mode's default map, if the map was the old mode's default or does not suit the new one.
fn set_mode(map_list: &MapList, settings: &mut Settings, (mode, sides): (Mode, Option<u8>)) {
    let is_unfit = !map_key::is_file(&settings.map) && !maps_for(map_list, mode).contains(&settings.map);
    if settings.map == settings.mode.default_map() || is_unfit {
        settings.map = mode.default_map().into();
    }
    (settings.mode, settings.sides) = (mode, sides);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_follows_the_mode_to_the_court_and_back_and_otherwise_stays() {
        let (map_list, mut settings) =
            (MapList::new(None), Settings { map: "spire".into(), ..Settings::default() });
        let maps = [Mode::Teams, Mode::Goals, Mode::Deathmatch].map(|mode| {
            set_mode(&map_list, &mut settings, (mode, None));
            settings.map.clone()
        });
        assert_eq!(maps, ["spire", "court", "keep"]);
        assert_eq!(maps_for(&map_list, Mode::Goals), ["court", "cistern"]);
    }

    #[test]
    fn a_file_stays_chosen_in_a_mode_that_it_does_not_suit_and_says_why() {
        let mut map_list = MapList::new(None);
        let file = map_list.add_from_flag("../../tests/maps/yard.tmx".as_ref()).unwrap();
        let mut settings = Settings { map: file, ..Settings::default() };
        assert_eq!(chosen_map(&map_list, &settings).unwrap().unwrap().name(), "yard");
        set_mode(&map_list, &mut settings, (Mode::Goals, None));
        assert!(chosen_map(&map_list, &settings).unwrap_err().contains("goals for two sides"));
    }
}

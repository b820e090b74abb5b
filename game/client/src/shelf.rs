//! The maps that a player can choose: the built-in ones, the files in the maps folder, and one that a flag named.

use crate::{map_key, settings::Settings};
use cinderkeep_quic::internal::files;
use cinderkeep_sim::{Map, MapError};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{fs, time::SystemTime};

const FOLDER: &str = "maps";
/// A map may lie in a folder of its own, beside its tilesets.
const MAX_DEPTH: usize = 3;
/// Of each folder, so that a link to a huge one cannot freeze the menu.
const MAX_FILES: usize = 2_000;

pub struct Shelf {
    data_dir: Option<PathBuf>,
    /// A file that need not be in the folder.
    brought: Option<PathBuf>,
    entries: Vec<Entry>,
}

pub struct Entry {
    /// Its [`map_key`].
    pub key: String,
    /// A built-in name or a file. Unlike the key, it need not be UTF-8.
    pub source: PathBuf,
    modified: Option<SystemTime>,
    map: OnceCell<Result<Map, MapError>>,
}

impl Entry {
    fn new(key: String, source: PathBuf) -> Self {
        let modified = map_key::is_file(&key).then(|| fs::metadata(&source).ok()?.modified().ok()).flatten();
        Self { key, source, modified, map: OnceCell::new() }
    }

    /// Read when it is first asked for, since a folder may hold many large maps.
    pub fn map(&self) -> Result<&Map, &MapError> {
        self.map.get_or_init(|| Map::find(&self.source)).as_ref()
    }
}

impl Shelf {
    pub fn new(data_dir: Option<PathBuf>) -> Self {
        let mut shelf = Self { data_dir, brought: None, entries: Vec::new() };
        shelf.refresh();
        shelf
    }

    /// Adds the map that a flag names, and gives its key.
    pub fn bring(&mut self, name_or_file: &Path) -> Result<String, MapError> {
        let map = Map::find(name_or_file)?;
        if map.is_built_in() {
            return Ok(map.name().into());
        }
        let file = std::path::absolute(name_or_file).unwrap_or_else(|_| name_or_file.into());
        self.brought = Some(file.clone());
        self.refresh();
        let entry = self.entries.iter_mut().find(|it| it.source == file).expect("it was just listed");
        entry.map = Ok(map).into();
        Ok(entry.key.clone())
    }

    /// Where players put their maps.
    pub fn folder(&self) -> Option<PathBuf> {
        Some(self.data_dir.as_ref()?.join(FOLDER))
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// `None` if it is gone or cannot be played.
    pub fn map(&self, key: &str) -> Option<&Map> {
        self.get(key)?.map().ok()
    }

    /// Chooses the mode's usual map if the chosen one is gone or broken, and gives what to tell the player.
    pub fn replace_lost_map(&self, settings: &mut Settings) -> Option<String> {
        let fault = match self.get(&settings.map).map(Entry::map) {
            Some(Ok(_)) => return None,
            Some(Err(_)) => "cannot be played (choose it under Play to see why)",
            None => "is not in the maps folder",
        };
        let lost = std::mem::replace(&mut settings.map, settings.mode.usual_map().into());
        Some(format!("Your map {} {fault}, so {} is chosen.", map_key::title(&lost), settings.map_title()))
    }

    /// Lists the folder again. A map whose own file is unchanged is not read again.
    pub fn refresh(&mut self) {
        let mut entries: Vec<_> = Map::built_in_names().map(|it| Entry::new(it.into(), it.into())).collect();
        if let Some(folder) = self.folder().and_then(|folder| std::path::absolute(folder).ok()) {
            list(&folder, FOLDER, MAX_DEPTH, &mut entries);
        }
        if let Some(file) = self.brought.clone().filter(|file| entries.iter().all(|it| it.source != *file)) {
            entries.push(Entry::new(file.to_string_lossy().into(), file));
        }
        for old in self.entries.drain(..).filter(|old| old.map.get().is_some()) {
            if let Some(new) =
                entries.iter_mut().find(|it| it.source == old.source && it.modified == old.modified)
            {
                *new = old;
            }
        }
        self.entries = entries;
    }

    /// Also reads unchanged maps again, whose tilesets may have changed.
    pub fn reload(&mut self) {
        self.entries.retain(|entry| !map_key::is_file(&entry.key));
        self.refresh();
    }
}

fn list(folder: &Path, key: &str, depth: usize, entries: &mut Vec<Entry>) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_FILES);
    let mut files: Vec<_> =
        files.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path())).collect();
    files.sort_by_cached_key(|(name, path)| (name.to_lowercase(), path.clone()));
    // Archives from macOS hold a hidden twin of every file.
    for (name, path) in files.into_iter().filter(|(name, _)| !name.starts_with('.')) {
        let key = format!("{key}/{name}");
        if depth > 1 && path.is_dir() {
            list(&path, &key, depth - 1, entries);
        } else if is_map(&path) {
            entries.push(Entry::new(key, path));
        }
    }
}

fn is_map(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_file()
        && (extension == "tmx" || extension == "tmj" || extension == "json" && !is_part_of_a_map(path))
}

/// Tiled also saves tilesets and templates as `.json`.
fn is_part_of_a_map(path: &Path) -> bool {
    const LARGEST: u64 = 256 * 1024;
    fs::metadata(path).is_ok_and(|file| file.len() <= LARGEST)
        && files::read_text(path).ok().flatten().is_some_and(|text| {
            !text.contains("\"layers\"") && (text.contains("\"tilecount\"") || text.contains("\"template\""))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAYABLE: &str = include_str!("../../../tests/maps/yard.tmx");

    fn files(shelf: &Shelf) -> Vec<&str> {
        shelf.entries().iter().map(|entry| &*entry.key).filter(|key| map_key::is_file(key)).collect()
    }

    #[test]
    fn maps_in_the_folder_are_listed_by_name_and_what_belongs_to_them_is_not() {
        let data = tempfile::tempdir().unwrap();
        let mut shelf = Shelf::new(Some(data.path().into()));
        assert_eq!(files(&shelf), [""; 0]);
        let folder = shelf.folder().unwrap();
        fs::create_dir_all(folder.join("moat")).unwrap();
        for name in ["Yard.TMX", "keep.tmx", "moat/moat.tmx", "._keep.tmx", "stone.tsx", "notes.txt"] {
            fs::write(folder.join(name), PLAYABLE).unwrap();
        }
        fs::write(folder.join("moat/stone.json"), r#"{"tilecount": 4}"#).unwrap();
        shelf.refresh();
        assert_eq!(files(&shelf), ["maps/keep.tmx", "maps/moat/moat.tmx", "maps/Yard.TMX"]);
        let are_built_in = ["keep", "maps/keep.tmx"].map(|key| shelf.map(key).unwrap().is_built_in());
        assert_eq!(are_built_in, [true, false]);
    }

    #[test]
    fn a_saved_map_that_is_gone_or_broken_gives_way_and_the_player_is_told() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("maps")).unwrap();
        fs::write(data.path().join("maps/yard.tmx"), PLAYABLE).unwrap();
        fs::write(data.path().join("maps/pit.tmx"), &PLAYABLE[..200]).unwrap();
        let shelf = Shelf::new(Some(data.path().into()));
        for (saved, chosen, words) in [
            ("maps/yard.tmx", "maps/yard.tmx", None),
            ("maps/pit.tmx", "keep", Some("Pit cannot be played")),
            ("maps/moat.tmx", "keep", Some("Moat is not in the maps folder")),
        ] {
            let mut settings = Settings { map: saved.into(), ..Settings::default() };
            let message = shelf.replace_lost_map(&mut settings);
            assert_eq!((&*settings.map, message.is_some()), (chosen, words.is_some()));
            assert!(message.unwrap_or_default().contains(words.unwrap_or_default()), "{saved}");
        }
    }

    #[test]
    fn a_broken_map_says_why_and_is_playable_once_it_is_saved_again() {
        let data = tempfile::tempdir().unwrap();
        let file = data.path().join("maps/yard.tmx");
        fs::create_dir(data.path().join("maps")).unwrap();
        fs::write(&file, PLAYABLE.replace("orthogonal", "isometric")).unwrap();
        fs::File::options().write(true).open(&file).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let mut shelf = Shelf::new(Some(data.path().into()));
        assert!(shelf.get("maps/yard.tmx").unwrap().map().unwrap_err().to_string().contains("isometric"));
        fs::write(&file, PLAYABLE).unwrap();
        shelf.refresh();
        assert!(shelf.map("maps/yard.tmx").is_some());
        assert_eq!(shelf.bring(&file).unwrap(), "maps/yard.tmx", "it is not listed twice");
    }
}

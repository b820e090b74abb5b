//! The maps that a player can choose: the built-in ones, the files in the maps folder, and one that a flag named.

use crate::{background::Task, map_key, settings::Settings};
use cinderkeep_quic::internal::files;
use cinderkeep_sim::{Map, MapError};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, time::SystemTime};

const FOLDER: &str = "maps";
/// A map may lie in a folder of its own, beside its tilesets.
const MAX_DEPTH: usize = 3;
/// Of each folder, so that a link to a huge one is soon listed.
const MAX_FILES: usize = 2_000;

pub struct Shelf {
    data_dir: Option<PathBuf>,
    /// A file that need not be in the folder.
    brought: Option<PathBuf>,
    entries: Vec<Entry>,
    scan: Option<Task<Vec<Entry>>>,
    /// Whether the next listing keeps no file that has been read.
    rereads: bool,
}

pub struct Entry {
    /// Its [`map_key`].
    pub key: String,
    /// A built-in name or a file. Unlike the key, it need not be UTF-8.
    pub source: PathBuf,
    modified: Option<SystemTime>,
    map: Arc<OnceLock<Result<Map, MapError>>>,
    is_requested: Cell<bool>,
}

impl Entry {
    fn new(key: String, source: PathBuf) -> Self {
        let modified = map_key::is_file(&key).then(|| fs::metadata(&source).ok()?.modified().ok()).flatten();
        Self { key, source, modified, map: Arc::default(), is_requested: Cell::new(false) }
    }

    /// Read when it is first asked for, since a folder may hold many large maps. `None` while a file is being read.
    pub fn map(&self) -> Option<Result<&Map, &MapError>> {
        if !map_key::is_file(&self.key) {
            return Some(self.wait_for_map());
        }
        if !self.is_requested.replace(true) {
            let (map, source) = (self.map.clone(), self.source.clone());
            Task::spawn(move || _ = map.get_or_init(|| Map::find(source)));
        }
        self.map.get().map(Result::as_ref)
    }

    /// Not for a frame, unless the map is built in.
    pub fn wait_for_map(&self) -> Result<&Map, &MapError> {
        let read =
            || if map_key::is_file(&self.key) { Map::find(&self.source) } else { Map::built_in(&self.key) };
        self.map.get_or_init(read).as_ref()
    }
}

impl Shelf {
    /// Waits for the disk, as `bring` and `replace_lost_map` do, so these are for before the window opens.
    pub fn new(data_dir: Option<PathBuf>) -> Self {
        let mut shelf = Self { data_dir, brought: None, entries: Vec::new(), scan: None, rereads: false };
        shelf.entries = scan(shelf.folder(), None);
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
        self.replace_entries(scan(self.folder(), self.brought.clone()));
        let entry = self.entries.iter_mut().find(|it| it.source == file).expect("it was just listed");
        entry.map = Arc::new(Ok(map).into());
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

    /// `None` if it is gone, cannot be played or is still being read.
    pub fn map(&self, key: &str) -> Option<&Map> {
        self.get(key)?.map()?.ok()
    }

    /// Chooses the mode's usual map if the chosen one is gone or broken, and gives what to tell the player.
    pub fn replace_lost_map(&self, settings: &mut Settings) -> Option<String> {
        let fault = match self.get(&settings.map).map(Entry::wait_for_map) {
            Some(Ok(_)) => return None,
            Some(Err(_)) => "cannot be played (choose it under Play to see why)",
            None => "is not in the maps folder",
        };
        let lost = std::mem::replace(&mut settings.map, settings.mode.usual_map().into());
        Some(format!("Your map {} {fault}, so {} is chosen.", map_key::title(&lost), settings.map_title()))
    }

    /// Starts to list the folder again, unless that is under way. A map whose own file is unchanged is not read again.
    pub fn refresh(&mut self) {
        let (folder, brought) = (self.folder(), self.brought.clone());
        self.scan.get_or_insert_with(|| Task::spawn(move || scan(folder, brought)));
    }

    /// Also reads unchanged maps again, whose tilesets may have changed.
    pub fn reload(&mut self) {
        self.rereads = true;
        self.refresh();
    }

    /// Takes in the new listing, if it is ready.
    pub fn poll(&mut self) {
        if let Some(entries) = self.scan.as_ref().and_then(Task::poll) {
            self.scan = None;
            self.replace_entries(entries);
        }
    }

    fn replace_entries(&mut self, mut entries: Vec<Entry>) {
        let rereads = std::mem::take(&mut self.rereads);
        let is_used = |old: &Entry| old.is_requested.get() || old.map.get().is_some();
        for old in
            self.entries.drain(..).filter(|old| is_used(old) && !(rereads && map_key::is_file(&old.key)))
        {
            if let Some(new) =
                entries.iter_mut().find(|it| it.source == old.source && it.modified == old.modified)
            {
                *new = old;
            }
        }
        self.entries = entries;
    }
}

fn scan(folder: Option<PathBuf>, brought: Option<PathBuf>) -> Vec<Entry> {
    let mut entries: Vec<_> = Map::built_in_names().map(|it| Entry::new(it.into(), it.into())).collect();
    if let Some(folder) = folder.and_then(|folder| std::path::absolute(folder).ok()) {
        list(&folder, FOLDER, MAX_DEPTH, &mut entries);
    }
    if let Some(file) = brought.filter(|file| entries.iter().all(|it| it.source != *file)) {
        entries.push(Entry::new(file.to_string_lossy().into(), file));
    }
    entries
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

    fn refresh(shelf: &mut Shelf) {
        shelf.refresh();
        while shelf.scan.is_some() {
            std::thread::yield_now();
            shelf.poll();
        }
    }

    fn read<'a>(shelf: &'a Shelf, key: &str) -> Result<&'a Map, &'a MapError> {
        std::iter::repeat_with(|| shelf.get(key).unwrap().map()).flatten().next().unwrap()
    }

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
        refresh(&mut shelf);
        assert_eq!(files(&shelf), ["maps/keep.tmx", "maps/moat/moat.tmx", "maps/Yard.TMX"]);
        let are_built_in = ["keep", "maps/keep.tmx"].map(|key| read(&shelf, key).unwrap().is_built_in());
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
        assert!(read(&shelf, "maps/yard.tmx").unwrap_err().to_string().contains("isometric"));
        fs::write(&file, PLAYABLE).unwrap();
        refresh(&mut shelf);
        assert!(read(&shelf, "maps/yard.tmx").is_ok());
        assert_eq!(shelf.bring(&file).unwrap(), "maps/yard.tmx", "it is not listed twice");
    }

    #[test]
    fn a_map_that_is_slow_to_read_holds_up_no_frame_and_outlasts_a_new_listing() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("maps")).unwrap();
        fs::write(data.path().join("maps/yard.tmx"), PLAYABLE).unwrap();
        let mut shelf = Shelf::new(Some(data.path().into()));
        // For as long as this runs, every other read of the map waits.
        shelf.get("maps/yard.tmx").unwrap().map.clone().get_or_init(|| {
            assert!(shelf.map("maps/yard.tmx").is_none());
            refresh(&mut shelf);
            Map::built_in("spire")
        });
        assert_eq!(shelf.map("maps/yard.tmx").unwrap().name(), "spire");
    }
}

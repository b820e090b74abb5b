//! The maps that a player can choose: the built-in ones, the files in the maps folder, and one that a flag named.

use crate::{platform::background::BackgroundTask, settings::Settings, settings::map_key};
use cinderkeep_files as files;
use cinderkeep_sim::{Map, MapError};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, time::SystemTime};

const FOLDER: &str = "maps";
/// A map may lie in a folder of its own, beside its tilesets.
const MAX_DEPTH: usize = 3;
/// Per folder, so that a symlink to a huge folder does not make the scan slow.
const MAX_FILES: usize = 2_000;

/// How many files are read ahead, so that a match can change to them.
const MAX_EXTRA_MAPS: usize = 16;

pub struct MapList {
    data_dir: Option<PathBuf>,
    /// The file of `--map`, which may be outside the maps folder.
    flag_file: Option<PathBuf>,
    entries: Vec<MapEntry>,
    scan: Option<BackgroundTask<Vec<MapEntry>>>,
    /// Whether the next scan discards the cached maps that were read from files.
    rereads: bool,
}

pub struct MapEntry {
    /// Its [`map_key`].
    pub key: String,
    /// A built-in name or a file. Unlike the key, it need not be UTF-8.
    pub source: PathBuf,
    modified: Option<SystemTime>,
    map: Arc<OnceLock<Result<Map, MapError>>>,
    is_requested: Cell<bool>,
}

impl MapEntry {
    fn new(key: String, source: PathBuf) -> Self {
        let modified = map_key::is_file(&key).then(|| fs::metadata(&source).ok()?.modified().ok()).flatten();
        Self { key, source, modified, map: Arc::default(), is_requested: Cell::new(false) }
    }

    /// Loads the map on first use, because a folder may hold many large ones. `None` while the file is being read.
    pub fn map(&self) -> Option<Result<&Map, &MapError>> {
        if !map_key::is_file(&self.key) {
            return Some(self.wait_for_map());
        }
        if !self.is_requested.replace(true) {
            let (map, source) = (self.map.clone(), self.source.clone());
            BackgroundTask::spawn(move || _ = map.get_or_init(|| Map::find(source)));
        }
        self.map.get().map(Result::as_ref)
    }

    /// Blocks on the disk unless the map is built in, so do not call it for a file during a frame.
    pub fn wait_for_map(&self) -> Result<&Map, &MapError> {
        let read =
            || if map_key::is_file(&self.key) { Map::find(&self.source) } else { Map::built_in(&self.key) };
        self.map.get_or_init(read).as_ref()
    }
}

impl MapList {
    /// Blocks on the disk, as `add_from_flag` and `replace_lost_map` do. Call these before the window opens.
    pub fn new(data_dir: Option<PathBuf>) -> Self {
        let mut map_list =
            Self { data_dir, flag_file: None, entries: Vec::new(), scan: None, rereads: false };
        map_list.entries = scan(map_list.folder(), None);
        map_list
    }

    /// Adds the map that a flag names, and returns its key.
    pub fn add_from_flag(&mut self, name_or_file: &Path) -> Result<String, MapError> {
        let map = Map::find(name_or_file)?;
        if map.is_built_in() {
            return Ok(map.name().into());
        }
        let file = std::path::absolute(name_or_file).unwrap_or_else(|_| name_or_file.into());
        self.flag_file = Some(file.clone());
        self.replace_entries(scan(self.folder(), self.flag_file.clone()));
        let entry = self.entries.iter_mut().find(|it| it.source == file).expect("it was just listed");
        entry.map = Arc::new(Ok(map).into());
        Ok(entry.key.clone())
    }

    pub fn folder(&self) -> Option<PathBuf> {
        Some(self.data_dir.as_ref()?.join(FOLDER))
    }

    pub fn entries(&self) -> &[MapEntry] {
        &self.entries
    }

    /// The files that the Match page offers, once they have been read.
    pub fn extra_maps(&self) -> impl Iterator<Item = &MapEntry> {
        self.entries.iter().filter(|it| map_key::is_file(&it.key)).take(MAX_EXTRA_MAPS)
    }

    pub fn get(&self, key: &str) -> Option<&MapEntry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// `None` if it is gone, cannot be played or is still being read.
    pub fn map(&self, key: &str) -> Option<&Map> {
        self.get(key)?.map()?.ok()
    }

    /// Chooses the mode's usual map if the chosen one is gone or broken, and returns what to tell the player.
    pub fn replace_lost_map(&self, settings: &mut Settings) -> Option<String> {
        let fault = match self.get(&settings.map).map(MapEntry::wait_for_map) {
            Some(Ok(_)) => return None,
            Some(Err(_)) => "cannot be played (choose it under Play to see why)",
            None => "is not in the maps folder",
        };
        let lost = std::mem::replace(&mut settings.map, settings.mode.default_map().into());
        Some(format!("Your map {} {fault}, so {} is chosen.", map_key::title(&lost), settings.map_title()))
    }

    /// Starts a new scan of the folder, unless one is running. Maps whose files are unchanged stay cached.
    pub fn refresh(&mut self) {
        let (folder, flag_file) = (self.folder(), self.flag_file.clone());
        self.scan.get_or_insert_with(|| BackgroundTask::spawn(move || scan(folder, flag_file)));
    }

    /// Like `refresh`, but also reloads unchanged maps, whose tilesets may have changed.
    pub fn reload(&mut self) {
        self.rereads = true;
        self.refresh();
    }

    /// Applies the scan's result, if it is ready, and starts to read the extra maps.
    pub fn poll(&mut self) {
        if let Some(entries) = self.scan.as_ref().and_then(BackgroundTask::poll) {
            self.scan = None;
            self.replace_entries(entries);
        }
        self.extra_maps().for_each(|it| _ = it.map());
    }

    fn replace_entries(&mut self, mut entries: Vec<MapEntry>) {
        let rereads = std::mem::take(&mut self.rereads);
        let is_used = |old: &MapEntry| old.is_requested.get() || old.map.get().is_some();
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

fn scan(folder: Option<PathBuf>, flag_file: Option<PathBuf>) -> Vec<MapEntry> {
    let mut entries: Vec<_> = Map::built_in_names().map(|it| MapEntry::new(it.into(), it.into())).collect();
    if let Some(folder) = folder.and_then(|folder| std::path::absolute(folder).ok()) {
        list(&folder, FOLDER, MAX_DEPTH, &mut entries);
    }
    if let Some(file) = flag_file.filter(|file| entries.iter().all(|it| it.source != *file)) {
        entries.push(MapEntry::new(file.to_string_lossy().into(), file));
    }
    entries
}

fn list(folder: &Path, key: &str, depth: usize, entries: &mut Vec<MapEntry>) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_FILES);
    let mut files: Vec<_> =
        files.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path())).collect();
    files.sort_by_cached_key(|(name, path)| (name.to_lowercase(), path.clone()));
    // Skip hidden files: archives from macOS hold a `._` copy of every file.
    for (name, path) in files.into_iter().filter(|(name, _)| !name.starts_with('.')) {
        let key = format!("{key}/{name}");
        if depth > 1 && path.is_dir() {
            list(&path, &key, depth - 1, entries);
        } else if is_map(&path) {
            entries.push(MapEntry::new(key, path));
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

    const PLAYABLE: &str = include_str!("../../../../tests/maps/yard.tmx");

    fn refresh(map_list: &mut MapList) {
        map_list.refresh();
        while map_list.scan.is_some() {
            std::thread::yield_now();
            map_list.poll();
        }
    }

    fn read<'a>(map_list: &'a MapList, key: &str) -> Result<&'a Map, &'a MapError> {
        std::iter::repeat_with(|| map_list.get(key).unwrap().map()).flatten().next().unwrap()
    }

    fn files(map_list: &MapList) -> Vec<&str> {
        map_list.entries().iter().map(|entry| &*entry.key).filter(|key| map_key::is_file(key)).collect()
    }

    #[test]
    fn maps_in_the_folder_are_listed_by_name_and_what_belongs_to_them_is_not() {
        let data = tempfile::tempdir().unwrap();
        let mut map_list = MapList::new(Some(data.path().into()));
        assert_eq!(files(&map_list), [""; 0]);
        let folder = map_list.folder().unwrap();
        fs::create_dir_all(folder.join("moat")).unwrap();
        for name in ["Yard.TMX", "keep.tmx", "moat/moat.tmx", "._keep.tmx", "stone.tsx", "notes.txt"] {
            fs::write(folder.join(name), PLAYABLE).unwrap();
        }
        fs::write(folder.join("moat/stone.json"), r#"{"tilecount": 4}"#).unwrap();
        refresh(&mut map_list);
        assert_eq!(files(&map_list), ["maps/keep.tmx", "maps/moat/moat.tmx", "maps/Yard.TMX"]);
        let are_built_in = ["keep", "maps/keep.tmx"].map(|key| read(&map_list, key).unwrap().is_built_in());
        assert_eq!(are_built_in, [true, false]);
    }

    #[test]
    fn a_saved_map_that_is_gone_or_broken_is_replaced_and_the_player_is_told() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("maps")).unwrap();
        fs::write(data.path().join("maps/yard.tmx"), PLAYABLE).unwrap();
        fs::write(data.path().join("maps/pit.tmx"), &PLAYABLE[..200]).unwrap();
        let map_list = MapList::new(Some(data.path().into()));
        for (saved, chosen, words) in [
            ("maps/yard.tmx", "maps/yard.tmx", None),
            ("maps/pit.tmx", "keep", Some("Pit cannot be played")),
            ("maps/moat.tmx", "keep", Some("Moat is not in the maps folder")),
        ] {
            let mut settings = Settings { map: saved.into(), ..Settings::default() };
            let message = map_list.replace_lost_map(&mut settings);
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
        let mut map_list = MapList::new(Some(data.path().into()));
        assert!(read(&map_list, "maps/yard.tmx").unwrap_err().to_string().contains("isometric"));
        fs::write(&file, PLAYABLE).unwrap();
        refresh(&mut map_list);
        assert!(read(&map_list, "maps/yard.tmx").is_ok());
        assert_eq!(map_list.add_from_flag(&file).unwrap(), "maps/yard.tmx", "it is not listed twice");
    }

    #[test]
    fn a_map_that_is_slow_to_read_blocks_no_frame_and_survives_a_rescan() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("maps")).unwrap();
        fs::write(data.path().join("maps/yard.tmx"), PLAYABLE).unwrap();
        let mut map_list = MapList::new(Some(data.path().into()));
        // For as long as this runs, every other read of the map waits.
        map_list.get("maps/yard.tmx").unwrap().map.clone().get_or_init(|| {
            assert!(map_list.map("maps/yard.tmx").is_none());
            refresh(&mut map_list);
            Map::built_in("spire")
        });
        assert_eq!(map_list.map("maps/yard.tmx").unwrap().name(), "spire");
    }
}

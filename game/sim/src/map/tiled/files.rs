//! The files that a map refers to.

use super::diagnostics::{quoted, shortened};
use super::document::{self, Element, ParseBudget};
use crate::map::limits;
use crate::map::source::{FileStamp, stamp};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const MAX_PATH_BYTES: usize = 1024;
const MAX_FILES: usize = 2 * limits::IMAGES;

pub(super) struct Files {
    budget: ParseBudget,
    document_bytes_left: usize,
    looked_for: usize,
    /// Those that have been read, as they were just before.
    pub opened: Vec<(PathBuf, FileStamp)>,
}

/// A file as a document names it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileReference {
    /// The document's folder. A map that is read from a string has none, and so cannot open files.
    folder: Option<PathBuf>,
    source: String,
}

impl FileReference {
    pub fn new(folder: Option<&Path>, source: &str) -> Self {
        let source = if source.len() > MAX_PATH_BYTES { shortened(source) } else { source.to_owned() };
        Self { folder: folder.map(Path::to_owned), source }
    }

    pub fn quoted(&self) -> String {
        quoted(&self.source)
    }
}

impl Files {
    pub fn new() -> Self {
        Self {
            budget: ParseBudget::default(),
            document_bytes_left: limits::DOCUMENT_BYTES,
            looked_for: 0,
            opened: Vec::new(),
        }
    }

    pub fn parse(&mut self, bytes: &[u8], tag: &str) -> Result<Element, String> {
        let root = document::parse(bytes, &mut self.budget)?;
        if root.tag != tag {
            return Err(format!(
                "it holds a {}, not a {tag}: name the {tag}'s file instead",
                quoted(&root.tag)
            ));
        }
        Ok(root)
    }

    pub fn document(&mut self, path: &Path, tag: &str) -> Result<Element, String> {
        let too_large = format!(
            "a map with its tilesets and templates may take {} MiB: set Tile Layer Format to a compressed one",
            limits::DOCUMENT_BYTES >> 20
        );
        self.note_opened(path);
        let bytes = read(path, &mut self.document_bytes_left, &too_large)?;
        self.parse(&bytes, tag)
    }

    pub fn note_opened(&mut self, path: &Path) {
        self.opened.push((path.to_owned(), stamp(path)));
    }

    /// Maps made on Windows or macOS may differ from their files in slashes, letter case and accents.
    pub fn locate(&mut self, reference: &FileReference) -> Result<PathBuf, String> {
        let folder =
            reference.folder.as_ref().ok_or("this map has no folder to look in: embed it in the map")?;
        self.looked_for += 1;
        if self.looked_for > MAX_FILES {
            return Err(format!("the map refers to more than {MAX_FILES} files: use fewer"));
        }
        let source = reference.source.replace('\\', "/");
        // Windows would sign in to the host that such a path names.
        let is_remote = source.starts_with("//");
        let beside = || follow(folder, Path::new(source.rsplit('/').next()?));
        let found = (!is_remote).then(|| follow(folder, Path::new(&source))).flatten().or_else(beside);
        found.ok_or_else(|| {
            // It may be put there later. A remote path is never touched.
            self.opened.extend((!is_remote).then(|| (folder.join(&source), None)));
            let path = shortened(&folder.join(&source).to_string_lossy());
            format!("the file is missing: put it at {path}, or open the map in Tiled and locate it")
        })
    }
}

fn follow(folder: &Path, source: &Path) -> Option<PathBuf> {
    let folded = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase().nfc().collect::<String>();
    source.components().try_fold(folder.to_owned(), |path, part| match (path.join(part), part) {
        (exact, Component::Normal(name)) if !exact.exists() => {
            let (entries, wanted) = (fs::read_dir(Path::new(".").join(&path)).ok()?, folded(name));
            let names = entries.flatten().map(|it| it.file_name());
            names.filter(|it| folded(it) == wanted).min().map(|it| path.join(it))
        }
        (exact, _) => Some(exact),
    })
}

/// The file's bytes, which are taken from `bytes_left`. `too_large` is the error if there are more.
pub(super) fn read(path: &Path, bytes_left: &mut usize, too_large: &str) -> Result<Vec<u8>, String> {
    read_limited(path, bytes_left).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => too_large.to_owned(),
        io::ErrorKind::NotFound => "there is no such file: check its path".to_owned(),
        _ => format!("it cannot be read ({error}): name an ordinary file that you may read"),
    })
}

fn read_limited(path: &Path, bytes_left: &mut usize) -> io::Result<Vec<u8>> {
    // Check before opening, since opening a pipe would block for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder, a pipe or a device"));
    }
    let length = usize::try_from(metadata.len()).ok().filter(|it| it <= bytes_left);
    let length = length.ok_or(io::ErrorKind::FileTooLarge)?;
    *bytes_left -= length;
    let mut bytes = Vec::with_capacity(length);
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! The certificates that a client met first, by address.

use crate::Fingerprint;
use crate::address::is_same_server;
use cinderkeep_files::{self as files, FileError, Writer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "known-servers.toml";
const VERSION: u32 = 1;
const COMMENT: &str = "The certificate that each server showed first. Delete a line to accept a new one.";

/// An unknown key is refused, since the next write would lose it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownServersFile {
    version: u32,
    #[serde(default)]
    servers: BTreeMap<String, Fingerprint>,
}

impl KnownServersFile {
    /// A key may be another spelling of `server`, such as one with a dot after the name.
    fn find(&self, server: &str) -> Option<Fingerprint> {
        let respelled = || Some(self.servers.iter().find(|(key, _)| is_same_server(key, server))?.1);
        self.servers.get(server).or_else(respelled).copied()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct KnownServers {
    path: PathBuf,
}

impl KnownServers {
    pub fn in_folder(dir: &Path) -> Self {
        Self { path: dir.join(FILE_NAME) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn get(&self, server: &str) -> Result<Option<Fingerprint>, FileError> {
        Ok(self.read()?.find(server))
    }

    /// Notes `shown` unless another client noted the server meanwhile, and gives what is noted now.
    pub fn remember(&self, server: &str, shown: Fingerprint) -> Result<Fingerprint, FileError> {
        let writer = Writer::lock(&self.path)?;
        let mut stored = self.read()?;
        if let Some(known) = stored.find(server) {
            return Ok(known);
        }
        stored.servers.insert(server.into(), shown);
        writer.write(COMMENT, &stored)?;
        Ok(shown)
    }

    pub fn replace(&self, server: &str, shown: Fingerprint) -> Result<(), FileError> {
        let writer = Writer::lock(&self.path)?;
        let mut stored = self.read()?;
        if stored.find(server).is_none() {
            stored.servers.insert(server.into(), shown);
        }
        let entries = stored.servers.iter_mut().filter(|(key, _)| is_same_server(key, server));
        entries.for_each(|(_, known)| *known = shown);
        writer.write(COMMENT, &stored)
    }

    fn read(&self) -> Result<KnownServersFile, FileError> {
        Ok(files::read(&self.path, VERSION)?
            .unwrap_or(KnownServersFile { version: VERSION, servers: BTreeMap::new() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn fingerprint(number: u8) -> Fingerprint {
        Fingerprint::of(&[number])
    }

    #[test]
    fn the_first_certificate_stays() {
        let dir = tempfile::tempdir().unwrap();
        let known = KnownServers::in_folder(dir.path());
        assert_eq!(known.get("[::1]:7777").unwrap(), None);
        assert_eq!(known.remember("[::1]:7777", fingerprint(1)).unwrap(), fingerprint(1));
        assert_eq!(known.remember("[::1]:7777", fingerprint(2)).unwrap(), fingerprint(1));
        assert_eq!(known.get("[::1]:7777").unwrap(), Some(fingerprint(1)));
    }

    #[test]
    fn replacing_a_certificate_leaves_the_other_servers() {
        let dir = tempfile::tempdir().unwrap();
        let known = KnownServers::in_folder(dir.path());
        let servers = ["keep:1", "keep:2"];
        servers.iter().for_each(|server| drop(known.remember(server, fingerprint(1))));
        known.replace("keep:1", fingerprint(2)).unwrap();
        assert_eq!(servers.map(|it| known.get(it).unwrap()), [2, 1].map(|it| Some(fingerprint(it))));
    }

    #[test]
    fn comments_outlast_a_new_server_and_a_new_certificate() {
        let dir = tempfile::tempdir().unwrap();
        let known = KnownServers::in_folder(dir.path());
        let [old, new, other] = [1, 2, 3].map(fingerprint);
        let text = format!("# Mine.\nversion = 1\n[servers]\n# Ada's.\n'keep:1' = \"{old}\" # by phone\n");
        fs::write(known.path(), &text).unwrap();
        known.remember("a:1", other).unwrap();
        known.replace("keep:1", new).unwrap();
        let expected = text.replace(&old.to_string(), &new.to_string()) + &format!("\"a:1\" = \"{other}\"\n");
        assert_eq!(fs::read_to_string(known.path()).unwrap(), expected);
    }

    #[test]
    fn clients_that_write_together_lose_no_entry() {
        let dir = tempfile::tempdir().unwrap();
        let known = &KnownServers::in_folder(dir.path());
        std::thread::scope(|scope| {
            for port in 1..=16 {
                scope.spawn(move || known.remember(&format!("keep:{port}"), fingerprint(port)).unwrap());
            }
        });
        for port in 1..=16 {
            assert_eq!(known.get(&format!("keep:{port}")).unwrap(), Some(fingerprint(port)));
        }
    }

    #[test]
    fn a_file_saved_by_a_windows_editor_is_read() {
        let dir = tempfile::tempdir().unwrap();
        let known = KnownServers::in_folder(dir.path());
        let text = format!("\u{feff}version = 1\r\n[servers]\r\n\"keep:7777\" = \"{}\"\r\n", fingerprint(1));
        fs::write(known.path(), text).unwrap();
        assert_eq!(known.get("keep:7777").unwrap(), Some(fingerprint(1)));
    }

    #[test]
    fn a_damaged_or_newer_file_is_reported_and_kept() {
        for (contents, problem) in [
            (&b"version = 1\n[servers]\n\"keep:7777\" = \"12\"\n"[..], "line 3: a fingerprint is 64"),
            (b"version = 1\n\"keep:7777\" = \"12\"\n", "unknown field"),
            (b"version = 2\nservers = 5\n", "format version 2"),
            (b"\xff\xfe\x00\xd8", "line 1: this is not UTF-8 text: save the file as UTF-8"),
        ] {
            let dir = tempfile::tempdir().unwrap();
            let known = KnownServers::in_folder(dir.path());
            fs::write(known.path(), contents).unwrap();
            let error = known.remember("other:7777", fingerprint(1)).unwrap_err().to_string();
            assert!(error.contains(problem) && error.contains(FILE_NAME), "{error}");
            assert!(known.replace("other:7777", fingerprint(1)).is_err());
            assert_eq!(fs::read(known.path()).unwrap(), contents);
        }
    }

    #[test]
    fn an_entry_in_another_spelling_still_matches_and_stays_the_only_one() {
        for (key, server) in
            [("keep.example.:7777", "keep.example:7777"), ("[::ffff:10.0.0.1]:9", "10.0.0.1:9")]
        {
            let dir = tempfile::tempdir().unwrap();
            let known = KnownServers::in_folder(dir.path());
            let text = |number| format!("version = 1\n[servers]\n\"{key}\" = \"{}\"\n", fingerprint(number));
            fs::write(known.path(), text(1)).unwrap();
            assert_eq!(known.get(server).unwrap(), Some(fingerprint(1)));
            assert_eq!(known.remember(server, fingerprint(2)).unwrap(), fingerprint(1));
            known.replace(server, fingerprint(2)).unwrap();
            assert_eq!(fs::read_to_string(known.path()).unwrap(), text(2));
        }
    }
}

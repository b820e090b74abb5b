//! The config file and the flags, made into one checked plan.

mod document;
mod keys;
mod layers;
mod matches;
mod problem;
mod template;
mod value;

pub use keys::{KEYS, Scope};
pub use layers::Given;
pub use template::template;

use crate::settings::Settings;
use cinderkeep_host::MatchSettings;
use document::Document;
use layers::Merged;
use problem::ConfigError;
use std::path::Path;

#[derive(Debug)]
pub struct Config {
    pub settings: Settings,
    /// It has no seed yet.
    pub room: MatchSettings,
}

impl Config {
    /// Reads `file` and every map, and writes nothing.
    pub fn load(file: Option<&Path>, flags: &[Given]) -> Result<Self, ConfigError> {
        let Some(file) = file else { return Self::from_text("", Path::new(""), flags) };
        let text = std::fs::read_to_string(file).map(Some).map_err(|cause| {
            ConfigError::Unreadable(cinderkeep_quic::FileError::Read { path: file.into(), cause })
        })?;
        Self::from_text(&text.ok_or_else(|| ConfigError::Missing(file.into()))?, file, flags)
    }

    fn from_text(text: &str, file: &Path, flags: &[Given]) -> Result<Self, ConfigError> {
        let whole_path = std::path::absolute(file).unwrap_or(file.into());
        let document = Document::parse(text, whole_path.parent().unwrap_or(file));
        let document = document.map_err(|problems| ConfigError::Problems(file.into(), problems))?;
        let settings = Merged::of(&[&document.top, flags]).parse();
        let mut checker = matches::Checker::default();
        let room = checker.check(&Merged::of(&[&document.top, flags]), None);
        for table in document.rooms.iter().chain(document.pools.iter().flatten()) {
            checker.fault(Some(table.line), format!("{:?}: this server has one room", table.name));
        }
        checker.verdict(file)?;
        Ok(Self { settings, room: room.expect("it has no fault") })
    }
}

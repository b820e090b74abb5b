//! The config file and the flags, made into one checked plan.

mod checker;
mod document;
mod keys;
mod layers;
mod plan;
mod problem;
mod report;
mod template;
#[cfg(test)]
mod tests;
mod value;

pub use keys::{KEYS, Scope};
pub use layers::Given;
pub use template::template;

use crate::settings::Settings;
use cinderkeep_host::HostPlan;
use document::Document;
use layers::Merged;
use problem::ConfigError;
use std::path::Path;

#[derive(Debug)]
pub struct Config {
    pub settings: Settings,
    /// Its matches have no seeds yet.
    pub plan: HostPlan,
    /// A server that starts logs these as it reads the maps again.
    pub map_warnings: Vec<String>,
}

impl Config {
    /// Reads `file` and every map, and writes nothing.
    pub fn load(file: Option<&Path>, flags: &[Given]) -> Result<Self, ConfigError> {
        let Some(file) = file else { return Self::from_text("", Path::new(""), flags) };
        let text = cinderkeep_quic::internal::files::read_text(file).map_err(ConfigError::Unreadable)?;
        Self::from_text(&text.ok_or_else(|| ConfigError::Missing(file.into()))?, file, flags)
    }

    fn from_text(text: &str, file: &Path, flags: &[Given]) -> Result<Self, ConfigError> {
        let whole_path = std::path::absolute(file).unwrap_or(file.into());
        let document = Document::parse(text, whole_path.parent().unwrap_or(file));
        let document = document.map_err(|problems| ConfigError::Problems(file.into(), problems))?;
        let settings = Merged::of(&[&document.top, flags]).parse();
        let (plan, map_warnings) = plan::of(&document, flags, &settings, file)?;
        Ok(Self { settings, plan, map_warnings })
    }
}

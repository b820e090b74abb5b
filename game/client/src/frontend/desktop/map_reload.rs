//! Reloads a solo match's map when it is saved, and tells the designer how that went.

use crate::app::App;
use crate::common::text::capitalised;
use cinderkeep_native::MapWatcher;

#[derive(Default)]
pub struct MapReload {
    watcher: MapWatcher,
    /// The banner about the last save, which the next replaces.
    notice: Option<String>,
}

impl MapReload {
    pub fn update(&mut self, app: &mut App) {
        let Some(live_match) = app.live_match() else { return *self = Self::default() };
        let outcome = live_match.reload_map(|server| {
            Some(self.watcher.poll(server)?.map(|()| server.game().map().warnings().to_vec()))
        });
        let Some(outcome) = outcome else { return };
        let notice = match outcome {
            Ok(warnings) => first_of(&warnings),
            Err(error) => {
                tracing::warn!("{error}");
                // The first of several lines only introduces the problems.
                let text = error.to_string();
                let problems: Vec<_> = text.split("\n- ").skip(1).map(String::from).collect();
                Some(format!("Not reloaded: {}", first_of(&problems).unwrap_or(text)))
            }
        };
        app.banners.replace(&mut self.notice, notice.as_deref().map(capitalised));
    }
}

fn first_of(lines: &[String]) -> Option<String> {
    let (first, rest) = lines.split_first()?;
    Some(if rest.is_empty() {
        first.clone()
    } else {
        format!("{first} (and {} more: see check-map)", rest.len())
    })
}

use super::{PageOutcome, replay_scores::ReplayScores};
use crate::common::text::{capitalised, clock_time};
use crate::platform::background::{self, BackgroundTask};
use crate::settings::Settings;
use crate::ui::font::BODY;
use crate::ui::hud::{DIM, TEXT};
use crate::ui::menu::choose_recording;
use crate::ui::menu::form::{Form, FormFocus, MenuContext, ROW, ScrollList, shapes};
use cinderkeep_native::NoDataDir;
use cinderkeep_native::recording::{self, ReplayList, ReplaySummary};
use egui::{Align2, Color32, Rect, vec2};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use time::{OffsetDateTime, UtcOffset};

const WIDTH: f32 = 750.0;
const LINES: usize = 6;
const SCORES_HEIGHT: f32 = 2.0 * BODY + 8.0;
/// Where each column ends, as a share of the width.
const COLUMNS: [(&str, f32, Align2); 4] = [
    ("Map", 0.29, Align2::LEFT_CENTER),
    ("Mode", 0.52, Align2::LEFT_CENTER),
    ("Played", 0.86, Align2::LEFT_CENTER),
    ("Length", 1.0, Align2::RIGHT_CENTER),
];

pub struct ReplaysPage {
    focus: FormFocus,
    list: ScrollList,
    scores: ReplayScores,
    /// The folder and what it holds, or why there is none.
    folder: Result<(PathBuf, Vec<ReplayRow>), NoDataDir>,
    /// `Some` until the folder has been read.
    listing: Option<BackgroundTask<Vec<ReplayRow>>>,
}

struct ReplayRow {
    file: PathBuf,
    /// The columns' texts, or why the file cannot be read.
    cells: Result<[String; 4], String>,
}

impl ReplaysPage {
    pub fn new(folder: Result<PathBuf, NoDataDir>) -> Self {
        let listing = folder.as_ref().ok().cloned().map(|folder| {
            BackgroundTask::spawn(move || {
                // The last match's replay may still be being written.
                background::finish_drops();
                rows(&folder)
            })
        });
        let folder = folder.map(|folder| (folder, Vec::new()));
        Self {
            focus: FormFocus::default(),
            list: ScrollList::default(),
            scores: ReplayScores::default(),
            folder,
            listing,
        }
    }

    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<PageOutcome> {
        if let (Some(listed), Ok((_, rows))) =
            (self.listing.as_ref().and_then(BackgroundTask::poll), &mut self.folder)
        {
            (*rows, self.listing) = (listed, None);
        }
        let size = vec2(WIDTH, BODY + 8.0 + (LINES + 1) as f32 * ROW + SCORES_HEIGHT + 8.0);
        let mut form = Form::panel(gui, "Replays", &mut self.focus, size);
        let table = form.space(BODY + 8.0 + LINES as f32 * ROW);
        let (scores_area, mut chosen) = (form.space(SCORES_HEIGHT).shrink2(vec2(8.0, 4.0)), None);
        match &self.folder {
            _ if self.listing.is_some() => draw_message(&form, table, "Looking for replays…", ""),
            Ok((_, replays)) if !replays.is_empty() => {
                let (head, body) = table.split_top_bottom_at_y(table.top() + BODY + 8.0);
                draw_cells(&form, ScrollList::text_area(head), &COLUMNS.map(|it| it.0.into()), DIM);
                let pressed =
                    self.list.show(&mut form, body, replays.len(), None, |form, index, area, colour| {
                        draw_row(form, area, &replays[index], colour);
                    });
                let name = replays[self.list.selected].file.file_name().unwrap_or_default();
                form.hint(&format!("{} of {}: {}", self.list.selected + 1, replays.len(), name.display()));
                let scores = self.scores.of(&replays[self.list.selected].file);
                shapes::paragraph(form.painter(), scores_area, Align2::LEFT_TOP, scores, TEXT);
                chosen = pressed.map(|index| replays[index].file.clone());
            }
            Ok((folder, _)) => {
                let advice = match settings.record {
                    true => "Recording is on. Play a match, and it will be here.",
                    false => "Turn on Record below. Every match that you play is then saved.",
                };
                let place = format!("Replays from friends and servers go in\n{}", folder.display());
                draw_message(
                    &form,
                    table.union(scores_area),
                    "No replays yet",
                    &format!("{advice}\n\n{place}"),
                );
            }
            Err(problem) => {
                draw_message(&form, table, "No replays can be listed", &capitalised(&problem.to_string()))
            }
        }
        form.space(8.0);
        form.area = form.area.shrink2(vec2((form.area.width() - 440.0).max(0.0) / 2.0, 0.0));
        choose_recording(&mut form, settings);
        if form.footer(&[("Back", ())]).is_some() || form.back_pressed() {
            return Some(PageOutcome::Back);
        }
        chosen.map(PageOutcome::Watch)
    }
}

fn draw_message(form: &Form, area: Rect, heading: &str, text: &str) {
    shapes::sunken(form.painter(), area, false);
    let inside = area.shrink(24.0);
    let (above, below) = inside.split_top_bottom_at_y(inside.top() + 2.0 * BODY);
    shapes::paragraph(form.painter(), above, Align2::LEFT_TOP, heading, TEXT);
    shapes::paragraph(form.painter(), below, Align2::LEFT_TOP, text, DIM);
}

fn draw_row(form: &Form, area: Rect, row: &ReplayRow, colour: Color32) {
    match &row.cells {
        Ok(cells) => draw_cells(form, area, cells, colour),
        Err(reason) => {
            let colour = if colour == TEXT { DIM } else { colour };
            shapes::line(form.painter(), area, Align2::LEFT_CENTER, reason, colour);
        }
    }
}

fn draw_cells(form: &Form, area: Rect, cells: &[String; 4], colour: Color32) {
    let mut left = area.left();
    for (text, (_, end, anchor)) in cells.iter().zip(COLUMNS) {
        let right = (area.left() + area.width() * end).round();
        shapes::line(form.painter(), area.with_min_x(left).with_max_x(right - 8.0), anchor, text, colour);
        left = right;
    }
}

/// The newest first, and last those that cannot be read.
fn rows(folder: &Path) -> Vec<ReplayRow> {
    let ReplayList { replays, unreadable } = recording::list(folder);
    let good = replays.into_iter().map(|it| ReplayRow { cells: Ok(cells(&it)), file: it.path });
    let bad = unreadable
        .iter()
        .map(|it| ReplayRow { file: it.path().into(), cells: Err(capitalised(it.reason())) });
    good.chain(bad).collect()
}

fn cells(replay: &ReplaySummary) -> [String; 4] {
    [
        capitalised(&replay.map),
        crate::ui::hud::ModeUi::of(replay.mode).name.into(),
        date(replay.started),
        clock_time(replay.duration.as_secs()),
    ]
}

/// In the player's time zone. A damaged file may name any time at all.
fn date(time: SystemTime) -> String {
    let seconds =
        time.duration_since(SystemTime::UNIX_EPOCH).ok().and_then(|it| it.as_secs().try_into().ok());
    let utc = seconds.and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok());
    let local =
        utc.and_then(|it| it.checked_to_offset(UtcOffset::local_offset_at(it).unwrap_or(UtcOffset::UTC)));
    local.map_or("Unknown".into(), |it| {
        let (year, month, day) = it.to_calendar_date();
        format!("{year:04}-{:02}-{day:02} {:02}:{:02}", u8::from(month), it.hour(), it.minute())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_file_that_cannot_be_read_is_listed_with_the_reason() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("notes.ckreplay"), "notes").unwrap();
        assert_eq!(rows(folder.path())[0].cells, Err("It is not a replay".into()));
    }

    #[test]
    fn an_absurd_date_is_unknown() {
        let dates = [1_000_000_000, 1 << 60].map(|it| date(SystemTime::UNIX_EPOCH + Duration::from_secs(it)));
        assert!(dates[0].starts_with("2001-09-0") && dates[1] == "Unknown", "{dates:?}");
    }
}

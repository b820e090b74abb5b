//! The file that `default-config` prints.

use super::file::VERSION;
use super::keys::{Key, Scope};

const WIDTH: usize = 100;

const INTRODUCTION: &str = r#"## Settings for `cinderkeep-server --config FILE`. Each is shown at its default: remove the # before it
## to change it. Each is also a flag, which overrides this file: max_players is --max-players.
## "" or "auto" asks for the default. Paths start at this file's folder; write those of Windows in
## single quotes. `cinderkeep-server check-config FILE` finds mistakes.
"#;

const TABLES: &str = r#"
## ---- Rooms and quick match ----
## A table takes any setting of Match and Netcode, and inherits the others from above.
## All that follows a [table] line belongs to that table.

## Rooms that are always there. With none named there is this one, unless only it would lack a password.
# [rooms.main]

## Pools of quick match. A room of a pool starts with `least` players, and another opens beyond `most`.
## A file that names no room and no pool gets one like this, unless it has the line [pools].
# [pools.goals]
# least = 2
# most = 4
# mode = "goals"
# map = ""
# rotation = []
# score_limit = "auto"
# bots = 0
"#;

/// Every setting at its default and commented out. Prose has `##`, so that it stays a comment when
/// an editor uncomments a block.
pub fn template() -> String {
    let (mut text, mut heading) = (format!("{INTRODUCTION}\nversion = {VERSION}\n"), "");
    for key in Key::all().filter(|key| key.scope() != Scope::Pool) {
        if std::mem::replace(&mut heading, key.heading()) != heading {
            text += &format!("\n## ---- {heading} ----\n");
        }
        text += &format!("\n{}\n# {} = {}\n", wrap_comment(&description(key)), key.name(), key.default());
    }
    text + TABLES
}

fn description(key: Key) -> String {
    let (help, choices) = (key.flag.get_help().unwrap_or_default().to_string(), key.choices());
    let is_listed = !key.is_text() || choices.iter().all(|choice| help.contains(choice));
    if is_listed { help } else { format!("{help}: {}", choices.join(", ")) }
}

fn wrap_comment(prose: &str) -> String {
    let mut lines = vec![String::from("##")];
    for word in prose.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("## {word}")),
        }
    }
    lines.join("\n")
}

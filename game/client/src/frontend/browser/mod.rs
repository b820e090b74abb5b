//! The game in a page. Its URL may have `name`, `room`, `pool` and `spectate`.
//!
//! The page itself asks for the name and the password and shows problems, since its fields and text work with every
//! keyboard and screen reader.

mod connection;
mod menu;
mod replay_download;

use crate::app::{App, Frontend, LiveMatch, ReplaySink, ReplayViewer};
use crate::common::text::capitalised;
use crate::platform::browser::{log, page, page::Request};
use crate::platform::{random_secret, random_seed, window};
use crate::session::{ExitReason, MapList, MatchConnection};
use crate::settings::{AutosavedSettings, Settings};
use crate::ui::menu::MenuContext;
use anyhow::Result;
use cinderkeep_engine::JoinRequest;
use cinderkeep_engine::transport::build_name;
use cinderkeep_host::{MatchSettings, Replay};
use cinderkeep_session::Destination;
use cinderkeep_sim::{Cinderkeep, Mode, Nickname};
use cinderkeep_web::{ConnectOptions, url_parameter};
use connection::BrowserConnection;
use menu::{MainMenu, MenuChoice};
use replay_download::ReplayDownload;
use serde::Deserialize;
use std::{io::Cursor, path::PathBuf};

const RETRY: &str = "Try again";
const SPECTATE: &str = "Spectate";
const RELOAD: &str = "Reload";
const MENU: &str = "Menu";

pub fn main() {
    log::start();
    let name = url_parameter("name").and_then(|it| clean_name(&it));
    // Like a flag, the link's name is not saved.
    let autosave = AutosavedSettings::open(None, |settings| {
        settings.has_chosen_name |= name.is_some();
        settings.name = name.unwrap_or(settings.name.clone());
    });
    let app = App::new(autosave, MapList::new(None));
    let browser = Browser {
        server: page::ask(&Request::Server),
        has_directory: page::ask(&Request::HasDirectory),
        menu: MainMenu::title(),
        password: None,
        spectates: false,
    };
    window::open(async move {
        if let Err(error) = app.run(browser).await {
            let text = format!(
                "{}. Update the browser or the graphics driver, or try another browser.",
                capitalised(&error.to_string())
            );
            page::tell(&Request::ShowProblem {
                heading: "The game cannot start",
                text: &text,
                buttons: &[RELOAD],
            });
        }
    });
}

/// The server that served the page.
#[derive(Deserialize)]
struct ServerInfo {
    name: String,
    needs_password: bool,
}

/// What the player has chosen on the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum PageChoice {
    Join { name: String, password: String },
    Button(String),
    Replay { name: PathBuf, bytes: u64 },
}

struct Browser {
    server: Option<ServerInfo>,
    has_directory: bool,
    /// It is closed while the page shows a dialog.
    menu: MainMenu,
    /// It is never stored.
    password: Option<String>,
    spectates: bool,
}

impl Browser {
    fn ask_or_join(&mut self, app: &mut App, spectates: bool) {
        self.spectates = spectates;
        let needs_password =
            self.server.as_ref().is_some_and(|it| it.needs_password) && self.password.is_none();
        match app.autosave.settings.needs_name() || needs_password {
            true => self.ask_to_join(app, needs_password, ""),
            false => self.join(app),
        }
    }

    fn ask_to_join(&mut self, app: &App, needs_password: bool, problem: &str) {
        let settings = &app.autosave.settings;
        let name = if settings.needs_name() { "" } else { &settings.name };
        page::tell(&Request::AskToJoin { name, needs_password, problem });
        self.menu = MainMenu::Closed;
    }

    fn join(&mut self, app: &mut App) {
        let Some(server) = &self.server else { return };
        let (secret, settings) = (app.player_secret(None), &app.autosave.settings);
        let request =
            JoinRequest::new(&settings.name).with_password(self.password.clone()).spectating(self.spectates);
        let mut options = ConnectOptions::new(secret.prove_in(request));
        let pool =
            url_parameter("pool").map(|it| Destination::QuickMatch(Some(it).filter(|it| !it.is_empty())));
        options.destination = url_parameter("room").map(Destination::Room).or(pool).unwrap_or_default();
        let connection = MatchConnection::Online(Box::new(BrowserConnection::open(options)));
        app.play(LiveMatch::new(connection, settings).on_server(&server.name).recorded_by(download_replays));
    }

    fn play_solo(&mut self, app: &mut App) {
        let settings = &app.autosave.settings;
        let (map, rules) = (settings.map.clone().into(), settings.rule_choices().rules());
        let mut own_match =
            MatchSettings { map, rules, bots: settings.bots, skill: settings.skill, ..Default::default() };
        let token = random_secret();
        (own_match.server.seed, own_match.owner_token) = (random_seed(), Some(token));
        match own_match.start() {
            Ok(server) => {
                let request = JoinRequest::new(&settings.name).with_credentials(token);
                let connection = MatchConnection::solo(server, request, None);
                app.play(LiveMatch::new(connection, settings).recorded_by(download_replays));
            }
            Err(error) => self.report(
                "Could not start",
                &error.to_string(),
                "Choose another match under Play.",
                &[MENU],
            ),
        }
    }

    fn open_replay(&mut self, app: &mut App, name: PathBuf, bytes: u64) {
        let replay = match bytes > Replay::MAX_BYTES {
            true => Err(Replay::TOO_LARGE.to_owned()),
            false => Replay::read(Cursor::new(page::ask_for_bytes(&Request::TakeFile)), &name)
                .map_err(|it| it.reason().into()),
        };
        match replay {
            Ok(replay) => app.watch(ReplayViewer::new(replay, &name)),
            Err(reason) => self.report(
                "Could not open it",
                &reason,
                "Choose a .ckreplay file that the game or a server has recorded.",
                &[MENU],
            ),
        }
    }

    fn report(&mut self, heading: &str, reason: &str, advice: &str, buttons: &[&str]) {
        tracing::warn!("{}: {reason}", heading.to_lowercase());
        let text = format!("{}. {advice}", capitalised(reason.trim_end_matches('.')));
        page::tell(&Request::ShowProblem { heading, text: text.trim_end(), buttons });
        self.menu = MainMenu::Closed;
    }

    /// A refusal has no code, so this matches its text. That comes from a server of this build, or from the page itself.
    fn report_refusal(&mut self, app: &App, reason: &str) {
        let (advice, buttons): (_, &[_]) = match reason {
            "the server needs a password" | "the password is wrong" => {
                return self.ask_to_join(app, true, &capitalised(reason));
            }
            _ if reason.contains("another version") => ("", &[RELOAD, MENU]),
            _ if reason.contains("you can spectate") => {
                ("Try again in a moment, or watch until a seat is free.", &[RETRY, SPECTATE, MENU])
            }
            _ if reason.contains("try again") => ("", &[RETRY, MENU]),
            _ => ("Try again, or play against bots from the menu.", &[RETRY, MENU]),
        };
        self.report("Could not join", reason, advice, buttons);
    }
}

impl Frontend for Browser {
    fn begin(&mut self, app: &mut App) -> Result<()> {
        if self.server.is_some() {
            self.ask_or_join(app, url_parameter("spectate").is_some());
        }
        Ok(())
    }

    fn update(&mut self, app: &mut App) {
        let Some(choice) = page::ask(&Request::Choice) else { return };
        self.menu = MainMenu::title();
        match choice {
            PageChoice::Join { name, password } => {
                let settings = &mut app.autosave.settings;
                settings.name = clean_name(&name).unwrap_or(settings.name.clone());
                (settings.has_chosen_name, self.password) =
                    (true, Some(password).filter(|it| !it.is_empty()));
                self.join(app);
            }
            PageChoice::Button(button) if button == RETRY => self.join(app),
            PageChoice::Button(button) if button == SPECTATE => self.ask_or_join(app, true),
            PageChoice::Button(_) => {}
            PageChoice::Replay { name, bytes } => self.open_replay(app, name, bytes),
        }
    }

    fn show_menu(&mut self, app: &mut App, gui: &mut MenuContext) -> Option<ExitReason> {
        let server = self.server.as_ref().map(|it| it.name.as_str());
        match self.menu.show(
            gui,
            &mut app.autosave.settings,
            &mut app.map_list,
            server,
            self.has_directory,
        )? {
            MenuChoice::Solo => self.play_solo(app),
            MenuChoice::Training => match LiveMatch::training(&app.autosave.settings) {
                Ok(course) => app.play(course),
                Err(error) => self.report("Could not start", &error.to_string(), "", &[MENU]),
            },
            MenuChoice::Join => self.ask_or_join(app, false),
            MenuChoice::Spectate => self.ask_or_join(app, true),
            MenuChoice::ServerList => {
                let (build, modes) = (&build_name::<Cinderkeep>(), &Mode::ALL.map(|it| it.to_string()));
                page::tell(&Request::ShowServerList { build, modes });
                self.menu = MainMenu::Closed;
            }
            MenuChoice::OpenReplay => page::tell(&Request::PickReplay { max_bytes: Replay::MAX_BYTES }),
        }
        None
    }

    fn end_activity(&mut self, app: &mut App, exit: ExitReason) -> Result<()> {
        self.menu = MainMenu::title();
        match exit {
            ExitReason::Left | ExitReason::Quit => {}
            ExitReason::NeverJoined(error) => self.report_refusal(app, &error.to_string()),
            ExitReason::Disconnected(reason) => self.report("Disconnected", &reason, "", &[RETRY, MENU]),
        }
        Ok(())
    }
}

fn download_replays(_: &Settings) -> Option<Box<dyn ReplaySink>> {
    Some(Box::new(ReplayDownload::default()))
}

/// As the others will see it. `None` if nothing is left.
fn clean_name(typed: &str) -> Option<String> {
    let name = Nickname::truncated(typed.replace(char::is_control, " ").trim());
    (!name.is_empty()).then(|| name.to_string())
}

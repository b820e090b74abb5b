//! The browser's main menu. It offers only what a page can do.

use crate::session::MapList;
use crate::settings::Settings;
use crate::ui::menu::form::{FormFocus, MenuContext};
use crate::ui::menu::{SettingsPage, SetupChoice, SetupPage, title};

#[derive(Clone, Copy)]
pub enum MenuChoice {
    Solo,
    Join,
    Spectate,
    ServerList,
    Training,
    OpenReplay,
}

#[derive(Clone, Copy)]
enum TitleButton {
    Choose(MenuChoice),
    Play,
    Settings,
}

#[derive(Default)]
pub enum MainMenu {
    #[default]
    Closed,
    Title(FormFocus),
    Play(Box<SetupPage>),
    Settings(Box<SettingsPage>),
}

impl MainMenu {
    pub fn title() -> Self {
        Self::Title(FormFocus::default())
    }

    /// `server` is the name of the one that served the page, if any did.
    pub fn show(
        &mut self,
        gui: &mut MenuContext,
        settings: &mut Settings,
        map_list: &mut MapList,
        server: Option<&str>,
        has_directory: bool,
    ) -> Option<MenuChoice> {
        *self = match self {
            Self::Closed => return None,
            Self::Title(focus) => match show_title(gui, focus, settings, server, has_directory)? {
                TitleButton::Choose(choice) => return Some(choice),
                TitleButton::Play => Self::Play(Box::new(SetupPage::new(None))),
                TitleButton::Settings => Self::Settings(Box::default()),
            },
            Self::Play(page) => match page.show(gui, settings, map_list, None)? {
                SetupChoice::Start => return Some(MenuChoice::Solo),
                _ => Self::title(),
            },
            Self::Settings(page) => page.show(gui, settings).then(Self::title)?,
        };
        None
    }
}

fn show_title(
    gui: &mut MenuContext,
    focus: &mut FormFocus,
    settings: &Settings,
    server: Option<&str>,
    has_directory: bool,
) -> Option<TitleButton> {
    let online = server.map(|name| {
        [
            ("Join", TitleButton::Choose(MenuChoice::Join), name),
            ("Spectate", TitleButton::Choose(MenuChoice::Spectate), name),
        ]
    });
    let list = (
        if server.is_some() { "Other servers" } else { "Join" },
        TitleButton::Choose(MenuChoice::ServerList),
        "The servers that this directory lists",
    );
    let others = [
        ("Training", TitleButton::Choose(MenuChoice::Training), title::ABOUT_TRAINING),
        ("Open a replay", TitleButton::Choose(MenuChoice::OpenReplay), "Watch a recorded match from a file"),
        ("Settings", TitleButton::Settings, "Name, colour, keys, sound and screen"),
    ];
    let rows: Vec<_> =
        online.into_iter().flatten().chain(has_directory.then_some(list)).chain(others).collect();
    title::show(gui, focus, settings, [TitleButton::Choose(MenuChoice::Solo), TitleButton::Play], &rows)
}

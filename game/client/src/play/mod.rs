//! One match, from connecting to leaving, and who has the keyboard meanwhile.

mod opening_key;
mod profile;
mod screen;
mod single;
mod spectating;
mod stage;

pub use screen::{Screen, Source};
pub use stage::{Frame, Stage};

use crate::audio::Speakers;
use crate::connection::{Launch, Role};
use crate::hud::Pen;
use crate::input::{Action, Intent};
use crate::menu::{self, ChatBox, Console, PauseChoice, PauseMenu};
use crate::paint::Canvas;
use crate::sandbox::Workbench;
use crate::settings::Settings;
use cinderkeep_engine::Vec2;
use cinderkeep_quic::ChangedCertificate;
use cinderkeep_sim::{Map, Mode};
use profile::Profile;
use single::Single;
use spectating::Spectating;
use std::time::Duration;

/// On a fast link the wait for the next map would be a flicker.
const SHORTEST_ANNOUNCEMENT: Duration = Duration::from_millis(800);

pub enum Ending {
    Left,
    Quit,
    NeverJoined(String),
    Untrusted(Box<ChangedCertificate>),
    Disconnected(String),
}

enum Focus {
    Character,
    Chat(ChatBox),
    Menu(Box<PauseMenu>),
}

pub struct Play {
    stage: Box<dyn Stage>,
    role: Role,
    profile: Profile,
    spectating: Spectating,
    focus: Focus,
    /// The name of the key that moved the focus in this frame, which is not meant for what it opened.
    opener: Option<String>,
    is_first_match: bool,
    is_new_to_goals: bool,
    /// How much longer the next map is announced.
    announcement_left: Duration,
    frame: Frame,
}

impl Play {
    pub fn start(launch: &Launch, role: Role, settings: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            stage: match &role {
                Role::Solo => Box::new(Single::new(launch.solo()?)),
                Role::Host(listen) => Box::new(Single::new(launch.host(*listen)?)),
                Role::Join(address) => Box::new(Single::new(launch.join(address)?)),
                Role::Sandbox => Box::new(Workbench::new(launch)?),
            },
            profile: Profile::joining_as(&launch.name),
            spectating: Spectating::default(),
            focus: Focus::Character,
            opener: None,
            announcement_left: Duration::ZERO,
            is_first_match: !settings.has_played && role != Role::Sandbox,
            is_new_to_goals: !settings.has_played_goals,
            frame: Frame { net_graph: role == Role::Sandbox, ..Frame::default() },
            role,
        })
    }

    pub fn update(
        &mut self,
        intent: Intent,
        window: Vec2,
        elapsed: Duration,
        settings: &mut Settings,
    ) -> Option<Ending> {
        let had_begun = self.has_begun();
        if had_begun {
            self.move_focus(intent);
        }
        self.frame = Frame {
            intent: match self.focus {
                Focus::Character if !intent.toggle_menu => intent,
                Focus::Menu(_) => Intent { cursor: self.frame.intent.cursor, ..Intent::default() },
                // Also in the frame that Esc closed a text field in, whose keys were text.
                _ => Intent { cursor: intent.cursor, ..Intent::default() },
            },
            window,
            elapsed,
            menu_open: matches!(self.focus, Focus::Menu(_)),
            net_graph: self.frame.net_graph ^ (intent.toggle_net_graph && !self.is_typing()),
            shot_trace: self.frame.shot_trace ^ (intent.toggle_shot_trace && !self.is_typing()),
            weapon_keys: Action::WEAPONS.map(|weapon| settings.keys.names(&[weapon])),
            screen_shake: settings.screen_shake,
            controls: if self.is_first_match { settings.keys.summary() } else { Vec::new() },
            hint_opacity: 0.0,
            offer: None,
            grab_key: self.is_new_to_goals.then(|| settings.keys.names(&[Action::Grab])),
        };
        self.spectating.tend(self.stage.seat(), &settings.keys, &mut self.frame);
        // Not while the name is still being typed.
        if had_begun && !matches!(&self.focus, Focus::Menu(menu) if menu.is_in_settings()) {
            self.profile.send(self.stage.seat().0, settings);
        }
        let ending = self.stage.update(&self.frame);
        self.announcement_left = self.announcement_left.saturating_sub(self.frame.step());
        if had_begun && self.stage.has_just_changed_maps() {
            (self.announcement_left, self.is_first_match) = (SHORTEST_ANNOUNCEMENT, false);
            self.is_new_to_goals = !settings.has_played_goals;
        }
        let client = self.stage.seat().0;
        if had_begun && !client.is_spectating() {
            settings.has_played = true;
            settings.has_played_goals |= client.game().is_some_and(|game| game.terms().mode == Mode::Goals);
        }
        if let Role::Join(address) = &self.role
            && self.has_begun()
            && !had_begun
        {
            settings.remember_server(address);
        }
        ending
    }

    /// Plays what the player heard in the last update.
    pub fn sound(&mut self, speakers: &Speakers) {
        self.stage.seat().1.soundscape.play(speakers);
    }

    pub fn has_begun(&self) -> bool {
        self.stage.has_begun()
    }

    /// Whether a menu or the chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        !matches!(self.focus, Focus::Character) || !self.has_begun()
    }

    /// Whether the page is open that tells a host its [reach](Self::reach).
    pub fn shows_reach(&self) -> bool {
        matches!(&self.focus, Focus::Menu(menu) if !menu.is_in_settings())
    }

    /// What came of asking the router, if this is a host that asked.
    pub fn reach(&self) -> Option<cinderkeep_host::router::Reach> {
        self.stage.hosting()?.reach()
    }

    pub fn room_needed(&self) -> Vec2 {
        self.stage.room_needed()
    }

    /// The map that is played or being loaded, once the server has named it.
    pub fn map(&mut self) -> Option<&Map> {
        Some(self.stage.seat().0.game()?.map())
    }

    /// Whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        self.stage.draw_world(canvas);
        self.has_begun() && !self.stage.is_between_maps()
    }

    pub fn show_interface(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Ending> {
        if !self.has_begun() {
            let (heading, what) = match &self.role {
                Role::Join(address) => ("Connecting", address.clone()),
                _ => ("Loading", settings.map_title()),
            };
            let progress = self.stage.seat().0.download();
            return menu::waiting(console, heading, &what, progress).then_some(Ending::Left);
        }
        let context = console.context;
        if let Some(opener) = self.opener.take() {
            context.input_mut(|input| opening_key::drop_typing_through(&opener, &mut input.events));
        }
        self.stage.draw_interface(context, &self.frame);
        if self.stage.is_reconnecting() {
            if !self.frame.menu_open {
                menu::reconnecting(context);
            }
        } else if (self.stage.is_between_maps() || !self.announcement_left.is_zero()) && !self.frame.menu_open
        {
            let client = self.stage.seat().0;
            // Until a map has come, the game is still the last one.
            let name = client.game().and_then(|game| match client.download() {
                Some(_) => game.next_map(),
                None => Some(game.map().name()),
            });
            menu::next_map(context, name.unwrap_or_default(), client.download());
        }
        let (client, screen) = self.stage.seat();
        match &mut self.focus {
            Focus::Character => {
                console.keyboard.forget(context);
                // Or Tab would select a widget, which the arrows and Space would then work.
                context.memory_mut(|memory| memory.stop_text_input());
            }
            Focus::Chat(chat) => {
                if chat.show(context, Pen::new(context, screen.pane).screen(), client) {
                    self.focus = Focus::Character;
                }
            }
            Focus::Menu(menu) => {
                menu.seating = (self.role != Role::Sandbox).then(|| spectating::seating(client));
                match menu.show(console, settings)? {
                    PauseChoice::Resume => {}
                    PauseChoice::Spectate => client.give_up_seat(),
                    PauseChoice::Join => self.spectating.ask(client),
                    PauseChoice::Leave => return Some(Ending::Left),
                    PauseChoice::Quit => return Some(Ending::Quit),
                }
                self.focus = Focus::Character;
            }
        }
        None
    }

    /// The menu closes itself, since Esc may only go back a page in it.
    fn move_focus(&mut self, intent: Intent) {
        (self.focus, self.opener) = match (&self.focus, intent.open_chat) {
            (Focus::Character, _) if intent.toggle_menu => {
                let menu = PauseMenu::new(self.stage.can_pause(), self.stage.hosting());
                (Focus::Menu(Box::new(menu)), Some("Escape".into()))
            }
            (Focus::Character, Some(chat)) => {
                (Focus::Chat(ChatBox::new(chat.team_only)), Some(chat.key.to_string()))
            }
            (Focus::Chat(_), _) if intent.toggle_menu => (Focus::Character, None),
            _ => return,
        };
    }
}

//! One match, from connecting to leaving, and who has the keyboard meanwhile.

mod screen;
mod single;
mod stage;

pub use screen::Screen;
pub use stage::{Frame, Stage};

use crate::audio::Speakers;
use crate::connection::{Launch, Role};
use crate::hud::Pen;
use crate::input::Intent;
use crate::menu::{self, ChatBox, PauseChoice, PauseMenu};
use crate::paint::Canvas;
use crate::sandbox::Workbench;
use cinderkeep_engine::Vec2;
use egui_macroquad::egui;
use single::Single;
use std::time::Duration;

pub enum Ending {
    Left,
    Quit,
    NeverJoined(String),
    Disconnected(String),
}

enum Focus {
    Character,
    Chat(ChatBox),
    Menu(PauseMenu),
}

pub struct Play {
    stage: Box<dyn Stage>,
    waiting_text: String,
    focus: Focus,
    frame: Frame,
}

impl Play {
    pub fn start(launch: &Launch, role: &Role) -> anyhow::Result<Self> {
        Ok(Self {
            stage: match role {
                Role::Solo => Box::new(Single::new(launch.solo()?)),
                Role::Host(address) => Box::new(Single::new(launch.host(*address)?)),
                Role::Join(address) => Box::new(Single::new(launch.join(address)?)),
                Role::Sandbox => Box::new(Workbench::new(launch)?),
            },
            waiting_text: match role {
                Role::Join(address) => format!("Connecting to {address}"),
                _ => "Starting the match".into(),
            },
            focus: Focus::Character,
            frame: Frame { net_graph: *role == Role::Sandbox, ..Frame::default() },
        })
    }

    pub fn update(&mut self, intent: Intent, window: Vec2, elapsed: Duration) -> Option<Ending> {
        if self.stage.has_begun() {
            self.move_focus(intent);
        } else if intent.toggle_menu {
            return Some(Ending::Left);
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
            net_graph: self.frame.net_graph ^ intent.toggle_net_graph,
            shot_trace: self.frame.shot_trace ^ intent.toggle_shot_trace,
        };
        self.stage.update(&self.frame)
    }

    /// Plays what the player heard in the last update.
    pub fn sound(&mut self, speakers: &Speakers) {
        self.stage.seat().1.soundscape.play(speakers);
    }

    /// Whether the menu or the chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        !matches!(self.focus, Focus::Character)
    }

    pub fn room_needed(&self) -> Vec2 {
        self.stage.room_needed()
    }

    /// Whether there was a world to draw yet.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        self.stage.draw_world(canvas);
        self.stage.has_begun()
    }

    pub fn show_interface(&mut self, context: &egui::Context) -> Option<Ending> {
        if !self.stage.has_begun() {
            return menu::connecting(context, &self.waiting_text).then_some(Ending::Left);
        }
        self.stage.draw_interface(context, &self.frame);
        let (paused, hosting_on) = (self.stage.can_pause(), self.stage.hosting_on());
        let (client, screen) = self.stage.seat();
        match &mut self.focus {
            // Or Tab would select a widget, which the arrows and Space would then work.
            Focus::Character => context.memory_mut(|memory| memory.stop_text_input()),
            Focus::Chat(chat) => {
                if chat.show(context, Pen::new(context, screen.pane).screen(), client) {
                    self.focus = Focus::Character;
                }
            }
            Focus::Menu(menu) => match menu.show(context, paused, hosting_on, client)? {
                PauseChoice::Resume => self.focus = Focus::Character,
                PauseChoice::Leave => return Some(Ending::Left),
                PauseChoice::Quit => return Some(Ending::Quit),
            },
        }
        None
    }

    fn move_focus(&mut self, intent: Intent) {
        self.focus = match self.focus {
            Focus::Character if intent.toggle_menu => {
                let session = screen::own_session(self.stage.seat().0);
                Focus::Menu(PauseMenu::new(session.map_or("", |session| &session.nickname)))
            }
            Focus::Character if let Some(chat) = intent.open_chat => {
                Focus::Chat(ChatBox::new(chat.team_only))
            }
            _ if intent.toggle_menu => Focus::Character,
            _ => return,
        };
    }
}

//! Watching a recorded match.

mod cast;
mod deck;
mod projector;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;

use crate::audio::Speakers;
use crate::ending::Ending;
use crate::frame::Frame;
use crate::hud::{Hints, Pen};
use crate::input::{Device, Intent, Labels};
use crate::menu::{Console, PauseChoice, PauseMenu};
use crate::paint::Canvas;
use crate::settings::Settings;
use crate::watcher::Reminder;
use cinderkeep_engine::Vec2;
use cinderkeep_host::recording::Replay;
use deck::{Deck, Request};
use projector::Projector;
use std::{path::Path, time::Duration};

pub struct Viewer {
    projector: Projector,
    deck: Deck,
    /// What the mouse asked of the deck since the last update.
    requests: Vec<Request>,
    menu: Option<PauseMenu>,
    /// The Esc that opened the menu is not meant for it.
    has_just_opened_menu: bool,
    reminder: Reminder,
    frame: Frame,
}

impl Viewer {
    /// Needs no window.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self::new(Replay::open(path)?, path))
    }

    pub fn new(replay: Replay, path: &Path) -> Self {
        tracing::info!("replaying {:?} on {:?}", path, replay.game().map().name());
        if let Some(damage) = replay.damage() {
            tracing::warn!("a part of {path:?} is lost: {damage}");
        }
        Self {
            projector: Projector::new(replay),
            deck: Deck::default(),
            requests: Vec::new(),
            menu: None,
            has_just_opened_menu: false,
            reminder: Reminder::default(),
            frame: Frame::default(),
        }
    }

    pub fn update(
        &mut self,
        (mut intent, labels): (Intent, &Labels),
        window: Vec2,
        elapsed: Duration,
        settings: &mut Settings,
    ) -> Option<Ending> {
        if intent.toggle_menu && self.menu.is_none() {
            (self.menu, self.has_just_opened_menu) = (Some(PauseMenu::over_replay()), true);
            self.deck.let_go();
        }
        intent.flight = intent.flight_in_replay;
        if self.menu.is_some() {
            intent = Intent::default();
        } else if self.deck.covers(intent.cursor) || !self.requests.is_empty() {
            intent.drop_clicks();
        }
        let reminded = self.reminder.advance(&intent, elapsed.as_secs_f32());
        // The deck's tips take the place of the keys.
        let is_pointed_at = labels.device != Device::Pad && self.deck.covers(intent.cursor);
        let opacity = if is_pointed_at || self.deck.is_dragged() { 0.0 } else { reminded };
        self.frame = Frame {
            intent,
            window,
            elapsed,
            menu_open: self.menu.is_some(),
            screen_shake: settings.screen_shake,
            hints: Hints {
                controls: settings.bindings(labels.device).watching_summary(true, labels),
                uses_pad: labels.device == Device::Pad,
                opacity,
                ..Hints::default()
            },
            ..Frame::default()
        };
        let requests = self.requests.drain(..).chain(intent.command.map(Request::Command));
        self.projector.update(requests, &self.frame, self.menu.is_some() || self.deck.is_dragged());
        None
    }

    pub fn sound(&mut self, speakers: &Speakers) {
        self.projector.sound(speakers);
    }

    /// Whether the menu has the keyboard.
    pub fn is_typing(&self) -> bool {
        self.menu.is_some()
    }

    /// Whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        let source = self.projector.source();
        self.projector.screen.draw_world(canvas, source.scene, source.game.map());
        true
    }

    pub fn show_interface(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Ending> {
        let (context, screen, source) = (console.context, &self.projector.screen, self.projector.source());
        screen.draw_nameplates(context, source.scene);
        screen.draw_hud(context, source, &self.frame);
        let (pen, reading) = (Pen::new(context, screen.pane), self.projector.reading());
        let pointer = self.menu.is_none().then(|| pen.point(self.frame.intent.cursor));
        self.deck.draw(&pen, &reading, pointer);
        if self.menu.is_none() && !self.frame.intent.show_scores {
            deck::draw_stop(&pen, &reading);
        }
        if self.menu.is_none() || std::mem::take(&mut self.has_just_opened_menu) {
            console.keyboard.forget(context);
        }
        let Some(menu) = &mut self.menu else {
            self.requests = context.input(|input| self.deck.listen(input, pen.screen(), reading.timeline));
            return None;
        };
        match menu.show(console, settings)? {
            PauseChoice::Leave => return Some(Ending::Left),
            PauseChoice::Quit => return Some(Ending::Quit),
            PauseChoice::Resume | PauseChoice::Spectate | PauseChoice::Join => self.menu = None,
        }
        None
    }
}

//! The frame loop, and the way between the menu and a match.

use crate::audio::{Speakers, Volumes};
use crate::connection::{Launch, Role};
use crate::input::Devices;
use crate::menu::{self, Choice, FrontMenu};
use crate::options::Options;
use crate::paint::{Canvas, Pane, Projection};
use crate::play::{Ending, Play};
use crate::scenery::{BACKGROUND, Scenery};
use crate::window::{self, Pacer};
use anyhow::{Result, bail};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP};
use egui_macroquad::egui;
use macroquad::prelude::{get_time, is_quit_requested, next_frame, prevent_quit};

pub struct App {
    options: Options,
    launch: Launch,
    menu: FrontMenu,
    play: Option<Play>,
    /// The match is the one that the flags asked for, so failing to join it fails the program.
    from_flags: bool,
    /// The default map, which drifts behind the menus.
    showcase: (Cinderkeep, Scenery),
}

impl App {
    /// Starts an own match at once, so that a wrong map or a port in use fails without a window.
    pub fn new(options: Options) -> Result<Self> {
        let (launch, role) = (options.launch(), options.role());
        let own_match = role.as_ref().filter(|role| !matches!(role, Role::Join(_)));
        let play = own_match.map(|role| Play::start(&launch, role)).transpose()?;
        let game = Cinderkeep::on_built_in(DEFAULT_MAP)?;
        let scenery = Scenery::new(game.map());
        let from_flags = role.is_some();
        Ok(Self { options, launch, menu: FrontMenu::new(role), play, from_flags, showcase: (game, scenery) })
    }

    /// Runs until the player quits. Returning drops the match, which tells the server.
    pub async fn run(mut self) -> Result<()> {
        prevent_quit();
        egui_macroquad::cfg(menu::apply_theme);
        let (mut canvas, mut devices, mut pacer) = (Canvas::new()?, Devices::new(), Pacer::new());
        let speakers = Speakers::open();
        speakers.set_volumes(Volumes::default());
        // Only now, or a start without a display would take a seat on someone's server.
        if let Some(role @ Role::Join(_)) = self.options.role() {
            self.play = Some(Play::start(&self.launch, &role)?);
        }
        let keys = crate::input::Bindings::default();
        while !is_quit_requested() {
            let (elapsed, window, intent) = (pacer.wait(), window::size(), devices.sample(&keys));
            let mut ending = self.play.as_mut().and_then(|play| play.update(intent, window, elapsed));
            if let Some(play) = &mut self.play {
                play.sound(&speakers);
            }
            if self.play.as_ref().is_some_and(Play::is_typing) {
                devices.forget_presses();
            }
            canvas.clear(BACKGROUND);
            if !self.play.as_mut().is_some_and(|play| play.draw_world(&mut canvas)) {
                self.draw_showcase(&mut canvas, window);
            }
            let room = self.play.as_ref().map_or(Vec2::ZERO, Play::room_needed);
            egui_macroquad::cfg(|context| crate::typeface::fit(context, window, room));
            // On every screen, since egui queues the window's events until it runs.
            egui_macroquad::ui(|context| ending = ending.take().or_else(|| self.show_interface(context)));
            egui_macroquad::draw();
            if let Some(ending) = ending {
                speakers.click();
                self.play = None;
                match (ending, std::mem::take(&mut self.from_flags)) {
                    (Ending::Quit, _) => break,
                    (Ending::Left, _) => {}
                    (Ending::NeverJoined(reason), true) => bail!(reason),
                    (Ending::NeverJoined(reason), false) => self.menu.report(reason),
                    (Ending::Disconnected(reason), _) => self.menu.report(format!("disconnected: {reason}")),
                }
            }
            next_frame().await;
        }
        Ok(())
    }

    fn show_interface(&mut self, context: &egui::Context) -> Option<Ending> {
        if let Some(play) = &mut self.play {
            return play.show_interface(context);
        }
        match self.menu.show(context, &mut self.launch)? {
            Choice::Quit => return Some(Ending::Quit),
            Choice::Start(role) => match Play::start(&self.launch, &role) {
                Ok(play) => self.play = Some(play),
                Err(error) => self.menu.report(error.to_string()),
            },
        }
        None
    }

    fn draw_showcase(&self, canvas: &mut Canvas, window: Vec2) {
        let ((game, scenery), seconds) = (&self.showcase, get_time() as f32);
        let drift = Vec2::new((seconds * 0.09).sin(), (seconds * 0.06).cos()) * 0.12;
        let projection = Projection::new(window, scenery.size() * (0.5 + drift));
        canvas.frame(Pane::whole(window), projection, |canvas| scenery.draw(canvas, game.map(), seconds));
    }
}

//! The frame loop, and the way between the menu and a match.

use crate::audio::Speakers;
use crate::connection::Role;
use crate::input::Devices;
use crate::menu::{self, Banners, Choice, Console, FrontMenu, Keyboard, Start};
use crate::options::Options;
use crate::paint::Canvas;
use crate::play::{Ending, Play};
use crate::scenery::BACKGROUND;
use crate::settings::Keeper;
use crate::showcase::Showcase;
use crate::typeface;
use crate::window::{self, FullScreen, Pacer};
use anyhow::{Result, bail};
use cinderkeep_engine::Vec2;
use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use std::time::Instant;

pub struct App {
    options: Options,
    keeper: Keeper,
    menu: FrontMenu,
    play: Option<Play>,
    /// The match is the one that the flags asked for, so failing to join it fails the program.
    from_flags: bool,
}

impl App {
    /// Starts an own match at once, so that a wrong map or a port in use fails without a window.
    pub fn new(options: Options) -> Result<Self> {
        let keeper = Keeper::open(options.data_dir.clone(), |settings| options.preset(settings));
        let (menu, from_flags) = (FrontMenu::new(options.password()), options.role().is_some());
        let mut app = Self { options, keeper, menu, play: None, from_flags };
        app.start_from_flags(|role| !matches!(role, Role::Join(_)))?;
        Ok(app)
    }

    pub fn wants_full_screen(&self) -> bool {
        self.keeper.settings.full_screen
    }

    /// Runs until the player quits. Returning drops the match, which tells the server, and saves the settings.
    pub async fn run(mut self) -> Result<()> {
        prevent_quit();
        egui_macroquad::cfg(menu::apply_theme);
        let (mut canvas, mut devices, mut pacer) = (Canvas::new()?, Devices::new(), Pacer::new());
        let (mut keyboard, mut banners, mut showcase) =
            (Keyboard::default(), Banners::default(), Showcase::default());
        let (speakers, mut full_screen) = (Speakers::open(), FullScreen::new(self.wants_full_screen()));
        // Only now, or a start without a display would take a seat on someone's server.
        self.start_from_flags(|role| matches!(role, Role::Join(_)))?;
        while !is_quit_requested() {
            banners.add(self.keeper.tend(Instant::now()));
            let settings = &mut self.keeper.settings;
            speakers.set_volumes(settings.volumes);
            full_screen.set(settings.full_screen);
            let (elapsed, window) = (pacer.wait(settings.frame_cap), window::size());
            let intent = devices.sample(&settings.keys);
            let mut ending = None;
            if let Some(play) = &mut self.play {
                ending = play.update(intent, window, elapsed, settings);
                play.sound(&speakers);
            }
            if self.play.as_ref().is_none_or(Play::is_typing) {
                devices.forget_presses();
            }
            canvas.clear(BACKGROUND);
            if !self.play.as_mut().is_some_and(|play| play.draw_world(&mut canvas)) {
                showcase.draw(
                    &mut canvas,
                    window,
                    self.play.as_mut().and_then(Play::map_name).unwrap_or(&settings.map),
                );
            }
            let room = self.play.as_ref().map_or(Vec2::ZERO, Play::room_needed);
            egui_macroquad::cfg(|context| typeface::fit(context, window, room));
            // On every screen, since egui queues the window's events until it runs.
            egui_macroquad::ui(|context| {
                let mut console = Console {
                    context,
                    keyboard: &mut keyboard,
                    speakers: &speakers,
                    pressed: intent.pressed,
                };
                ending = ending.take().or_else(|| self.show_interface(&mut console));
                banners.show(context);
            });
            egui_macroquad::draw();
            match ending {
                Some(Ending::Quit) => break,
                Some(ending) => self.end_match(ending)?,
                None => {}
            }
            next_frame().await;
        }
        Ok(())
    }

    fn start_from_flags(&mut self, is_due: impl Fn(&Role) -> bool) -> Result<()> {
        match self.options.role().filter(is_due) {
            Some(role) => self.start(Start { role, password: self.options.password() }),
            None => Ok(()),
        }
    }

    fn start(&mut self, Start { role, password }: Start) -> Result<()> {
        let settings = &self.keeper.settings;
        self.play = Some(Play::start(&self.options.launch(settings, &role, password), role, settings)?);
        Ok(())
    }

    fn end_match(&mut self, ending: Ending) -> Result<()> {
        if self.play.take().is_some_and(|play| play.has_begun()) {
            self.menu.reset();
        }
        match (ending, std::mem::take(&mut self.from_flags)) {
            (Ending::Left | Ending::Quit, _) => {}
            (Ending::NeverJoined(reason), true) => bail!(reason),
            (Ending::NeverJoined(reason), false) => self.menu.report("Could not join", &reason),
            (Ending::Untrusted(changed), true) => bail!(changed),
            (Ending::Untrusted(changed), false) => self.menu.ask_to_trust(*changed),
            (Ending::Disconnected(reason), _) => self.menu.report("Disconnected", &reason),
        }
        Ok(())
    }

    fn show_interface(&mut self, console: &mut Console) -> Option<Ending> {
        let settings = &mut self.keeper.settings;
        if let Some(play) = &mut self.play {
            return play.show_interface(console, settings);
        }
        let Choice::Start(start) = self.menu.show(console, settings)? else { return Some(Ending::Quit) };
        if let Err(error) = self.start(start) {
            self.menu.report("Could not start", &error.to_string());
        }
        None
    }
}

//! The frame loop. It ties the other folders together, and switches between the main menu, a match and a replay.

mod activity;
mod frame_context;
pub mod options;
mod play;
mod replay;
mod screen;
mod spectator_camera;

use crate::audio::AudioPlayer;
use crate::common::text::capitalised;
use crate::input::{Controls, InputDevice};
use crate::platform::devices::{Gui, InputDevices};
use crate::platform::window::{self, FramePacer, FrameRate, FullScreen, InputMethod, signals};
use crate::session::{ExitReason, LaunchMode, MapList, RecordingNotice};
use crate::settings::AutosavedSettings;
use crate::ui::menu::{
    self, Banners, KeyQueue, MainMenu, MenuChoice, MenuContext, PadNavigation, StartRequest,
};
use crate::ui::{font, hud::Hints};
use crate::world::menu_background::MenuBackground;
use crate::world::render::Canvas;
use activity::Activity;
use anyhow::{Result, bail};
use cinderkeep_engine::Vec2;
use cinderkeep_native::upnp::Reachability;
use cinderkeep_sim::Map;
use frame_context::FrameContext;
use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use options::Options;
use play::LiveMatch;
use replay::ReplayViewer;
use std::time::Instant;

pub struct App {
    options: Options,
    autosave: AutosavedSettings,
    map_list: MapList,
    menu: MainMenu,
    activity: Option<Box<dyn Activity>>,
    /// Whether the flags started this match. If so, a failure to join it ends the program with an error.
    from_flags: bool,
    /// The port mapping's status in the previous frame, to notice when it changes.
    reach: Reachability,
    recording: RecordingNotice,
}

impl App {
    /// Starts a local match or a replay at once, so that a bad file or a port in use fails before a window opens.
    pub fn new(options: Options) -> Result<Self> {
        let mut map_list = MapList::new(cinderkeep_native::data_dir(options.data_dir.clone()).ok());
        let map = options.load_flag_maps(&mut map_list)?;
        let replay = options.replay.as_deref().map(ReplayViewer::open).transpose()?;
        let activity = replay.map(|viewer| Box::new(viewer) as Box<dyn Activity>);
        let mut autosave = AutosavedSettings::open(options.data_dir.clone(), |settings| {
            options.apply_to_settings(settings, &map_list, map)
        });
        // Done after the flags are applied, so that the change is saved and the player is told only once.
        if let Some(message) = map_list.replace_lost_map(&mut autosave.settings) {
            autosave.add_message(message);
        }
        let menu = MainMenu::new(options.password(), options.data_dir.clone());
        let from_flags = options.role().is_some() || options.search().is_some();
        let (reach, recording) = (Reachability::Asking, RecordingNotice::default());
        let mut app = Self { options, autosave, map_list, menu, activity, from_flags, reach, recording };
        app.start_from_flags(|role| !matches!(role, LaunchMode::Join(_)))?;
        Ok(app)
    }

    pub fn wants_full_screen(&self) -> bool {
        self.autosave.settings.full_screen
    }

    /// Runs until the player quits. Returning drops the match, which tells the server, and saves the settings.
    pub async fn run(mut self) -> Result<()> {
        prevent_quit();
        let (mut devices, mut egui_backend) = (InputDevices::new(), Gui::new());
        menu::apply_theme(egui_backend.context());
        let (mut controls, mut pad) = (Controls::new(window::size() / 2.0), PadNavigation::default());
        let (mut canvas, mut pacer) = (Canvas::new()?, FramePacer::new());
        let (mut keys, mut banners, mut menu_background) =
            (KeyQueue::default(), Banners::default(), MenuBackground::default());
        let (audio, mut full_screen) = (AudioPlayer::open(), FullScreen::new(self.wants_full_screen()));
        let mut frame_rate = FrameRate::default();
        // Join only once the window is open. Otherwise a start without a display would take a seat on the server.
        self.start_from_flags(|role| matches!(role, LaunchMode::Join(_)))?;
        if let Some(pool) = self.options.search() {
            self.menu.quick_match(&self.autosave.settings, pool);
        }
        let mut input_method = InputMethod::as_opened();
        while !is_quit_requested() && !signals::quit_requested() {
            banners.add(self.autosave.update(Instant::now()));
            self.announce_port_mapping(&mut banners);
            if self.live_match().is_some() {
                banners.add(Vec::from_iter(self.recording.poll()));
            }
            // Close the menu as soon as the match begins, because an open Join page keeps searching the LAN.
            if self.live_match().is_some_and(|it| it.has_begun()) {
                self.menu.reset();
            }
            let settings = &mut self.autosave.settings;
            audio.set_volumes(settings.volumes);
            full_screen.set(settings.full_screen);
            let (elapsed, window) = (pacer.wait(settings.frame_cap), window::size());
            frame_rate.log(elapsed);
            let mut pressed = Vec::new();
            for event in devices.poll() {
                pressed.extend(controls.handle(&event));
                egui_backend.handle(&event);
            }
            // Before the update, so that the button that opens a menu is not pressed in it too.
            let was_typing = self.activity.as_ref().is_none_or(|it| it.is_typing());
            pad.update(if was_typing { &pressed } else { &[] }, &controls, elapsed);
            let intent = controls.sample(&settings.keys, &settings.pad);
            let mut exit = None;
            if let Some(activity) = &mut self.activity {
                let hints =
                    Hints { uses_pad: controls.labels().device == InputDevice::Pad, ..Hints::default() };
                let screen_shake = settings.screen_shake;
                let base =
                    FrameContext { intent, window, elapsed, screen_shake, hints, ..Default::default() };
                exit = activity.update(base, controls.labels(), settings);
                activity.play_sounds(&audio);
            }
            let is_typing = self.activity.as_ref().is_none_or(|it| it.is_typing());
            input_method.allow(is_typing);
            if is_typing {
                controls.forget_presses();
            }
            if !self.activity.as_mut().is_some_and(|activity| activity.draw_world(&mut canvas)) {
                menu_background.draw(&mut canvas, window, self.background_map());
            }
            let min_size = self.live_match().map_or(Vec2::ZERO, |it| it.min_ui_size());
            font::fit(egui_backend.context(), window, min_size);
            devices.confine_pointer(self.live_match().is_some_and(LiveMatch::is_aiming));
            let labels = controls.labels();
            egui_backend.show(|context| {
                pad.type_into(context, labels);
                let (keys, audio) = (&mut keys, &audio);
                let mut gui = MenuContext { context, keys, audio, labels, pressed: intent.pressed };
                exit = exit.take().or_else(|| self.show_interface(&mut gui));
                banners.show(context);
                if is_typing {
                    pad.draw(context, labels);
                }
                if labels.device == InputDevice::Pad {
                    context.set_cursor_icon(egui::CursorIcon::None);
                }
            });
            match exit {
                Some(ExitReason::Quit) => break,
                Some(exit) => self.end_activity(exit)?,
                None => {}
            }
            next_frame().await;
        }
        Ok(())
    }

    fn live_match(&mut self) -> Option<&mut LiveMatch> {
        self.activity.as_mut()?.as_live_match()
    }

    fn announce_port_mapping(&mut self, banners: &mut Banners) {
        let reach = self.live_match().and_then(|it| it.reach()).unwrap_or_default();
        let has_changed = std::mem::replace(&mut self.reach, reach) != self.reach;
        if self.reach == Reachability::Asking {
            return;
        }
        let message = capitalised(&self.reach.to_string());
        if self.live_match().is_some_and(|it| it.shows_reach()) {
            banners.withdraw(&message);
        } else if has_changed {
            banners.add(vec![message]);
        }
    }

    /// The map behind the menus: the one being joined, or else the one chosen in the settings.
    fn background_map(&mut self) -> Option<&Map> {
        let joined = self.activity.as_mut().and_then(|it| it.as_live_match()).and_then(LiveMatch::map);
        joined.or_else(|| self.map_list.map(&self.autosave.settings.map))
    }

    fn start_from_flags(&mut self, is_due: impl Fn(&LaunchMode) -> bool) -> Result<()> {
        self.options.start().filter(|start| is_due(&start.role)).map_or(Ok(()), |start| self.start(start))
    }

    fn start(&mut self, start: StartRequest) -> Result<()> {
        let settings = &self.autosave.settings;
        let launch = self.options.launch(settings, &self.map_list, &start);
        self.recording = RecordingNotice::new(launch.recordings.clone());
        self.activity = Some(Box::new(LiveMatch::start(&launch, start.role, settings)?));
        Ok(())
    }

    /// Returns to the main menu. After a replay, the Replays page is still open.
    fn end_activity(&mut self, exit: ExitReason) -> Result<()> {
        if self.live_match().is_some_and(|it| it.has_begun()) {
            self.menu.reset();
        }
        self.activity = None;
        let tries_again = match &exit {
            ExitReason::NeverJoined(reason) => self.menu.try_next_server(reason),
            ExitReason::Untrusted(_) => self.menu.try_next_server("its certificate has changed"),
            _ => false,
        };
        if tries_again {
            return Ok(());
        }
        match (exit, std::mem::take(&mut self.from_flags)) {
            (ExitReason::Left | ExitReason::Quit, _) => self.menu.cancel_search(),
            (ExitReason::NeverJoined(reason), true) => bail!(reason),
            (ExitReason::NeverJoined(reason), false) => self.menu.report("Could not join", &reason),
            (ExitReason::Untrusted(changed), true) => bail!(changed),
            (ExitReason::Untrusted(changed), false) => self.menu.ask_to_trust(*changed),
            (ExitReason::Disconnected(reason), _) => self.menu.report("Disconnected", &reason),
        }
        Ok(())
    }

    fn show_interface(&mut self, gui: &mut MenuContext) -> Option<ExitReason> {
        let settings = &mut self.autosave.settings;
        if let Some(activity) = &mut self.activity {
            return activity.show_interface(gui, settings);
        }
        // Once the player cancels the search of `--quick-match`, a later failure no longer ends the program.
        self.from_flags &= self.menu.is_searching();
        match self.menu.show(gui, settings, &mut self.map_list)? {
            MenuChoice::Quit => return Some(ExitReason::Quit),
            MenuChoice::NoMatch(reason) if self.from_flags => {
                return Some(ExitReason::NeverJoined(reason));
            }
            MenuChoice::NoMatch(reason) => self.menu.report("No match found", &reason),
            MenuChoice::Start(start) => {
                if let Err(error) = self.start(start) {
                    self.menu.cancel_search();
                    self.menu.report("Could not start", &error.to_string());
                }
            }
            MenuChoice::Replay(replay, file) => {
                self.activity = Some(Box::new(ReplayViewer::new(*replay, &file)))
            }
        }
        None
    }
}

//! The frame loop, and the way between the menu and a match or a replay.

use crate::activity::Activity;
use crate::audio::Speakers;
use crate::ending::Ending;
use crate::input::{Controls, Device};
use crate::launch::Role;
use crate::menu::{self, Banners, Choice, Console, FrontMenu, Keyboard, PadNavigation, Start};
use crate::options::Options;
use crate::paint::Canvas;
use crate::platform::{Gui, Platform};
use crate::play::Play;
use crate::recording_notice::RecordingNotice;
use crate::replay::Viewer;
use crate::settings::Keeper;
use crate::shelf::Shelf;
use crate::showcase::Showcase;
use crate::typeface;
use crate::window::{self, FrameRate, FullScreen, InputMethod, Pacer, interruption};
use crate::wording::capitalised;
use anyhow::{Result, bail};
use cinderkeep_engine::Vec2;
use cinderkeep_host::router::Reach;
use cinderkeep_sim::Map;
use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use std::time::Instant;

pub struct App {
    options: Options,
    keeper: Keeper,
    shelf: Shelf,
    menu: FrontMenu,
    activity: Option<Activity>,
    /// The match is the one that the flags asked for, so failing to join it fails the program.
    from_flags: bool,
    /// What a host was last told of its router.
    reach: Reach,
    recording: RecordingNotice,
}

impl App {
    /// Starts an own match or a replay at once, so that a bad file or a port in use fails without a window.
    pub fn new(options: Options) -> Result<Self> {
        let mut shelf = Shelf::new(cinderkeep_host::data_dir(options.data_dir.clone()).ok());
        let map = options.bring_maps(&mut shelf)?;
        let replay = options.replay.as_deref().map(Viewer::open).transpose()?;
        let activity = replay.map(|viewer| Activity::Watch(Box::new(viewer)));
        let mut keeper =
            Keeper::open(options.data_dir.clone(), |settings| options.preset(settings, &shelf, map));
        // Apart from the flags, so that it is saved and the player is told only once.
        if let Some(message) = shelf.replace_lost_map(&mut keeper.settings) {
            keeper.tell(message);
        }
        let menu = FrontMenu::new(options.password(), options.data_dir.clone());
        let from_flags = options.role().is_some() || options.search().is_some();
        let (reach, recording) = (Reach::Asking, RecordingNotice::default());
        let mut app = Self { options, keeper, shelf, menu, activity, from_flags, reach, recording };
        app.start_from_flags(|role| !matches!(role, Role::Join(_)))?;
        Ok(app)
    }

    pub fn wants_full_screen(&self) -> bool {
        self.keeper.settings.full_screen
    }

    /// Runs until the player quits. Returning drops the match, which tells the server, and saves the settings.
    pub async fn run(mut self) -> Result<()> {
        prevent_quit();
        let (mut platform, mut gui) = (Platform::new(), Gui::new());
        menu::apply_theme(gui.context());
        let (mut controls, mut pad) = (Controls::new(window::size() / 2.0), PadNavigation::default());
        let (mut canvas, mut pacer) = (Canvas::new()?, Pacer::new());
        let (mut keyboard, mut banners, mut showcase) =
            (Keyboard::default(), Banners::default(), Showcase::default());
        let (speakers, mut full_screen) = (Speakers::open(), FullScreen::new(self.wants_full_screen()));
        let mut frame_rate = FrameRate::default();
        // Only now, or a start without a display would take a seat on someone's server.
        self.start_from_flags(|role| matches!(role, Role::Join(_)))?;
        if let Some(pool) = self.options.search() {
            self.menu.quick_match(&self.keeper.settings, pool);
        }
        let mut input_method = InputMethod::as_opened();
        while !is_quit_requested() && !interruption::has_come() {
            banners.add(self.keeper.tend(Instant::now()));
            self.tell_of_router(&mut banners);
            if self.play().is_some() {
                banners.add(Vec::from_iter(self.recording.poll()));
            }
            // At once, since an open Join page goes on listening to the network.
            if self.play().is_some_and(|play| play.has_begun()) {
                self.menu.reset();
            }
            let settings = &mut self.keeper.settings;
            speakers.set_volumes(settings.volumes);
            full_screen.set(settings.full_screen);
            let (elapsed, window) = (pacer.wait(settings.frame_cap), window::size());
            frame_rate.log(elapsed);
            let mut pressed = Vec::new();
            for event in platform.poll() {
                pressed.extend(controls.handle(&event));
                gui.handle(&event);
            }
            // Before the update, so that the button that opens a menu is not pressed in it too.
            let was_typing = self.activity.as_ref().is_none_or(Activity::is_typing);
            pad.update(if was_typing { &pressed } else { &[] }, &controls, elapsed);
            let intent = controls.sample(&settings.keys, &settings.pad);
            let mut ending = None;
            if let Some(activity) = &mut self.activity {
                ending = activity.update((intent, controls.labels()), window, elapsed, settings);
                activity.sound(&speakers);
            }
            let is_typing = self.activity.as_ref().is_none_or(Activity::is_typing);
            input_method.allow(is_typing);
            if is_typing {
                controls.forget_presses();
            }
            if !self.activity.as_mut().is_some_and(|activity| activity.draw_world(&mut canvas)) {
                showcase.draw(&mut canvas, window, self.map_on_show());
            }
            let room = self.play().map_or(Vec2::ZERO, |play| play.room_needed());
            typeface::fit(gui.context(), window, room);
            platform.confine_pointer(self.play().is_some_and(Play::is_aiming));
            let labels = controls.labels();
            gui.show(|context| {
                pad.type_into(context, labels);
                let (keyboard, speakers) = (&mut keyboard, &speakers);
                let mut console = Console { context, keyboard, speakers, labels, pressed: intent.pressed };
                ending = ending.take().or_else(|| self.show_interface(&mut console));
                banners.show(context);
                if is_typing {
                    pad.draw(context, labels);
                }
                if labels.device == Device::Pad {
                    context.set_cursor_icon(egui::CursorIcon::None);
                }
            });
            match ending {
                Some(Ending::Quit) => break,
                Some(ending) => self.end_activity(ending)?,
                None => {}
            }
            next_frame().await;
        }
        Ok(())
    }

    fn play(&mut self) -> Option<&mut Play> {
        self.activity.as_mut()?.as_play()
    }

    fn tell_of_router(&mut self, banners: &mut Banners) {
        let reach = self.play().and_then(|play| play.reach()).unwrap_or_default();
        let is_news = std::mem::replace(&mut self.reach, reach) != self.reach;
        if self.reach == Reach::Asking {
            return;
        }
        let message = capitalised(&self.reach.to_string());
        if self.play().is_some_and(|play| play.shows_reach()) {
            banners.withdraw(&message);
        } else if is_news {
            banners.add(vec![message]);
        }
    }

    /// The one that is being joined, or else the chosen one.
    fn map_on_show(&mut self) -> Option<&Map> {
        let joined = self.activity.as_mut().and_then(Activity::as_play).and_then(Play::map);
        joined.or_else(|| self.shelf.map(&self.keeper.settings.map))
    }

    fn start_from_flags(&mut self, is_due: impl Fn(&Role) -> bool) -> Result<()> {
        self.options.start().filter(|start| is_due(&start.role)).map_or(Ok(()), |start| self.start(start))
    }

    fn start(&mut self, start: Start) -> Result<()> {
        let settings = &self.keeper.settings;
        let launch = self.options.launch(settings, &self.shelf, &start);
        self.recording = RecordingNotice::new(launch.recordings.clone());
        self.activity = Some(Activity::Play(Box::new(Play::start(&launch, start.role, settings)?)));
        Ok(())
    }

    /// After a replay, the list that it was chosen from is still open.
    fn end_activity(&mut self, ending: Ending) -> Result<()> {
        if matches!(self.activity.take(), Some(Activity::Play(play)) if play.has_begun()) {
            self.menu.reset();
        }
        let tries_another = match &ending {
            Ending::NeverJoined(reason) => self.menu.tries_another(reason),
            Ending::Untrusted(_) => self.menu.tries_another("its certificate has changed"),
            _ => false,
        };
        if tries_another {
            return Ok(());
        }
        match (ending, std::mem::take(&mut self.from_flags)) {
            (Ending::Left | Ending::Quit, _) => self.menu.give_up(),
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
        if let Some(activity) = &mut self.activity {
            return activity.show_interface(console, settings);
        }
        // Once the player has cancelled the flags' search, what follows is their own choice.
        self.from_flags &= self.menu.is_searching();
        match self.menu.show(console, settings, &mut self.shelf)? {
            Choice::Quit => return Some(Ending::Quit),
            Choice::NoMatch(reason) if self.from_flags => return Some(Ending::NeverJoined(reason)),
            Choice::NoMatch(reason) => self.menu.report("No match found", &reason),
            Choice::Start(start) => {
                if let Err(error) = self.start(start) {
                    self.menu.give_up();
                    self.menu.report("Could not start", &error.to_string());
                }
            }
            Choice::Watch(viewer) => self.activity = Some(Activity::Watch(viewer)),
        }
        None
    }
}

//! The desktop program: its flags, its main menu, and hosting.

mod connection;
mod directory;
mod launch;
mod map_reload;
mod menu;
mod options;
mod recording_notice;
mod replay_files;
mod server_list;

use crate::app::{App, Frontend, LiveMatch, ReplayViewer};
use crate::common::text::capitalised;
use crate::platform::{background, window};
use crate::session::{ExitReason, MapList};
use crate::settings::AutosavedSettings;
use crate::ui::menu::MenuContext;
use anyhow::{Result, anyhow};
use cinderkeep_native::exit::{Failure, fail, fail_for};
use cinderkeep_native::{
    flags::parse_flags, log::start_log, recording::open_replay, start_match, upnp::Reachability,
};
use cinderkeep_quic::ChangedCertificate;
use cinderkeep_quic::address::is_same_server;
use launch::{HostInfo, LaunchMode, StartRequest};
use map_reload::MapReload;
use menu::{InvitationPanel, MainMenu, MenuChoice};
use options::Options;
use recording_notice::RecordingNotice;

pub fn main() {
    let options: Options = parse_flags();
    options.check().unwrap_or_else(|error| fail(Failure::WrongUsage, error));
    let _log = start_log(&options.log);
    // Installed first, because the flags may start a match at once.
    if let Err(error) = window::signals::catch() {
        tracing::warn!("Ctrl-C will end the game without saving: {error}");
    }
    let (app, desktop) = Desktop::new(options).unwrap_or_else(|error| fail_for(&*error));
    window::open(app.autosave.settings.full_screen, async move {
        // On some platforms the event loop never returns, so the exit status has to be set here.
        let outcome = app.run(desktop).await;
        background::finish_drops();
        if let Err(error) = outcome {
            fail(Failure::Failed, error);
        }
    });
}

struct Desktop {
    options: Options,
    menu: MainMenu,
    /// Whether the flags started this match. If so, a failure to join it ends the program with an error.
    from_flags: bool,
    /// The match that is starting, until its first scene.
    starting: Option<LaunchMode>,
    hosting: Option<HostInfo>,
    /// The port mapping's status in the previous frame, to notice when it changes.
    reach: Reachability,
    /// The last banner about the directory.
    invitation_notice: Option<String>,
    recording: RecordingNotice,
    map_reload: MapReload,
}

impl Desktop {
    /// Starts a local match or a replay at once, so that a bad file or a port in use fails before a window opens.
    fn new(options: Options) -> Result<(App, Self)> {
        let mut map_list = MapList::new(cinderkeep_native::data_dir(options.data_dir.clone()).ok());
        let map = options.load_flag_maps(&mut map_list)?;
        let replay = options
            .replay
            .as_deref()
            .map(|path| open_replay(path).map(|it| ReplayViewer::new(it, path)))
            .transpose()?;
        let autosave = AutosavedSettings::open(options.data_dir.clone(), |settings| {
            options.apply_to_settings(settings, &map_list, map)
        });
        let mut app = App::new(autosave, map_list);
        replay.into_iter().for_each(|replay| app.watch(replay));
        let menu = MainMenu::new(options.password(), options.data_dir.clone());
        let from_flags = options.launch_mode().is_some() || options.search().is_some();
        let (starting, hosting, reach, invitation_notice, recording, map_reload) = Default::default();
        let mut desktop = Self {
            options,
            menu,
            from_flags,
            starting,
            hosting,
            reach,
            invitation_notice,
            recording,
            map_reload,
        };
        desktop.start_from_flags(&mut app, |it| !matches!(it, LaunchMode::Join(_)))?;
        Ok((app, desktop))
    }

    fn start_from_flags(&mut self, app: &mut App, is_due: impl Fn(&LaunchMode) -> bool) -> Result<()> {
        self.options
            .start()
            .filter(|start| is_due(&start.launch_mode))
            .map_or(Ok(()), |start| self.start(app, start))
    }

    fn start(&mut self, app: &mut App, mut start: StartRequest) -> Result<()> {
        if let LaunchMode::Join(address) = &mut start.launch_mode {
            *address = directory::read_target(address, &app.autosave.settings)
                .map_err(anyhow::Error::msg)?
                .to_string();
        }
        let (launch, data_dir) = (
            self.options.launch(&app.autosave.settings, &app.map_list, &start),
            self.options.data_dir.clone(),
        );
        self.recording = RecordingNotice::new(launch.recordings.clone());
        let live_match = match &start.launch_mode {
            LaunchMode::Solo => LiveMatch::new(launch.solo()?, &app.autosave.settings),
            LaunchMode::Training => LiveMatch::training(&app.autosave.settings)?,
            LaunchMode::Host(listen) => {
                let (connection, info) = launch.host(*listen, &app.player_secret(data_dir))?;
                self.hosting = Some(info.clone());
                LiveMatch::new(connection, &app.autosave.settings)
                    .with_host_panel(move || Box::new(InvitationPanel::new(info.clone())))
            }
            LaunchMode::Join(address) => {
                let connection = launch.join(address, &app.player_secret(data_dir.clone()))?;
                LiveMatch::new(connection, &app.autosave.settings)
                    .on_server(&directory::label(address))
                    .recorded_by(move |settings| {
                        replay_files::open(
                            &replay_files::settings(settings, data_dir.clone())?,
                            &launch.recordings,
                        )
                    })
            }
            LaunchMode::Sandbox => {
                let requests = [1, 2].map(|number| launch.request_as(&format!("{} {number}", launch.name)));
                LiveMatch::sandbox(
                    start_match(&launch.own_match)?,
                    requests,
                    launch.link.unwrap_or_default(),
                    &app.autosave.settings,
                )
            }
        };
        app.play(live_match);
        self.starting = Some(start.launch_mode);
        Ok(())
    }

    fn notice_first_scene(&mut self, app: &mut App) {
        let Some(launch_mode) = self.starting.take_if(|_| app.live_match().is_some_and(|it| it.has_begun()))
        else {
            return;
        };
        // An open Join page would keep searching the LAN.
        self.menu.reset();
        if let LaunchMode::Join(address) = launch_mode {
            app.autosave.settings.remember_server(&address, is_same_server);
            directory::offer_from(&address, &mut app.autosave.settings);
        }
        if let Some(hosting) = &self.hosting {
            tracing::info!("listening on {}", hosting.address);
            hosting.web_url.as_ref().inspect(|url| tracing::info!("web on {url}"));
        }
    }

    fn announce_invitation(&mut self, app: &mut App) {
        let invitation = self.hosting.as_ref().and_then(|it| it.invitation.as_ref());
        let notice = invitation.and_then(|it| match it.is_registered() {
            true => Some(format!("Your code is {}. The menu has the link to copy", it.link.code)),
            false => {
                it.problem().map(|problem| capitalised(&format!("{problem}, so your link does not work yet")))
            }
        });
        if notice != self.invitation_notice {
            invitation.filter(|it| it.is_registered()).inspect(|it| tracing::info!("invite {}", it.link));
            app.banners.replace(&mut self.invitation_notice, notice);
        }
        if app.live_match().is_some_and(|it| it.shows_host_panel()) {
            self.invitation_notice.iter().for_each(|notice| app.banners.withdraw(notice));
        }
    }

    fn announce_port_mapping(&mut self, app: &mut App) {
        let reach = self.hosting.as_ref().and_then(HostInfo::reach).unwrap_or_default();
        let has_changed = std::mem::replace(&mut self.reach, reach) != self.reach;
        if self.reach == Reachability::Asking {
            return;
        }
        let message = capitalised(&self.reach.to_string());
        if app.live_match().is_some_and(|it| it.shows_host_panel()) {
            app.banners.withdraw(&message);
        } else if has_changed {
            app.banners.add(Some(message));
        }
    }
}

impl Frontend for Desktop {
    /// Joins only now, since otherwise a start without a display would take a seat on the server.
    fn begin(&mut self, app: &mut App) -> Result<()> {
        if let Some(pool) = self.options.search() {
            self.menu.quick_match(&app.autosave.settings, pool);
        }
        self.start_from_flags(app, |it| matches!(it, LaunchMode::Join(_)))
    }

    fn update(&mut self, app: &mut App) {
        self.notice_first_scene(app);
        self.announce_port_mapping(app);
        self.announce_invitation(app);
        self.map_reload.update(app);
        if app.live_match().is_some() {
            app.banners.add(self.recording.poll());
        }
    }

    fn show_menu(&mut self, app: &mut App, gui: &mut MenuContext) -> Option<ExitReason> {
        // Once the player cancels the search of `--quick-match`, a later failure no longer ends the program.
        self.from_flags &= self.menu.is_searching();
        match self.menu.show(gui, &mut app.autosave.settings, &mut app.map_list)? {
            MenuChoice::Quit => return Some(ExitReason::Quit),
            MenuChoice::NoMatch(reason) if self.from_flags => {
                return Some(ExitReason::NeverJoined(anyhow!(reason)));
            }
            MenuChoice::NoMatch(reason) => self.menu.report("No match found", &reason),
            MenuChoice::Start(start) => {
                if let Err(error) = self.start(app, start) {
                    self.menu.cancel_search();
                    self.menu.report("Could not start", &error.to_string());
                }
            }
            MenuChoice::Replay(replay, file) => app.watch(ReplayViewer::new(*replay, &file)),
        }
        None
    }

    /// After a replay, the Replays page is still open.
    fn end_activity(&mut self, app: &mut App, exit: ExitReason) -> Result<()> {
        self.notice_first_scene(app);
        (self.starting, self.hosting) = (None, None);
        if let ExitReason::NeverJoined(error) = &exit {
            let reason = if error.is::<ChangedCertificate>() {
                "its certificate has changed".into()
            } else {
                error.to_string()
            };
            if self.menu.try_next_server(&reason) {
                return Ok(());
            }
        }
        match (exit, std::mem::take(&mut self.from_flags)) {
            (ExitReason::Left | ExitReason::Quit, _) => self.menu.cancel_search(),
            (ExitReason::NeverJoined(error), true) => return Err(error),
            (ExitReason::NeverJoined(error), false) => match error.downcast() {
                Ok(changed) => self.menu.ask_to_trust(changed),
                Err(error) => self.menu.report("Could not join", &error.to_string()),
            },
            (ExitReason::Disconnected(reason), _) => self.menu.report("Disconnected", &reason),
        }
        Ok(())
    }
}

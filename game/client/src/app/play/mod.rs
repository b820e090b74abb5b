//! A live match, from connecting to leaving.

mod first_play;
mod focus;
mod game_input;
mod interface;
mod kill_cam;
mod match_view;
mod opening_key;
mod profile_sync;
mod recording;
mod room_input;
mod sandbox;
mod seat_alerts;
mod single_view;
mod spectating;
mod training;

pub use recording::ReplaySink;

use super::frame_context::FrameContext;
use crate::audio::AudioPlayer;
use crate::input::{Action, InputCode, Labels};
use crate::session::{ExitReason, MatchConnection};
use crate::settings::Settings;
use crate::ui::hud::Hints;
use crate::ui::menu::{HostPanel, PauseMenu};
use crate::world::render::Canvas;
use cinderkeep_engine::{JoinRequest, LinkProfile, Server, Vec2};
use cinderkeep_sim::{Cinderkeep, Map, MatchState, WeaponKind};
use first_play::FirstPlay;
use focus::KeyboardFocus;
use match_view::MatchView;
use profile_sync::ProfileSync;
use recording::Recording;
use room_input::RoomInput;
use sandbox::SandboxView;
use seat_alerts::SeatAlerts;
use single_view::SingleView;
use spectating::SpectatorState;
use std::time::Duration;
use training::Training;

/// The least time that the "Next map" panel shows. On a fast link it would otherwise only flicker.
const SHORTEST_ANNOUNCEMENT: Duration = Duration::from_millis(800);

pub struct LiveMatch {
    view: Box<dyn MatchView>,
    is_sandbox: bool,
    /// What to call the server while connecting. `None` if it is in this process.
    server_name: Option<String>,
    /// Makes the panel that a host has in the pause menu.
    host_panel: Option<Box<dyn Fn() -> Box<dyn HostPanel>>>,
    profile: ProfileSync,
    spectating: SpectatorState,
    seat_alerts: SeatAlerts,
    focus: KeyboardFocus,
    /// The key that opened the chat or the menu in this frame. It must not be typed into them.
    opener: Option<InputCode>,
    room_input: RoomInput,
    /// `None` until the player has had a seat in this match.
    first_play: Option<FirstPlay>,
    training: Option<Training>,
    /// `None` where the server records for the player.
    recording: Option<Recording>,
    /// Time until the "Next map" panel may close.
    announcement_left: Duration,
    /// Whether the next change of map is only a new version of this one, and needs no panel.
    is_reloading: bool,
    frame: FrameContext,
}

impl LiveMatch {
    /// The player joins under the name in `settings`.
    pub fn new(connection: MatchConnection, settings: &Settings) -> Self {
        Self::with_view(Box::new(SingleView::new(connection)), false, settings)
    }

    pub fn training(settings: &Settings) -> anyhow::Result<Self> {
        let (training, server) = Training::start()?;
        let connection = MatchConnection::solo(server, JoinRequest::new(&settings.name), None);
        Ok(Self { training: Some(training), ..Self::new(connection, settings) })
    }

    /// Shows `server` between two clients, which join with `requests`.
    pub fn sandbox(
        server: Server<Cinderkeep>,
        requests: [JoinRequest; 2],
        link: LinkProfile,
        settings: &Settings,
    ) -> Self {
        Self::with_view(Box::new(SandboxView::new(server, requests, link)), true, settings)
    }

    fn with_view(view: Box<dyn MatchView>, is_sandbox: bool, settings: &Settings) -> Self {
        Self {
            view,
            is_sandbox,
            server_name: None,
            host_panel: None,
            profile: ProfileSync::joining_as(&settings.name),
            spectating: SpectatorState::default(),
            seat_alerts: SeatAlerts::default(),
            focus: KeyboardFocus::Character,
            opener: None,
            announcement_left: Duration::ZERO,
            is_reloading: false,
            room_input: RoomInput::default(),
            first_play: None,
            training: None,
            recording: None,
            frame: FrameContext { net_graph: is_sandbox, ..FrameContext::default() },
        }
    }

    pub fn on_server(self, name: &str) -> Self {
        Self { server_name: Some(name.into()), ..self }
    }

    pub fn with_host_panel(self, make: impl Fn() -> Box<dyn HostPanel> + 'static) -> Self {
        Self { host_panel: Some(Box::new(make)), ..self }
    }

    /// Records what the client is sent, whenever the settings ask for replays.
    pub fn recorded_by(self, open: impl Fn(&Settings) -> Option<Box<dyn ReplaySink>> + 'static) -> Self {
        Self { recording: Some(Recording::new(Box::new(open))), ..self }
    }

    pub fn shows_result(&mut self) -> bool {
        self.view.active_client().0.scene().is_some_and(|it| MatchState::is_decided(it.world()))
    }

    /// Whether its server takes match commands and changes of seat.
    fn has_room(&self) -> bool {
        !self.is_sandbox && self.training.is_none()
    }

    pub fn has_begun(&self) -> bool {
        self.view.has_begun()
    }

    /// Whether the mouse aims, so that a click past the window's edge would be meant for the game.
    pub fn is_aiming(&mut self) -> bool {
        !self.is_typing()
            && self.frame.intent.stick_aim.is_none()
            && !self.view.active_client().0.is_spectating()
    }

    /// Whether the pause menu's first page is open, on which a host has its panel.
    pub fn shows_host_panel(&self) -> bool {
        matches!(&self.focus, KeyboardFocus::Menu(menu) if menu.is_on_first_page())
    }

    pub fn min_ui_size(&self) -> Vec2 {
        self.view.min_ui_size()
    }

    /// Lets `reload` put a new version of the map into a solo match.
    pub fn reload_map<T>(&mut self, reload: impl FnOnce(&mut Server<Cinderkeep>) -> Option<T>) -> Option<T> {
        let server = self.view.solo_server()?;
        let before = server.game().map().clone();
        let outcome = reload(server);
        self.is_reloading |= *server.game().map() != before;
        outcome
    }

    /// The map that is played or being loaded, once the server has named it.
    pub fn map(&mut self) -> Option<&Map> {
        Some(self.view.active_client().0.game()?.map())
    }

    pub fn update(
        &mut self,
        base: FrameContext,
        labels: &Labels,
        settings: &mut Settings,
    ) -> Option<ExitReason> {
        let (intent, had_begun) = (base.intent, self.has_begun());
        if had_begun {
            self.opener = self.focus.update(intent, || {
                PauseMenu::new(self.view.can_pause(), self.host_panel.as_ref().map(|make| make()))
            });
        }
        let (keys, first_play) = (settings.bindings(labels.device), self.first_play.as_ref());
        let features = first_play.and_then(|it| it.features).filter(|_| !self.is_typing());
        self.frame = FrameContext {
            intent: self.focus.for_character(intent, &self.frame.intent),
            menu_open: matches!(self.focus, KeyboardFocus::Menu(_)),
            net_graph: self.frame.net_graph ^ (intent.toggle_net_graph && !self.is_typing()),
            shot_trace: self.frame.shot_trace ^ (intent.toggle_shot_trace && !self.is_typing()),
            hints: Hints {
                controls: features.map(|it| keys.summary(labels, it)).unwrap_or_default(),
                is_new_to_mode: first_play.is_some_and(|it| it.is_new_to_mode),
                grab_key: first_play
                    .is_some_and(|it| it.is_new_to_goals)
                    .then(|| keys.names(&[Action::Grab], labels)),
                weapon_keys: WeaponKind::ALL.map(|kind| keys.names(&[Action::SelectWeapon(kind)], labels)),
                alert: self.seat_alerts.update(self.view.active_client().0, &intent, base.elapsed),
                training_step: self.training.as_ref().map(|it| it.step(keys, labels)),
                ..base.hints
            },
            ..base
        };
        self.spectating.update(self.view.active_client(), (keys, labels), &mut self.frame);
        if self.has_room() {
            self.room_input.update(self.view.active_client(), &mut self.frame);
        }
        // Wait until the Settings page closes, so that a half-typed name is not sent.
        if had_begun && !matches!(&self.focus, KeyboardFocus::Menu(menu) if menu.is_in_settings()) {
            self.profile.send(self.view.active_client().0, settings);
        }
        self.recording.iter_mut().for_each(|it| it.follow(settings));
        let exit = self.view.update(&self.frame, self.recording.as_mut().and_then(|it| it.sink.as_mut()));
        self.announcement_left = self.announcement_left.saturating_sub(self.frame.step());
        if had_begun && self.view.has_just_changed_maps() && !std::mem::take(&mut self.is_reloading) {
            (self.announcement_left, self.first_play) = (SHORTEST_ANNOUNCEMENT, None);
        }
        let client = self.view.active_client().0;
        if let Some(training) = &mut self.training {
            client.scene().into_iter().for_each(|scene| training.update(scene, self.frame.step()));
            return exit.or(training.is_over().then_some(ExitReason::Left));
        }
        let is_playing = had_begun && client.scene().is_some() && !client.is_spectating() && !self.is_sandbox;
        if let Some(game) = client.game().filter(|_| is_playing) {
            self.first_play.get_or_insert_with(|| FirstPlay::of(game, settings));
        }
        exit
    }

    pub fn play_sounds(&mut self, audio: &AudioPlayer) {
        self.view.active_client().1.sounds.play(audio);
    }

    pub fn is_typing(&self) -> bool {
        !matches!(self.focus, KeyboardFocus::Character) || !self.has_begun()
    }

    /// Returns whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        self.view.draw_world(canvas);
        self.has_begun() && !self.view.is_between_maps()
    }
}

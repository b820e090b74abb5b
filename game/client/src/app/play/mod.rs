//! A live match, from connecting to leaving.

mod focus;
mod game_input;
mod interface;
mod match_view;
mod opening_key;
mod profile_sync;
mod sandbox;
mod seat_alerts;
mod single_view;
mod spectating;

use super::{activity::Activity, frame_context::FrameContext};
use crate::audio::AudioPlayer;
use crate::input::{Action, InputCode, Labels};
use crate::session::{ExitReason, LaunchMode, LaunchOptions};
use crate::settings::Settings;
use crate::ui::{hud::Hints, menu::MenuContext};
use crate::world::render::Canvas;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, Mode, WeaponKind};
use focus::KeyboardFocus;
use match_view::MatchView;
use profile_sync::ProfileSync;
use sandbox::SandboxView;
use seat_alerts::SeatAlerts;
use single_view::SingleView;
use spectating::SpectatorState;
use std::time::Duration;

/// The least time that the "Next map" panel shows. On a fast link it would otherwise only flicker.
const SHORTEST_ANNOUNCEMENT: Duration = Duration::from_millis(800);

pub struct LiveMatch {
    view: Box<dyn MatchView>,
    role: LaunchMode,
    profile: ProfileSync,
    spectating: SpectatorState,
    seat_alerts: SeatAlerts,
    focus: KeyboardFocus,
    /// The key that opened the chat or the menu in this frame. It must not be typed into them.
    opener: Option<InputCode>,
    is_first_match: bool,
    is_new_to_goals: bool,
    /// Time until the "Next map" panel may close.
    announcement_left: Duration,
    frame: FrameContext,
}

impl LiveMatch {
    pub fn start(launch: &LaunchOptions, role: LaunchMode, settings: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            view: match &role {
                LaunchMode::Solo => Box::new(SingleView::new(launch.solo()?)),
                LaunchMode::Host(listen) => Box::new(SingleView::new(launch.host(*listen)?)),
                LaunchMode::Join(address) => Box::new(SingleView::new(launch.join(address)?)),
                LaunchMode::Sandbox => Box::new(SandboxView::new(launch)?),
            },
            profile: ProfileSync::joining_as(&launch.name),
            spectating: SpectatorState::default(),
            seat_alerts: SeatAlerts::default(),
            focus: KeyboardFocus::Character,
            opener: None,
            announcement_left: Duration::ZERO,
            is_first_match: !settings.has_played && role != LaunchMode::Sandbox,
            is_new_to_goals: !settings.has_played_goals,
            frame: FrameContext { net_graph: role == LaunchMode::Sandbox, ..FrameContext::default() },
            role,
        })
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

    /// Whether the pause menu is showing the [port mapping's status](Self::reach).
    pub fn shows_reach(&self) -> bool {
        matches!(&self.focus, KeyboardFocus::Menu(menu) if !menu.is_in_settings())
    }

    /// The UPnP port mapping's status, if this is a host that requested one.
    pub fn reach(&self) -> Option<cinderkeep_native::upnp::Reachability> {
        self.view.hosting()?.reach()
    }

    pub fn min_ui_size(&self) -> Vec2 {
        self.view.min_ui_size()
    }

    /// The map that is played or being loaded, once the server has named it.
    pub fn map(&mut self) -> Option<&Map> {
        Some(self.view.active_client().0.game()?.map())
    }
}

impl Activity for LiveMatch {
    fn update(&mut self, base: FrameContext, labels: &Labels, settings: &mut Settings) -> Option<ExitReason> {
        let (intent, had_begun) = (base.intent, self.has_begun());
        if had_begun {
            self.opener = self.focus.update(intent, &*self.view);
        }
        let keys = settings.bindings(labels.device);
        self.frame = FrameContext {
            intent: self.focus.for_character(intent, &self.frame.intent),
            menu_open: matches!(self.focus, KeyboardFocus::Menu(_)),
            net_graph: self.frame.net_graph ^ (intent.toggle_net_graph && !self.is_typing()),
            shot_trace: self.frame.shot_trace ^ (intent.toggle_shot_trace && !self.is_typing()),
            hints: Hints {
                controls: if self.is_first_match && !self.is_typing() {
                    keys.summary(labels)
                } else {
                    Vec::new()
                },
                grab_key: self.is_new_to_goals.then(|| keys.names(&[Action::Grab], labels)),
                weapon_keys: WeaponKind::ALL.map(|kind| keys.names(&[Action::SelectWeapon(kind)], labels)),
                alert: self.seat_alerts.update(self.view.active_client().0, &intent, base.elapsed),
                ..base.hints
            },
            ..base
        };
        self.spectating.update(self.view.active_client(), (keys, labels), &mut self.frame);
        // Wait until the Settings page closes, so that a half-typed name is not sent.
        if had_begun && !matches!(&self.focus, KeyboardFocus::Menu(menu) if menu.is_in_settings()) {
            self.profile.send(self.view.active_client().0, settings);
        }
        let exit = self.view.update(&self.frame);
        self.announcement_left = self.announcement_left.saturating_sub(self.frame.step());
        if had_begun && self.view.has_just_changed_maps() {
            (self.announcement_left, self.is_first_match) = (SHORTEST_ANNOUNCEMENT, false);
            self.is_new_to_goals = !settings.has_played_goals;
        }
        let client = self.view.active_client().0;
        if had_begun && !client.is_spectating() && self.role != LaunchMode::Sandbox {
            settings.has_played = true;
            settings.has_played_goals |= client.game().is_some_and(|game| game.rules().mode == Mode::Goals);
        }
        if let LaunchMode::Join(address) = &self.role
            && self.has_begun()
            && !had_begun
        {
            settings.remember_server(address);
        }
        exit
    }

    fn play_sounds(&mut self, audio: &AudioPlayer) {
        self.view.active_client().1.sounds.play(audio);
    }

    fn is_typing(&self) -> bool {
        !matches!(self.focus, KeyboardFocus::Character) || !self.has_begun()
    }

    fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        self.view.draw_world(canvas);
        self.has_begun() && !self.view.is_between_maps()
    }

    fn show_interface(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason> {
        self.show_overlay(gui, settings)
    }

    fn as_live_match(&mut self) -> Option<&mut LiveMatch> {
        Some(self)
    }
}

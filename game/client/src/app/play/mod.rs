//! One match, from connecting to leaving.

mod focus;
mod interface;
mod opening_key;
mod profile;
mod sandbox;
mod seat_alerts;
mod single;
mod spectating;
mod steering;
mod venue;

use crate::audio::Speakers;
use crate::ending::Ending;
use crate::frame::Frame;
use crate::hud::Hints;
use crate::input::{Action, Device, Intent, Labels, Switch};
use crate::launch::{Launch, Role};
use crate::paint::Canvas;
use crate::settings::Settings;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, Mode, WeaponKind};
use focus::Focus;
use profile::Profile;
use sandbox::Workbench;
use seat_alerts::SeatAlerts;
use single::Single;
use spectating::Spectating;
use std::time::Duration;
use venue::Venue;

/// On a fast link the wait for the next map would be a flicker.
const SHORTEST_ANNOUNCEMENT: Duration = Duration::from_millis(800);

pub struct Play {
    venue: Box<dyn Venue>,
    role: Role,
    profile: Profile,
    spectating: Spectating,
    seat_alerts: SeatAlerts,
    focus: Focus,
    /// The key that moved the focus in this frame, which is not meant for what it opened.
    opener: Option<Switch>,
    is_first_match: bool,
    is_new_to_goals: bool,
    /// How much longer the next map is announced.
    announcement_left: Duration,
    frame: Frame,
}

impl Play {
    pub fn start(launch: &Launch, role: Role, settings: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            venue: match &role {
                Role::Solo => Box::new(Single::new(launch.solo()?)),
                Role::Host(listen) => Box::new(Single::new(launch.host(*listen)?)),
                Role::Join(address) => Box::new(Single::new(launch.join(address)?)),
                Role::Sandbox => Box::new(Workbench::new(launch)?),
            },
            profile: Profile::joining_as(&launch.name),
            spectating: Spectating::default(),
            seat_alerts: SeatAlerts::default(),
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
        (intent, labels): (Intent, &Labels),
        window: Vec2,
        elapsed: Duration,
        settings: &mut Settings,
    ) -> Option<Ending> {
        let had_begun = self.has_begun();
        if had_begun {
            self.opener = self.focus.follow(intent, &*self.venue);
        }
        let keys = settings.bindings(labels.device);
        self.frame = Frame {
            intent: self.focus.for_character(intent, &self.frame.intent),
            window,
            elapsed,
            menu_open: matches!(self.focus, Focus::Menu(_)),
            net_graph: self.frame.net_graph ^ (intent.toggle_net_graph && !self.is_typing()),
            shot_trace: self.frame.shot_trace ^ (intent.toggle_shot_trace && !self.is_typing()),
            screen_shake: settings.screen_shake,
            hints: Hints {
                controls: if self.is_first_match && !self.is_typing() {
                    keys.summary(labels)
                } else {
                    Vec::new()
                },
                grab_key: self.is_new_to_goals.then(|| keys.names(&[Action::Grab], labels)),
                weapon_keys: WeaponKind::ALL.map(|kind| keys.names(&[Action::Draw(kind)], labels)),
                uses_pad: labels.device == Device::Pad,
                alert: self.seat_alerts.update(self.venue.seat().0, &intent, elapsed),
                ..Hints::default()
            },
        };
        self.spectating.tend(self.venue.seat(), (keys, labels), &mut self.frame);
        // Not while the name is still being typed.
        if had_begun && !matches!(&self.focus, Focus::Menu(menu) if menu.is_in_settings()) {
            self.profile.send(self.venue.seat().0, settings);
        }
        let ending = self.venue.update(&self.frame);
        self.announcement_left = self.announcement_left.saturating_sub(self.frame.step());
        if had_begun && self.venue.has_just_changed_maps() {
            (self.announcement_left, self.is_first_match) = (SHORTEST_ANNOUNCEMENT, false);
            self.is_new_to_goals = !settings.has_played_goals;
        }
        let client = self.venue.seat().0;
        if had_begun && !client.is_spectating() && self.role != Role::Sandbox {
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
        self.venue.seat().1.soundscape.play(speakers);
    }

    pub fn has_begun(&self) -> bool {
        self.venue.has_begun()
    }

    /// Whether a menu or the chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        !matches!(self.focus, Focus::Character) || !self.has_begun()
    }

    /// Whether the mouse aims, so that a click past the window's edge would be meant for the game.
    pub fn is_aiming(&mut self) -> bool {
        !self.is_typing() && self.frame.intent.stick_aim.is_none() && !self.venue.seat().0.is_spectating()
    }

    /// Whether the page is open that tells a host its [reach](Self::reach).
    pub fn shows_reach(&self) -> bool {
        matches!(&self.focus, Focus::Menu(menu) if !menu.is_in_settings())
    }

    /// What came of asking the router, if this is a host that asked.
    pub fn reach(&self) -> Option<cinderkeep_host::router::Reach> {
        self.venue.hosting()?.reach()
    }

    pub fn room_needed(&self) -> Vec2 {
        self.venue.room_needed()
    }

    /// The map that is played or being loaded, once the server has named it.
    pub fn map(&mut self) -> Option<&Map> {
        Some(self.venue.seat().0.game()?.map())
    }

    /// Whether there was a world to draw.
    pub fn draw_world(&mut self, canvas: &mut Canvas) -> bool {
        self.venue.draw_world(canvas);
        self.has_begun() && !self.venue.is_between_maps()
    }
}

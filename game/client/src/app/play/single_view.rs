//! An ordinary match: one client fills the window.

use super::{spectating, steering::steer, venue::Venue};
use crate::connection::{Connection, Hosting};
use crate::ending::Ending;
use crate::frame::Frame;
use crate::hud::Pen;
use crate::netview::{NetGraph, shot_trace};
use crate::paint::{Canvas, Pane};
use crate::screen::{Screen, Source};
use crate::watcher::{Framing, Watcher};
use cinderkeep_engine::{Client, ClientStats, ClientStatus};
use cinderkeep_sim::{Cinderkeep, Input};
use egui::{Rect, vec2};
use std::mem::replace;

pub struct Single {
    connection: Connection,
    screen: Screen,
    graph: NetGraph,
    watcher: Watcher,
    /// As of the last scene. A change of seats begins the scenes afresh too, but on the same map.
    was_spectating: bool,
    has_just_changed_maps: bool,
    /// As of the last scene, to tell a new connection from a new map.
    stats: ClientStats,
}

impl Single {
    pub fn new(connection: Connection) -> Self {
        let mut screen = Screen::new();
        screen.show_pings = connection.has_link();
        Self {
            connection,
            screen,
            graph: NetGraph::default(),
            watcher: Watcher::default(),
            was_spectating: false,
            has_just_changed_maps: false,
            stats: ClientStats::default(),
        }
    }
}

impl Venue for Single {
    fn update(&mut self, frame: &Frame) -> Option<Ending> {
        (self.screen.pane, self.has_just_changed_maps) = (Pane::whole(frame.window), false);
        if frame.menu_open && self.can_pause() {
            return None;
        }
        self.connection.client_mut().trace_shots(frame.shot_trace);
        let input = if self.connection.is_reconnecting() {
            // That also clears the notices from under the panel.
            self.screen.cursor = None;
            Input::default()
        } else {
            steer(self.connection.client_mut(), &mut self.screen, frame.intent)
        };
        self.connection.frame(frame.step(), &input);
        let client = self.connection.client();
        if let ClientStatus::Closed(reason) = client.status() {
            if let Some(changed) = self.connection.changed_certificate() {
                return Some(Ending::Untrusted(Box::new(changed.clone())));
            }
            let ending = if self.has_begun() { Ending::Disconnected } else { Ending::NeverJoined };
            return Some(ending(reason.clone()));
        }
        // The scene is the last one again, whose events have been shown.
        if client.is_reconnecting() {
            return None;
        }
        let (scene, map) = (client.scene()?, client.game()?.map());
        let (before, had_begun) = (replace(&mut self.stats, client.stats()), self.has_begun());
        if let Some(hosting) = self.hosting().filter(|_| !self.has_begun()) {
            tracing::info!("listening on {}", hosting.address);
        }
        if scene.is_first() {
            let is_spectating = client.is_spectating();
            tracing::info!("{} on {:?}", if is_spectating { "spectating" } else { "playing" }, map.name());
            self.has_just_changed_maps = replace(&mut self.was_spectating, is_spectating) == is_spectating
                && self.stats.reconnects == before.reconnects;
        }
        let framing = match scene.local_player() {
            Some(player) => Framing::Player(player),
            None => self.watcher.steer(scene, &frame.intent, self.screen.centre()),
        };
        self.screen.present(scene, map, framing, frame);
        if had_begun && self.stats.places_lost > before.places_lost {
            self.screen.note_failure("Joined afresh", "the server had restarted, or your place had lapsed");
        }
        self.screen.observe_link(client, frame);
        self.graph.record(client.stats(), frame.elapsed);
        spectating::report_view(self.connection.client_mut(), framing, &self.screen);
        None
    }

    fn has_begun(&self) -> bool {
        self.screen.projection().is_some()
    }

    fn draw_world(&mut self, canvas: &mut Canvas) {
        let client = self.connection.client();
        if let Some((scene, game)) = client.scene().zip(client.game()) {
            self.screen.draw_world(canvas, scene, game.map());
        }
    }

    fn draw_interface(&mut self, context: &egui::Context, frame: &Frame) {
        let (client, pen) = (self.connection.client(), Pen::new(context, self.screen.pane));
        let Some(source) = Source::of(client) else { return };
        self.screen.draw_nameplates(context, source.scene);
        let corner = pen.screen().left_top() + vec2(12.0, 80.0);
        if let Some(projection) = self.screen.projection().filter(|_| frame.shot_trace) {
            shot_trace::draw(&pen, projection, client);
            shot_trace::draw_legend(
                &pen,
                corner + vec2(0.0, if frame.net_graph { NetGraph::SIZE.y + 4.0 } else { 0.0 }),
                client,
            );
        }
        if frame.net_graph {
            self.graph.draw(&pen, Rect::from_min_size(corner, NetGraph::SIZE));
        }
        self.screen.draw_hud(context, source, frame);
    }

    fn seat(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen) {
        (self.connection.client_mut(), &mut self.screen)
    }

    fn can_pause(&self) -> bool {
        self.connection.can_pause()
    }

    fn is_between_maps(&self) -> bool {
        let client = self.connection.client();
        let is_changing_seats = client.is_spectating() != self.was_spectating && client.download().is_none();
        self.has_begun() && client.scene().is_none() && !is_changing_seats
    }

    fn is_reconnecting(&self) -> bool {
        self.has_begun() && self.connection.is_reconnecting() && self.connection.client().download().is_none()
    }

    fn has_just_changed_maps(&self) -> bool {
        self.has_just_changed_maps
    }

    fn hosting(&self) -> Option<Hosting> {
        self.connection.hosting()
    }
}

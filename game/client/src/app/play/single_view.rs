//! An ordinary match: one client fills the window.

use super::{ReplaySink, game_input::build_input, kill_cam::KillCam, match_view::MatchView, spectating};
use crate::app::frame_context::FrameContext;
use crate::app::screen::{SceneSource, Screen};
use crate::app::spectator_camera::{CameraTarget, SpectatorCamera};
use crate::session::{ExitReason, MatchConnection};
use crate::ui::net_debug::{BandwidthPanel, NetGraph, shot_trace};
use crate::world::render::{Canvas, Viewport};
use cinderkeep_engine::{Client, ClientStats, ClientStatus, Server, replay::Sampler};
use cinderkeep_sim::{Cinderkeep, Input};
use egui::{Rect, vec2};
use std::mem::replace;

const FRAMES_PER_LOG_LINE: u64 = 120;

pub struct SingleView {
    connection: MatchConnection,
    screen: Screen,
    graph: NetGraph,
    bandwidth: BandwidthPanel,
    camera: SpectatorCamera,
    sampler: Sampler,
    kill_cam: KillCam,
    /// As of the last scene. Taking or leaving a seat also makes `Scene::is_first` true, but is no change of map.
    was_spectating: bool,
    has_just_changed_maps: bool,
    /// As of the last scene, to tell a new connection from a new map.
    stats: ClientStats,
}

impl SingleView {
    pub fn new(connection: MatchConnection) -> Self {
        let mut screen = Screen::new();
        screen.show_pings = connection.has_link();
        Self {
            connection,
            screen,
            graph: NetGraph::default(),
            bandwidth: BandwidthPanel::default(),
            camera: SpectatorCamera::default(),
            sampler: Sampler::default(),
            kill_cam: KillCam::new(),
            was_spectating: false,
            has_just_changed_maps: false,
            stats: ClientStats::default(),
        }
    }
}

impl MatchView for SingleView {
    fn update(
        &mut self,
        frame: &FrameContext,
        replay: Option<&mut Box<dyn ReplaySink>>,
    ) -> Option<ExitReason> {
        (self.screen.viewport, self.has_just_changed_maps) = (Viewport::whole(frame.window), false);
        if frame.menu_open && self.can_pause() {
            return None;
        }
        self.connection.client_mut().trace_shots(frame.shot_trace);
        self.bandwidth.record(self.connection.client_mut(), frame.net_graph, frame.step());
        let input = if self.connection.is_reconnecting() {
            // Without a cursor the HUD also hides its notices, which would show under the panel.
            self.screen.cursor = None;
            Input::default()
        } else {
            build_input(self.connection.client_mut(), &mut self.screen, frame.intent)
        };
        self.connection.frame(frame.step(), &input);
        let client = self.connection.client();
        if let ClientStatus::Closed(reason) = client.status() {
            return Some(match self.has_begun() {
                true => ExitReason::Disconnected(reason.clone()),
                false => ExitReason::NeverJoined(
                    self.connection.join_error().unwrap_or_else(|| anyhow::anyhow!("{reason}")),
                ),
            });
        }
        // While reconnecting, the client repeats its last scene, whose events have already been shown.
        if client.is_reconnecting() {
            return None;
        }
        let (scene, game) = (client.scene()?, client.game()?);
        let map = game.map();
        let (before, had_begun) = (replace(&mut self.stats, client.stats()), self.has_begun());
        if scene.is_first() {
            let is_spectating = client.is_spectating();
            tracing::info!("{} on {:?}", if is_spectating { "spectating" } else { "playing" }, map.name());
            self.has_just_changed_maps = replace(&mut self.was_spectating, is_spectating) == is_spectating
                && self.stats.reconnects == before.reconnects;
        }
        let target = match scene.local_player() {
            Some(player) => CameraTarget::Player(player),
            None => self.camera.update(scene, &frame.intent, self.screen.centre()),
        };
        self.screen.present(scene, map, target, frame);
        let frames = self.sampler.sample(scene);
        if let Some(replay) = replay {
            frames.iter().for_each(|it| replay.push(game, scene, it.clone()));
        }
        self.kill_cam.update(scene, frames, map, frame);
        self.screen.is_under_kill_cam = self.kill_cam.picture().is_some();
        if had_begun && self.stats.places_lost > before.places_lost {
            self.screen
                .hud
                .note_failure("Joined afresh", "the server had restarted, or your place had lapsed");
        }
        self.screen.hud.observe_link(client, frame.step().as_secs_f32());
        log_network(&before, &self.stats);
        self.graph.record(client.stats(), frame.elapsed);
        spectating::report_view(self.connection.client_mut(), target, &self.screen);
        None
    }

    fn has_begun(&self) -> bool {
        self.screen.projection().is_some()
    }

    fn draw_world(&mut self, canvas: &mut Canvas) {
        let client = self.connection.client();
        if let Some((scene, game)) = client.scene().zip(client.game()) {
            let (screen, scene) = self.kill_cam.picture().unwrap_or((&self.screen, scene));
            screen.draw_world(canvas, scene, game.map());
        }
    }

    fn draw_interface(&mut self, context: &egui::Context, frame: &FrameContext) {
        let (client, painter) = (self.connection.client(), self.screen.painter(context));
        let Some(source) = SceneSource::of(client) else { return };
        let (screen, scene) = self.kill_cam.picture().unwrap_or((&self.screen, source.scene));
        screen.draw_nameplates(context, scene);
        let corner = painter.screen().left_top() + vec2(12.0, 80.0);
        if let Some(projection) = self.screen.projection().filter(|_| frame.shot_trace) {
            shot_trace::draw(&painter, projection, client);
            shot_trace::draw_legend(
                &painter,
                corner + vec2(0.0, if frame.net_graph { NetGraph::SIZE.y + 4.0 } else { 0.0 }),
                client,
            );
        }
        if frame.net_graph {
            self.graph.draw(&painter, Rect::from_min_size(corner, NetGraph::SIZE), self.connection.path());
        }
        // The last shot's legend is drawn in the same place.
        if frame.net_graph && !frame.shot_trace {
            let below = corner + vec2(0.0, NetGraph::SIZE.y + 4.0);
            self.bandwidth.draw(&painter, Rect::from_min_size(below, BandwidthPanel::SIZE));
        }
        self.screen.draw_hud(context, source, frame);
    }

    fn active_client(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen) {
        (self.connection.client_mut(), &mut self.screen)
    }

    fn can_pause(&self) -> bool {
        self.connection.can_pause()
    }

    fn solo_server(&mut self) -> Option<&mut Server<Cinderkeep>> {
        self.connection.solo_server()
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
}

/// The net graph's totals, for comparing clients.
fn log_network(before: &ClientStats, stats: &ClientStats) {
    if stats.frames / FRAMES_PER_LOG_LINE > before.frames / FRAMES_PER_LOG_LINE {
        tracing::debug!(
            frames = stats.frames,
            starved_frames = stats.starved_frames,
            snapshots = stats.snapshots,
            corrections = stats.corrections,
            input_delay_ticks = stats.input_delay_ticks,
            hashes_compared = stats.hashes_compared,
            desyncs = stats.desyncs,
            round_trip_ms = stats.round_trip.as_millis() as u64,
            "network"
        );
    }
}

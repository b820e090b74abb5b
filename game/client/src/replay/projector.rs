//! Moves a replay on, and its picture and sound with it. Needs no window.

use super::cast::Cast;
use super::deck::{Reading, Request};
use super::timeline::Timeline;
use super::transport::Transport;
use crate::audio::Speakers;
use crate::frame::Frame;
use crate::paint::Pane;
use crate::screen::{Screen, Source};
use crate::watcher::Watcher;
use cinderkeep_engine::PlayerId;
use cinderkeep_host::recording::Replay;
use cinderkeep_sim::Map;
use std::time::Duration;

pub struct Projector {
    pub screen: Screen,
    replay: Replay,
    /// A copy, since the replay lends its next scene only with nothing else borrowed.
    map: Map,
    timeline: Timeline,
    cast: Cast,
    transport: Transport,
    watcher: Watcher,
    followed: Option<PlayerId>,
    /// Whether the last update played anything.
    has_moved: bool,
}

impl Projector {
    pub fn new(mut replay: Replay) -> Self {
        let mut screen = Screen::new();
        screen.show_pings = false;
        Self {
            screen,
            map: replay.game().map().clone(),
            timeline: Timeline::new(replay.duration(), replay.kills().to_vec()),
            cast: Cast::of(&mut replay),
            replay,
            transport: Transport::default(),
            watcher: Watcher::default(),
            followed: None,
            has_moved: false,
        }
    }

    /// While it `is_held`, time stands still as in a pause.
    pub fn update(&mut self, requests: impl IntoIterator<Item = Request>, frame: &Frame, is_held: bool) {
        // Only the last of a frame's jumps is made.
        let mut target = None;
        for request in requests {
            let now = target.unwrap_or(self.replay.position());
            let jump = match request {
                Request::Command(command) => self.transport.obey(command, now, &self.timeline),
                Request::Jump(jump) => Some(jump),
            };
            if let Some(jump) = jump {
                target = Some(jump.time);
                jump.follow.into_iter().for_each(|player| self.watcher.follow(player));
            }
        }
        if let Some(time) = target {
            self.replay.seek(time);
        }
        let left = self.replay.duration().saturating_sub(self.replay.position());
        let stands = is_held || target.is_some();
        let played = if stands { Duration::ZERO } else { self.transport.step(frame.step()).min(left) };
        let scene = self.replay.advance(played);
        self.screen.pane = Pane::whole(frame.window);
        let framing = self.watcher.steer(scene, &frame.intent, self.screen.centre());
        self.screen.present_replayed(scene, &self.map, framing, frame, played);
        self.screen.soundscape.hasten(self.transport.speed(), frame.step().as_secs_f32());
        (self.followed, self.has_moved) = (framing.followed(), !played.is_zero());
    }

    pub fn sound(&mut self, speakers: &Speakers) {
        if self.has_moved {
            self.screen.soundscape.play(speakers);
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source { scene: self.replay.scene(), game: self.replay.game(), info: None }
    }

    pub fn reading(&self) -> Reading<'_> {
        let gap =
            || self.replay.is_in_gap().then(|| "The file is damaged here, and goes on further along".into());
        Reading {
            timeline: &self.timeline,
            transport: &self.transport,
            now: self.replay.position(),
            is_complete: self.replay.is_complete(),
            is_damaged: self.replay.damage().is_some(),
            fault: self.replay.fault().map(|fault| fault.to_string()).or_else(gap),
            followed: self.followed,
            cast: &self.cast,
        }
    }
}

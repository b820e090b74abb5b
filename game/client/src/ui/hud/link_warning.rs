//! The poor-link warning, with hysteresis so that it does not flicker.

use super::painter::HudPainter;
use super::style::{ACCENT, DANGER, Span};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::ClientStats;
use egui::{Align2, Pos2};
use std::time::Duration;

const POOR_LOSS: f32 = 0.08;
const POOR_ROUND_TRIP: Duration = Duration::from_millis(250);
/// The fraction of frames that have no newer snapshot to interpolate toward.
const POOR_STARVATION: f32 = 0.15;
const POOR_SILENCE_SECONDS: f32 = 1.0;
/// How long a fault lasts before it is shown, and how long it is shown after it ends.
const SHOW_AFTER_SECONDS: f32 = 1.5;
const LINGER_SECONDS: f32 = 3.0;

/// Worst first: each problem causes those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum LinkProblem {
    Silence,
    Loss,
    Delay,
    Starvation,
}

#[derive(Default)]
pub struct LinkWarning {
    previous: ClientStats,
    silent_seconds: f32,
    /// A running mean over about a second.
    starvation: f32,
    /// Grows while there is a fault, and drains while there is none.
    poor_seconds: f32,
    /// The problem on screen, and the seconds for which it stays.
    shown: Option<(LinkProblem, f32)>,
}

impl LinkWarning {
    pub fn observe(&mut self, stats: ClientStats, dt: f32) {
        let before = std::mem::replace(&mut self.previous, stats);
        self.silent_seconds =
            if stats.snapshots == before.snapshots { self.silent_seconds + dt } else { 0.0 };
        let starved = f32::from(stats.starved_frames > before.starved_frames);
        self.starvation += (starved - self.starvation) * dt.min(1.0);
        let fault = self.fault(stats);
        let change = if fault.is_some() { dt } else { -dt };
        self.poor_seconds = (self.poor_seconds + change).clamp(0.0, SHOW_AFTER_SECONDS);
        let is_due = self.poor_seconds == SHOW_AFTER_SECONDS || fault == Some(LinkProblem::Silence);
        self.shown = match (fault, self.shown) {
            (Some(fault), Some((shown, _))) if fault <= shown => Some((fault, LINGER_SECONDS)),
            (_, Some((shown, left))) if left > dt => Some((shown, left - dt)),
            (fault, shown) => fault.filter(|_| is_due || shown.is_some()).map(|it| (it, LINGER_SECONDS)),
        };
    }

    fn fault(&self, stats: ClientStats) -> Option<LinkProblem> {
        // A warning that is up stays until the link is clearly better.
        let strictness = if self.shown.is_some() { 0.75 } else { 1.0 };
        let faults = [
            (LinkProblem::Silence, self.is_silent()),
            (LinkProblem::Loss, stats.loss > POOR_LOSS * strictness),
            (LinkProblem::Delay, stats.round_trip > POOR_ROUND_TRIP.mul_f32(strictness)),
            (LinkProblem::Starvation, self.starvation > POOR_STARVATION * strictness),
        ];
        faults.into_iter().find_map(|(fault, holds)| holds.then_some(fault))
    }

    pub fn is_silent(&self) -> bool {
        self.silent_seconds > POOR_SILENCE_SECONDS
    }

    pub fn draw(&self, painter: &HudPainter, corner: Pos2) {
        let (words, colour) = match self.shown {
            None => return,
            Some((LinkProblem::Silence, _)) if self.is_silent() => ("No word from the server", DANGER),
            Some((LinkProblem::Silence | LinkProblem::Starvation, _)) => ("Poor link: stalling", ACCENT),
            Some((LinkProblem::Loss, _)) => ("Poor link: packet loss", ACCENT),
            Some((LinkProblem::Delay, _)) => ("Poor link: high ping", ACCENT),
        };
        painter.label(corner, Align2::LEFT_TOP, &[Span::Icon(Icon::Link), Span::new(words, colour)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::{JoinRequest, Sandbox};
    use cinderkeep_host::MatchSettings;
    use cinderkeep_sim::Input;

    const FRAME: Duration = Duration::from_millis(16);
    const GOOD: &str = "rtt=40";

    /// Each change of the warning, while playing for 15 seconds on each of `links`.
    fn warnings(links: &[&str]) -> Vec<Option<LinkProblem>> {
        let mut sandbox = Sandbox::new(MatchSettings::default().start().unwrap(), 1);
        let client = sandbox.join(JoinRequest::new("Ada"), links[0].parse().unwrap());
        let (mut warning, mut seen) = (LinkWarning::default(), vec![None]);
        for link in links {
            sandbox.set_link(client, link.parse().unwrap());
            for _ in 0..if *link == "loss=100" { 125 } else { 940 } {
                sandbox.advance(FRAME);
                if sandbox.frame(client, &Input::default()).is_some() {
                    warning.observe(sandbox.client(client).stats(), FRAME.as_secs_f32());
                    seen.push(warning.shown.map(|(fault, _)| fault));
                }
            }
        }
        seen.dedup();
        seen.split_off(1)
    }

    #[test]
    fn a_long_but_healthy_link_is_not_called_poor() {
        assert_eq!(warnings(&["rtt=150", "rtt=150,jitter=20,loss=2"]), []);
    }

    #[test]
    fn a_fault_is_shown_once_without_flicker_and_ends_when_the_link_recovers() {
        assert_eq!(warnings(&["loss=20", GOOD]), [Some(LinkProblem::Loss), None]);
        assert_eq!(warnings(&["rtt=400", GOOD]), [Some(LinkProblem::Delay), None]);
    }

    #[test]
    fn a_link_on_the_edge_of_poor_does_not_flicker() {
        let link = "rtt=250,jitter=20";
        assert!(warnings(&[link, link, link]).len() <= 1);
    }

    #[test]
    fn silence_is_shown_first_and_ends() {
        let seen = warnings(&[GOOD, "loss=100", GOOD]);
        assert_eq!((seen.first(), seen.last()), (Some(&Some(LinkProblem::Silence)), Some(&None)));
    }
}

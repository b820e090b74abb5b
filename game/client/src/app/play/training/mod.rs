//! The training course: a solo match on its own map, in which the client asks for one move after another.

mod steps;
#[cfg(test)]
mod tests;

use crate::common::players::own_character;
use crate::input::{Bindings, Labels};
use crate::ui::hud::TrainingStep;
use cinderkeep_engine::{Scene, Server, ServerConfig, Watch};
use cinderkeep_sim::{Cinderkeep, KegBlast, Map, Prop, Slash};
use std::time::Duration;
use steps::{STEPS, Step};

/// How long the last message shows before the menu returns.
const LAST_MESSAGE_TIME: Duration = Duration::from_secs(3);

/// What the player has done. A move that is made early counts.
#[derive(Default)]
struct Progress {
    furthest_x: f32,
    has_lit_keg: bool,
    has_slashed: bool,
    has_grabbed: bool,
    has_thrown: bool,
}

impl Progress {
    fn has_stood_past(&self, x: f32) -> bool {
        self.furthest_x > x
    }
}

pub struct Training {
    progress: Progress,
    watch: Watch<Progress>,
    time_left: Duration,
}

impl Training {
    pub fn start() -> anyhow::Result<(Self, Server<Cinderkeep>)> {
        let mut watch = Watch::<Progress>::new();
        watch.on_event::<KegBlast>(|progress, _, _| progress.has_lit_keg = true);
        watch.on_event::<Slash>(|progress, _, _| progress.has_slashed = true);
        let server = Server::new(Cinderkeep::on(Map::training()?), ServerConfig::default())?;
        Ok((Self { progress: Progress::default(), watch, time_left: LAST_MESSAGE_TIME }, server))
    }

    pub fn update(&mut self, scene: &Scene, elapsed: Duration) {
        self.watch.dispatch(scene, &mut self.progress);
        if let Some(character) = own_character(scene) {
            let (progress, is_holding) =
                (&mut self.progress, Prop::held_by(scene.world(), character.owner).is_some());
            if character.grounded {
                progress.furthest_x = progress.furthest_x.max(character.position.x);
            }
            progress.has_thrown |= progress.has_grabbed && !is_holding;
            progress.has_grabbed |= is_holding;
        }
        if self.current().is_none() {
            self.time_left = self.time_left.saturating_sub(elapsed);
        }
    }

    pub fn is_over(&self) -> bool {
        self.time_left.is_zero()
    }

    pub fn step(&self, keys: &Bindings, labels: &Labels) -> TrainingStep {
        let Some((index, step)) = self.current() else {
            let footer = "Quick start puts you among bots".into();
            return TrainingStep { keys: "Well done".into(), instruction: "Those are all the moves", footer };
        };
        let keys = if labels.is_touch { step.touch.into() } else { keys.names(step.actions, labels) };
        TrainingStep {
            keys: if keys.is_empty() { "(no key)".into() } else { keys },
            instruction: step.instruction,
            footer: format!(
                "{} of {} · To skip the training: {}, then Leave",
                index + 1,
                STEPS.len(),
                labels.menu()
            ),
        }
    }

    fn current(&self) -> Option<(usize, &'static Step)> {
        STEPS.iter().enumerate().find(|(_, step)| !(step.is_done)(&self.progress))
    }
}

//! The real client playing on a server, with an observer in the same match.

use crate::desktop::{Desktop, DesktopConfig, WINDOW};
use crate::observer::Observer;
use crate::{ENDLESS, NAME, tiles_run, until};
use cinderkeep_tests::ServerProcess;

pub struct JoinedClient {
    pub desktop: Desktop,
    pub observer: Observer,
    _server: ServerProcess,
}

impl JoinedClient {
    pub fn on(config: &DesktopConfig<'_>) -> Self {
        let server = ServerProcess::start(&[ENDLESS, &["--inactive-seconds", "0"]].concat());
        let desktop =
            Desktop::start_on(config, &["--connect", &server.address().to_string(), "--name", NAME]);
        let mut observer = Observer::join(server.address(), NAME);
        until("the player to stand in the match", || {
            observer.watch_for(0.1);
            desktop.log().contains("playing on") && observer.subject().is_some_and(|it| it.grounded)
        });
        desktop.point_at(WINDOW / 2.0);
        Self { desktop, observer, _server: server }
    }

    /// Waits for a condition, while the observer keeps running.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&Desktop, &Observer) -> bool) {
        until(what, || {
            self.observer.watch_for(0.1);
            is_so(&self.desktop, &self.observer)
        });
    }

    #[track_caller]
    pub fn runs_both_ways_with(&mut self, left: &str, right: &str) {
        // Alternate, because a wall may block the first direction.
        let (mut ran_right, mut ran_left) = (false, false);
        until("the player to run both ways", || {
            ran_right |= tiles_run(&self.desktop, &mut self.observer, right) > 1.0;
            ran_left |= tiles_run(&self.desktop, &mut self.observer, left) < -1.0;
            ran_right && ran_left
        });
    }

    /// Opens the chat, gives xdotool the `commands`, and presses Enter. Returns what the observer read.
    pub fn says(&mut self, commands: &str) -> String {
        self.hears(|client| {
            client.desktop.xdotool("key Return");
            client.until("the chat to open", |desktop, _| desktop.screenshot().has_chat_field());
            client.desktop.xdotool(commands);
            client.desktop.xdotool("key Return");
        })
    }

    /// Runs `speak`, and returns the line of chat that the observer receives.
    pub fn hears(&mut self, speak: impl FnOnce(&mut Self)) -> String {
        self.observer.seen.said.clear();
        speak(self);
        self.until("a line of chat", |desktop, observer| {
            !observer.seen.said.is_empty() && !desktop.screenshot().has_chat_field()
        });
        self.observer.seen.said.remove(0)
    }

    #[track_caller]
    pub fn starts_firing(&mut self) {
        let before = self.observer.seen.shots;
        self.until("shots", |_, observer| observer.seen.shots > before + 2);
    }

    #[track_caller]
    pub fn stops_firing(&mut self) {
        until("the shots to stop", || {
            let before = self.observer.seen.shots;
            // Longer than an overheated gun takes to cool.
            self.observer.watch_for(3.0);
            self.observer.seen.shots == before
        });
    }
}

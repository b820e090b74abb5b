//! Decides when the server allocates itself and when it shuts down. It has no clock and no socket.

use std::time::Duration;

/// Long enough to leave and join again, such as to change rooms.
const WAIT_AFTER_LAST_PLAYER: Duration = Duration::from_secs(5);
/// An allocated server whose players never come would be paid for without end.
const WAIT_FOR_FIRST_PLAYER: Duration = Duration::from_secs(300);

/// A GameServer's `status.state`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgonesState {
    /// Any before `Ready`, and any that is not known here.
    Starting,
    /// `Ready` or `Reserved`.
    Waiting,
    Allocated,
    /// `Shutdown` or `Unhealthy`, from which there is no way back.
    Ending,
}

impl AgonesState {
    pub fn named(name: &str) -> Self {
        match name {
            "Ready" | "Reserved" => Self::Waiting,
            "Allocated" => Self::Allocated,
            "Shutdown" | "Unhealthy" => Self::Ending,
            _ => Self::Starting,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum LifecycleAction {
    Allocate,
    Drain,
    /// With the reason, which spectators are told.
    Stop(&'static str),
}

#[derive(Default)]
pub struct Lifecycle {
    had_players: bool,
    empty_since: Option<Duration>,
}

impl Lifecycle {
    /// The sidecar only queues a request, so `Allocate` comes again until the state shows it.
    pub fn step(&mut self, now: Duration, state: AgonesState, has_players: bool) -> Option<LifecycleAction> {
        self.had_players |= has_players;
        let is_idle = state == AgonesState::Allocated && !has_players;
        self.empty_since = is_idle.then(|| self.empty_since.unwrap_or(now));
        let waited = |wait| self.empty_since.is_some_and(|since| now >= since + wait);
        match state {
            AgonesState::Waiting if has_players => Some(LifecycleAction::Allocate),
            AgonesState::Ending => Some(LifecycleAction::Drain),
            _ if self.had_players && waited(WAIT_AFTER_LAST_PLAYER) => {
                Some(LifecycleAction::Stop("the players have left"))
            }
            _ if waited(WAIT_FOR_FIRST_PLAYER) => Some(LifecycleAction::Stop("no player came")),
            AgonesState::Waiting => {
                // A player who left before the allocation must not shorten the wait for the first real one.
                self.had_players = false;
                None
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is the second, the state, whether anyone plays, and the step that follows.
    #[track_caller]
    fn check<const N: usize>(rows: [(u64, &str, bool, Option<LifecycleAction>); N]) {
        let mut lifecycle = Lifecycle::default();
        for (second, state, has_players, step) in rows {
            let taken = lifecycle.step(Duration::from_secs(second), AgonesState::named(state), has_players);
            assert_eq!(taken, step, "at {second} s");
        }
    }

    #[test]
    fn a_player_allocates_a_ready_server_which_ends_after_the_last_has_left() {
        check([
            (0, "RequestReady", true, None),
            (1, "Ready", true, Some(LifecycleAction::Allocate)),
            (2, "Ready", true, Some(LifecycleAction::Allocate)),
            (3, "Allocated", true, None),
            (4, "Allocated", false, None),
            (8, "Allocated", true, None),
            (9, "Allocated", false, None),
            (13, "Allocated", false, None),
            (14, "Allocated", false, Some(LifecycleAction::Stop("the players have left"))),
        ]);
    }

    #[test]
    fn a_ready_server_waits_for_ever_and_an_allocated_one_five_minutes() {
        check([
            (0, "Ready", true, Some(LifecycleAction::Allocate)),
            (1, "Ready", false, None),
            (9_000, "Allocated", false, None),
            (9_299, "Allocated", false, None),
            (9_300, "Allocated", false, Some(LifecycleAction::Stop("no player came"))),
        ]);
    }

    #[test]
    fn a_server_that_is_handed_back_starts_afresh_and_one_that_agones_ends_drains() {
        check([
            (0, "Allocated", true, None),
            (1, "Ready", false, None),
            (10, "Allocated", false, None),
            (20, "Allocated", false, None),
            (21, "Shutdown", true, Some(LifecycleAction::Drain)),
        ]);
    }
}

//! The session layer on the sandbox's simulated network and virtual clock.

mod failures;
mod fair_shares;
mod game;
mod harness;
mod limits;
mod logins;
mod operating;
mod quick_match;
mod reconnecting;
mod rooms;

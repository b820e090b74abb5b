//! The server, as a program and as a library, over real connections on loopback.
//!
//! These tests mostly wait, and share one binary so that they can do so side by side.

mod admin;
mod agones;
mod bad_packets;
mod churn;
mod command_line;
mod config;
mod hardships;
mod joining;
mod logs;
mod maps;
mod metrics;
mod misbehaving;
mod raw_client;
mod reconnecting;
mod recording;
mod restarts;
mod rooms;
mod spectators;

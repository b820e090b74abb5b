//! The server, as a program and as a library, over real connections on loopback.

mod addresses;
mod admin;
mod agones;
mod bad_packets;
mod browser_churn;
mod churn;
mod command_line;
mod config;
mod evening;
mod joining;
mod logs;
mod map_changes;
mod maps;
mod metrics;
mod misbehaving;
mod operator;
mod problems;
mod reconnecting;
mod recording;
mod restarts;
mod rooms;
mod spectators;
mod web;

//! The rules on a server alone, with scripted players and no network.

mod arena;
mod bots;
mod jumping;
mod life;
mod maps;
mod rifle;
mod running;

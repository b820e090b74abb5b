//! The rules on a server alone, with scripted players and no network.

mod arena;
mod falling;
mod firebombs;
mod jumping;
mod life;
mod maps;
mod pickups;
mod props;
mod rifle;
mod rounds;
mod running;
#[path = "../../src/test_maps.rs"]
mod test_maps;
mod weapons;

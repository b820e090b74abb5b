//! The rules on a server alone, with scripted players and no network.

mod arena;
mod falling;
mod firebombs;
mod hook;
mod jump_pads;
mod jumping;
mod life;
mod maps;
mod pickups;
mod props;
mod ramps;
mod rifle;
mod rounds;
mod rubble;
mod running;
#[path = "../../src/test_maps.rs"]
mod test_maps;
mod weapons;

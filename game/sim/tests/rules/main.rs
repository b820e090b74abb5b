//! The rules on a server alone, with scripted players and no network.

mod arena;
mod armour_and_fury;
mod ctf;
mod ctf_maps;
mod falling;
mod firebombs;
mod hook;
mod jump_pads;
mod jumping;
mod kegs;
mod life;
mod maps;
mod match_phases;
mod pickups;
mod props;
mod ramps;
mod rifle;
mod rubble;
mod running;
mod survival;
mod sword;
#[path = "../../src/test_maps.rs"]
mod test_maps;
mod thrown_props;
mod weapons;

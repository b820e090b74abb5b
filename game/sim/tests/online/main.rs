//! The rules as clients meet them, over the sandbox's links and on its virtual clock.

mod custom_maps;
mod firebombs;
mod helpers;
mod hook;
mod interest;
mod joining;
mod prediction;
mod presses;
mod props;
mod ramps;
mod reconnecting;
mod registries;
mod reported_hits;
mod rewinding;
mod rollback;
mod rpcs;
mod spectators;
mod sword;
mod teams;
#[path = "../../src/test_maps.rs"]
mod test_maps;

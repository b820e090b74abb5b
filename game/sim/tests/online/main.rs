//! The rules as clients meet them, over the sandbox's links and on its virtual clock.

mod calls;
mod custom_maps;
mod firebombs;
mod interest;
mod joining;
mod playground;
mod prediction;
mod presses;
mod props;
mod reconnecting;
mod registries;
mod reported_hits;
mod rewinding;
mod rollback;
mod spectators;
mod teams;

//! The rules as clients meet them, over the sandbox's links and on its virtual clock.

mod joining;
mod playground;
mod prediction;
mod presses;
mod registries;
mod rewinding;

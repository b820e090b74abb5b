//! Maps from Tiled, and their packages. The `garden` fixtures were saved by Tiled 1.8.2.

mod art;
mod collision;
mod formats;
mod helpers;
mod limits;
mod lints;
mod objects;
mod packages;
mod problems;
mod reachability;
mod shapes;
#[path = "../../src/test_maps.rs"]
mod test_maps;

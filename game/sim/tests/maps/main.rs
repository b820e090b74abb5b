//! Maps from Tiled, and their packages. The `garden` fixtures were saved by Tiled 1.8.2.

mod art;
mod formats;
mod helpers;
mod limits;
mod lints;
mod objects;
mod packages;
mod problems;

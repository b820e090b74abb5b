//! Maps from Tiled, and their packages. The `garden` fixtures were saved by Tiled 1.8.2.

mod art;
mod forms;
mod limits;
mod objects;
mod packages;
mod problems;
mod slips;
mod studio;

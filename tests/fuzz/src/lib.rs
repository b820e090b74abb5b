//! Fuzz targets for every decoder of Cinderkeep and its engine. libFuzzer and the quick tests run the
//! same ones, on the same seeds, with the same mutations. See the README.

mod mutation;
mod parts;
mod peers;
mod targets;
mod view;

pub use mutation::mutate;
pub use targets::Target;

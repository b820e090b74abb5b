//! Small building blocks that depend on nothing else in the engine.

pub mod angle;
pub mod bits;
pub mod hit_shape;
pub mod ids;
pub mod message;
pub mod packet;
pub mod parallel;
pub mod prefetch;
pub mod random;
pub mod rate_limit;
pub mod text;
pub mod time;

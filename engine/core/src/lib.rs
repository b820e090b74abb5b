//! A server-authoritative tick engine with no framework attached and no I/O.
//!
//! A [`Game`] declares [`Networked`](derive@Networked) structs and a [`Schedule`] of [`Behaviour`]s. A [`Server`]
//! runs them at a fixed tick. A [`Client`] predicts its own objects, interpolates the rest, and
//! presents a [`Scene`], which a [`Watch`] turns into callbacks. Both take packets and the time
//! and hand back packets, so the same code runs over QUIC and in the [`Sandbox`]. The same
//! rules also run under four other kinds of [`Netcode`], which exchange only inputs.
//!
//! The rules and a client need only what is at the root. The modules are for the program around a server ([`host`]),
//! for [`replay`]s, for [`diagnostics`] and for a [`transport`].
//!
//! What these pages show keeps working in every later release. Hidden items are for the engine's own crates.
#![warn(missing_docs)]

// Lets the derive name this crate from inside it.
extern crate self as cinderkeep_engine;

mod client;
mod coding;
mod config;
pub mod diagnostics;
mod hits;
pub mod host;
mod input;
#[doc(hidden)]
pub mod internal;
mod networked;
mod present;
mod primitives;
pub mod replay;
mod rpc;
mod sandbox;
mod server;
mod simulation;
mod state;
pub mod transport;
mod wire;

pub use client::{Client, ClientStats, ClientStatus};
pub use config::match_info::MatchInfo;
pub use config::netcode::Netcode;
pub use config::server::{ConfigError, LAG_COMPENSATION, ServerConfig};
pub use config::tick_rate::TickRate;
pub use input::controls::{Axis, Button};
pub use networked::value::{Field, Networked};
pub use networked::{custom::NetworkedAs, list::List, map::Map, text::Text};
pub use present::scene::{Blend, Scene};
pub use present::watch::{Change, Seen, Watch};
pub use primitives::angle::Angle;
pub use primitives::hit_shape::{HitShape, Overlap, Ray, RayHit};
pub use primitives::ids::{NetId, PlayerId, Ref};
pub use primitives::packet::Packet;
pub use primitives::random::Random;
pub use primitives::time::Tick;
pub use rpc::{Rpc, RpcError};
pub use sandbox::{Sandbox, profile::LinkProfile};
pub use server::{ConnectionId, Server, Stage};
pub use simulation::custody::Custody;
pub use simulation::{behaviour::Behaviour, context::Context, game::Game, schedule::Schedule};
pub use state::declared::Declared;
pub use state::desync::Desync;
pub use state::interest::Area;
pub use state::schema::{Prediction, Schema};
pub use state::world::World;
pub use wire::handshake::JoinRequest;

pub use bytes::Bytes;
pub use glam::{self, Vec2};

/// Makes a struct an object, event, input or nested value, and an enum a value.
///
/// Each named field gets a handle for [`Watch::on_change`], such as `Hero::HEALTH`. Options go in
/// `#[net(...)]` on a field:
///
/// | option | meaning |
/// | --- | --- |
/// | `precision = 0.01` | The step that floats are rounded to after every tick, on every peer. Required for floats and vectors; in turns for an [`Angle`] |
/// | `smooth` | Interpolated between ticks, and corrections fade |
/// | `owner_only` | Other clients read zero, under [`Netcode::Snapshots`] |
/// | `owner` | The [`PlayerId`] who owns the object |
/// | `requires` | A [`Ref`] to an object that a [`Watch`] starts first, and whose despawn takes this one along. With a dead one, this goes before the next tick's rules |
/// | `decays` | In an input: under [`Netcode::Rollback`], a guess of this number fades to zero |
/// | `teleport` | A counter. Change it to move the object without sliding |
///
/// On a struct, `#[net(name = "Old")]` keeps the name that replays and saved worlds know it by when it is renamed.
///
/// A field can be an integer, a `bool`, a float, glam's `Vec2`, `Vec3`, `IVec2` or `Quat`, an [`Angle`], a [`Tick`], a
/// [`PlayerId`], a [`Ref`], a derived type, or a type of your own through [`NetworkedAs`]. So can an option, an array, a
/// tuple of up to six, a [`Text`], a [`List`] or a [`Map`] of those. Most take one word of 32 bits for each number that
/// they can hold, and a type is limited to 160.
pub use cinderkeep_derive::Networked;

//! Colours, and the players' palette.

use cinderkeep_engine::PlayerId;
use cinderkeep_engine::glam::{Vec3, Vec4};
use cinderkeep_sim::{PlayerSession, Team};

/// Red, green, blue and alpha, premultiplied: scaling a colour fades it, and one with no alpha adds
/// light. Paint and glow therefore share one batch.
pub type Colour = Vec4;

pub const WHITE: Colour = Colour::ONE;
pub const INK: Colour = rgb(0x0b0a10);
pub const FLAME: Colour = rgb(0xff8a2a);
pub const FLAME_CORE: Colour = rgb(0xffe9a8);

pub const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    Colour::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
}

/// `colour` as light that adds to what is behind it.
pub fn light(colour: Colour, strength: f32) -> Colour {
    (colour * strength).with_w(0.0)
}

/// `colour` under `light`, as opaque as before.
pub fn lit(colour: Colour, light: Vec3) -> Colour {
    colour * light.extend(1.0)
}

pub fn darkened(colour: Colour, brightness: f32) -> Colour {
    lit(colour, Vec3::splat(brightness))
}

pub fn to_bytes(colour: Colour) -> [u8; 4] {
    colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// The same on every client. Ids count up, so players who join together differ most.
pub fn of_player(player: PlayerId) -> Colour {
    const PALETTE: [u32; 16] = [
        0x3fa9ff, 0xff5a4f, 0x63d95b, 0xffcf3f, 0xc77dff, 0x35e0cf, 0xff8fc7, 0xff9636, //
        0xe6e9f2, 0x6f74ff, 0xc4f042, 0xe83fb0, 0xa5dcff, 0xc9925e, 0x21a578, 0x8f9bb0,
    ];
    rgb(PALETTE[player.0.wrapping_sub(1) as usize % PALETTE.len()])
}

pub const PLAYER_COLOURS: [Colour; PlayerSession::COLOURS as usize] = [
    rgb(0x56b4e9),
    rgb(0xe69f00),
    rgb(0x009e73),
    rgb(0xf0e442),
    rgb(0xcc79a7),
    rgb(0xd55e00),
    rgb(0x3f66d8),
    rgb(0xeeeeee),
];

pub fn of_team(team: Team) -> Colour {
    match team {
        Team::None => WHITE,
        Team::Red => rgb(0xff6a3a),
        Team::Blue => rgb(0x3fa9ff),
    }
}

pub fn of_session(session: &PlayerSession) -> Colour {
    match session.team {
        Team::None => PLAYER_COLOURS[usize::from(session.colour % PlayerSession::COLOURS)],
        team => of_team(team),
    }
}

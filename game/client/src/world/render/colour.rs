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

/// It stays as opaque as before.
pub fn darkened(colour: Colour, brightness: f32) -> Colour {
    colour * Vec3::splat(brightness).extend(1.0)
}

pub fn to_bytes(colour: Colour) -> [u8; 4] {
    colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// They differ in lightness as well as in hue, which keeps them apart for colour-blind players.
pub const PLAYER_COLOURS: [Colour; PlayerSession::COLOURS as usize] = [
    rgb(0x10b2ff),
    rgb(0xd83a14),
    rgb(0xf8ec10),
    rgb(0x18a088),
    rgb(0xff8c0c),
    rgb(0x9f40e5),
    rgb(0xffaebc),
    rgb(0xbcffff),
];

pub fn of_team(team: Team) -> Colour {
    match team {
        Team::None => WHITE,
        Team::Red => rgb(0xff4a36),
        Team::Blue => rgb(0x3fa9ff),
        Team::Green => rgb(0x48ffb4),
        Team::Gold => rgb(0xffc020),
    }
}

pub fn of_session(session: &PlayerSession) -> Colour {
    match session.team {
        Team::None => PLAYER_COLOURS[usize::from(session.colour % PlayerSession::COLOURS)],
        team => of_team(team),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::glam::Mat3;

    /// Each kind of colour vision as a matrix on linear RGB, by rows, after Machado, Oliveira and Fernandes (2009).
    const EYES: [(&str, [[f32; 3]; 3]); 4] = [
        ("full colour vision", [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
        ("protanopia", [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]]),
        ("deuteranopia", [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]]),
        ("tritanopia", [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]]),
    ];

    /// The colour as that eye sees it, in Oklab, where about 0.02 is the least visible difference.
    fn seen(colour: Colour, eye: [[f32; 3]; 3]) -> Vec3 {
        const CONES: [[f32; 3]; 3] =
            [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]];
        const LAB: [[f32; 3]; 3] =
            [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]];
        let matrix = |rows| Mat3::from_cols_array_2d(&rows).transpose();
        let linear = |it: f32| if it < 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
        let light = (matrix(eye) * colour.truncate().map(linear)).clamp(Vec3::ZERO, Vec3::ONE);
        matrix(LAB) * (matrix(CONES) * light).map(f32::cbrt)
    }

    fn assert_apart(colours: &[Colour], least: f32) {
        for (name, eye) in EYES {
            for (first, one) in colours.iter().enumerate() {
                for (second, other) in colours.iter().enumerate().skip(first + 1) {
                    let distance = seen(*one, eye).distance(seen(*other, eye));
                    assert!(distance >= least, "with {name}, {first} and {second} are {distance} apart");
                }
            }
        }
    }

    #[test]
    fn colour_blind_players_can_tell_every_two_players_apart() {
        assert_apart(&PLAYER_COLOURS, 0.1);
    }

    #[test]
    fn colour_blind_players_can_tell_the_teams_apart() {
        assert_apart(&[Team::Red, Team::Blue].map(of_team), 0.25);
        assert_apart(&Team::SIDES.map(of_team), 0.12);
    }

    #[test]
    #[should_panic(expected = "with deuteranopia")]
    fn the_simulated_eyes_confuse_a_red_with_a_green() {
        assert_apart(&[rgb(0xd05030), rgb(0x609020)], 0.05);
    }
}

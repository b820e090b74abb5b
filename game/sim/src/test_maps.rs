//! Writes the maps of unit and integration tests.

/// The half blocks and ramps, in the order of `TileShape::ALL`. Ramps that rise to the right are `/`, or `a` and then `A`,
/// or `e` with `E` below it. Those that fall are `\`, `B` and `b`, or `f` with `F` below it. `_` is a low step.
pub const SHAPES: &str = "_~][/\\79abcdefghABCDEFGH";
/// In a tile of 16 pixels: the bottom half, a 45° ramp, and the small and the large piece of a 2:1 ramp.
const OUTLINES: [&str; 4] =
    ["0,8 16,8 16,16 0,16", "0,16 16,0 16,16", "0,16 16,8 16,16", "0,8 16,0 16,16 0,16"];

/// The cell of a shape: its tile and its flips.
fn gid_of(symbol: char) -> Option<u32> {
    let index = SHAPES.chars().position(|it| it == symbol)? as u32;
    let (horizontal, vertical, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    let flips = (index & 1) * horizontal + (index >> 1 & 1) * vertical;
    Some(match index / 4 {
        0 => 2 + [0, vertical, diagonal, diagonal + horizontal][index as usize],
        1 => 3 + flips,
        group => 3 + group / 2 + group % 2 * diagonal + flips,
    })
}

/// A Tiled map whose cells are each `#` (solid), `u` (unhookable), `=` (platform), `^` (lava), one of [`SHAPES`] or empty. `spawns` are
/// the feet of new characters. With `is_walled` there are invisible walls around it.
pub fn tmx_of(
    size: [i32; 2],
    is_walled: bool,
    spawns: &[(f32, f32)],
    cell: impl Fn(i32, i32) -> char,
) -> String {
    let [width, height] = size;
    let extent = format!(r#"width="{width}" height="{height}""#);
    let layers =
        [("solid", '#'), ("platforms", '='), ("hazards", '^'), ("unhookable", 'u')].map(|(name, symbol)| {
            let gid = |found| gid_of(found).filter(|_| symbol == '#').unwrap_or(u32::from(found == symbol));
            let cells = (0..width * height).map(|at| gid(cell(at % width, at / width)).to_string());
            let cells = cells.collect::<Vec<_>>().join(",");
            format!(r#"<layer name="{name}" {extent}><data encoding="csv">{cells}</data></layer>"#)
        });
    let spawn = |(id, (x, y)): (u32, &(f32, f32))| {
        format!(r#"<object id="{id}" type="spawn" x="{}" y="{}"><point/></object>"#, x * 16.0, y * 16.0)
    };
    let (layers, spawns) = (layers.concat(), String::from_iter((1..).zip(spawns).map(spawn)));
    let tile = |(id, points)| {
        format!(
            r#"<tile id="{id}"><objectgroup><object><polygon points="{points}"/></object></objectgroup></tile>"#
        )
    };
    let tiles = String::from_iter((1..).zip(OUTLINES).map(tile));
    let edges = if is_walled { "solid" } else { "" };
    format!(
        r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
        <properties><property name="edges" value="{edges}"/></properties>
        <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="5" columns="5">{tiles}</tileset>
        {layers}<objectgroup>{spawns}</objectgroup></map>"#
    )
}

/// The cells of a picture whose last row is `bottom`, and whose first column is `left`.
pub fn drawn(rows: &[&str], left: i32, bottom: i32) -> impl Fn(i32, i32) -> char + use<> {
    let rows: Vec<Vec<char>> = rows.iter().rev().map(|row| row.chars().collect()).collect();
    move |x, y| *rows.get((bottom - y) as usize).and_then(|row| row.get((x - left) as usize)).unwrap_or(&' ')
}

/// Shapes, blocks and platforms at random, with a share `fill` of the cells in use. The top left corner is left open.
pub fn rubble(seed: u64, fill: f32) -> impl Fn(i32, i32) -> char {
    let symbols: Vec<_> = SHAPES.chars().chain("####==".chars()).collect();
    move |x, y| {
        let mut random = cinderkeep_engine::Random::new(seed).fork((y * 4096 + x) as u64);
        if (x > 3 || y > 3) && random.chance(fill) {
            symbols[random.below(symbols.len() as u32) as usize]
        } else {
            ' '
        }
    }
}

//! Writes the maps of unit and integration tests.

/// A Tiled map whose cells are each `#` (solid), `=` (platform), `^` (hazard) or empty. `spawns` are the feet
/// of new characters. With `is_walled` there are invisible walls around it.
pub fn tmx_of(
    size: [i32; 2],
    is_walled: bool,
    spawns: &[(f32, f32)],
    cell: impl Fn(i32, i32) -> char,
) -> String {
    let [width, height] = size;
    let extent = format!(r#"width="{width}" height="{height}""#);
    let layers = [("solid", '#'), ("platforms", '='), ("hazards", '^')].map(|(name, symbol)| {
        let cells =
            (0..width * height).map(|at| if cell(at % width, at / width) == symbol { "1" } else { "0" });
        let cells = cells.collect::<Vec<_>>().join(",");
        format!(r#"<layer name="{name}" {extent}><data encoding="csv">{cells}</data></layer>"#)
    });
    let spawn = |(id, (x, y)): (u32, &(f32, f32))| {
        format!(r#"<object id="{id}" type="spawn" x="{}" y="{}"><point/></object>"#, x * 16.0, y * 16.0)
    };
    let (layers, spawns) = (layers.concat(), String::from_iter((1..).zip(spawns).map(spawn)));
    let edges = if is_walled { "solid" } else { "" };
    format!(
        r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
        <properties><property name="edges" value="{edges}"/></properties>
        <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
        {layers}<objectgroup>{spawns}</objectgroup></map>"#
    )
}

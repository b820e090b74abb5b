//! Maps that no program has built in.

use cinderkeep_engine::Random;

/// A walled room of 20 × 8 tiles, with 54 solid ones and two spawns, as TMX.
pub const YARD: &str = include_str!("../maps/yard.tmx");

/// The yard with a cellar of noise under its floor, which takes about 20 kB to send.
pub fn bulky_map(seed: u64) -> String {
    const SIDE: usize = 350;
    let mut random = Random::new(seed);
    let (head, rest) = YARD.split_once("csv\">\n").expect("the yard has a layer");
    let (rows, tail) = rest.split_once("</data>").expect("the layer ends");
    let mut rows = rows.lines().map(|row| row.split_terminator(',').collect::<Vec<_>>());
    let mut cells = Vec::new();
    for _ in 0..SIDE {
        let mut row = rows.next().unwrap_or_default();
        row.resize_with(SIDE, || if random.bits().is_multiple_of(2) { "0" } else { "1" });
        cells.extend(row);
    }
    let head = head.replace(r#"width="20" height="8""#, &format!(r#"width="{SIDE}" height="{SIDE}""#));
    format!("{head}csv\">\n{}\n</data>{tail}", cells.join(","))
}

//! The warnings for sealed spawn points and for what cannot be reached.

use crate::helpers::*;
use crate::test_maps::{drawn, tmx_of};
use cinderkeep_sim::Map;

/// The warnings for a room of 60 × 40 tiles with `rows` on its floor from x = 20, and `objects`: a class and its feet.
fn warnings(rows: &[&str], objects: &[(&str, f32, f32)]) -> Vec<String> {
    let object = |(class, x, y): &(&str, f32, f32)| {
        let name = if *class == "flag" { "red" } else { "health" };
        format!(r#"<object type="{class}" name="{name}" x="{}" y="{}"/>"#, x * 16.0, y * 16.0)
    };
    let objects = String::from_iter(objects.iter().map(object)) + "</objectgroup></map>";
    let text = edit(&tmx_of([60, 40], true, &[], drawn(rows, 20, 39)), "</objectgroup></map>", &objects);
    MapFolder::new().open(text).warnings().to_vec()
}

const OUTSIDE: (&str, f32, f32) = ("spawn", 5.5, 40.0);

#[test]
fn a_spawn_point_in_a_sealed_box_is_named_even_if_it_is_the_only_one() {
    let (inside, sealed) = (("spawn", 22.5, 40.0), "the spawn near tile (22, 39) is sealed off");
    for rows in [
        &["#####", "#   #", "#   #"][..],
        &["_____", "]   [", "]   ["],
        &[r"  /\", r" /97\", r"/9  7\", "#    #"],
    ] {
        for objects in [&[inside][..], &[inside, OUTSIDE], &[OUTSIDE, inside, inside]] {
            let found = warnings(rows, objects);
            assert!(matches!(&found[..], [it] if it.starts_with(sealed)), "{rows:?}: {found:?}");
        }
    }
    assert_eq!(warnings(&["## ##", "#   #", "#   #"], &[inside, OUTSIDE]), [""; 0]);
}

#[test]
fn pickups_and_flags_that_are_walled_in_or_too_high_are_named_in_one_line_a_class() {
    let tower = |height: usize| vec!["###"; height];
    assert_eq!(warnings(&tower(6), &[OUTSIDE, ("pickup", 21.5, 34.0)]), [""; 0]);
    assert_eq!(warnings(&tower(10), &[OUTSIDE, ("pickup", 21.5, 30.0), ("jump_pad", 18.5, 40.0)]), [""; 0]);
    let found = warnings(
        &tower(10),
        &[OUTSIDE, ("pickup", 21.5, 30.0), ("pickup", 40.5, 40.0), ("flag", 50.5, 40.0)],
    );
    let [pickups, flag] = &found[..] else { panic!("{found:?}") };
    assert!(
        pickups.starts_with("the pickup near tile (21, 29) cannot be reached")
            && pickups.ends_with("1 more, at (40, 39)")
    );
    assert!(flag.starts_with("the flag near tile (50, 39) cannot be reached"));
    assert_eq!(warnings(&["###", "# #"], &[OUTSIDE, ("pickup", 21.5, 40.0)]).len(), 1);
}

#[test]
fn a_gap_is_crossed_if_two_jumps_could_do_it() {
    for (gap, count) in [(14, 0), (30, 1)] {
        let text = tmx_of([60, 10], false, &[(2.5, 9.0)], |x, y| {
            if y == 9 && !(5..5 + gap).contains(&x) { '#' } else { ' ' }
        });
        let pickup = r#"<object type="pickup" name="lance" x="900" y="144"/></objectgroup></map>"#;
        assert_eq!(
            MapFolder::new().open(edit(&text, "</objectgroup></map>", pickup)).warnings().len(),
            count
        );
    }
}

#[test]
fn everything_on_the_built_in_maps_can_be_reached() {
    for map in cinderkeep_assets::MAPS {
        let folder = MapFolder::new();
        assert_eq!(Map::open(folder.save("copy.tmx", map.tmx)).unwrap().warnings(), [""; 0], "{}", map.name);
    }
}

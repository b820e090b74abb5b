//! Maps at the limits, and past them.

use crate::helpers::*;
use cinderkeep_engine::Random;
use cinderkeep_sim::Map;

fn sized(text: &str, width: u64, height: u64) -> String {
    edit(text, r#"width="8" height="6""#, &format!(r#"width="{width}" height="{height}""#))
}

#[test]
fn the_largest_map_is_played() {
    let cells: Vec<u32> = (0..2048 * 2048).map(|at| u32::from(at / 2048 % 8 == 5)).collect();
    let text = map_of(&(layer("solid", &packed_data(&cells, "zstd")) + &objects(SPAWN)));
    let report = MapFolder::new().report(&sized(&text, 2048, 2048));
    assert_eq!(report.solid_tiles, 2048 * 256);
    assert!(report.map.unwrap().package().len() < 10_000);
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let folder = MapFolder::new();
    let infinite = |layers: &str| edit(&room_with(layers), r#"infinite="0""#, r#"infinite="1""#);
    let chunk = |at: i32| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let chunks = |places: &[i32]| {
        layer(
            "far",
            &format!(
                "<data encoding=\"csv\">{}</data>",
                String::from_iter(places.iter().map(|it| chunk(*it)))
            ),
        )
    };
    for (text, words) in [
        (sized(&room(), 2049, 6), "the limit is from 1 to 2048"),
        (sized(&room(), 4_000_000_000, 4_000_000_000), "the limit is from 1 to 2048"),
        (room_with(&sized(&layer("wide", "<data/>"), 99_999, 99_999)), "from 1 to 2048"),
        (infinite(&chunks(&[-16_000_000, 16_000_000])), "the limit is 2048×2048"),
        (infinite(&chunks(&[16_000_000])), "the limit is 2048×2048"),
        (infinite(&chunks(&[0, 2047]).repeat(9)), "cells in all"),
        (room_with(&"<group/>".repeat(300)), "more than 256 layers"),
        (room_with(&objects(&"<object/>".repeat(70_000))), "more than 65536 objects"),
        (room_with(&objects(&SPAWN.repeat(1024))), "more than 1024 objects of class"),
        (room_with(&TILESET.replace("source", "name").repeat(1024)), "more than 1024 tilesets"),
        (room_with(&"<a/>".repeat(2_000_000)), "elements and attributes"),
        (room_with(&"<group>".repeat(100_000)), "nested too deeply"),
        ("{\"layers\":[".repeat(100_000), "recursion limit"),
        (
            format!("<!DOCTYPE map [<!ENTITY a \"b\">]>{}", edit(&room(), "things", "&a;")),
            "the XML is broken",
        ),
    ] {
        folder.assert_refuses(&text, words);
    }
}

#[test]
fn compressed_data_expands_no_further_than_its_layer() {
    let (folder, cells) = (MapFolder::new(), vec![0; 1 << 20]);
    for compression in ["zlib", "gzip", "zstd"] {
        folder.assert_refuses(
            &room_with(&layer("bomb", &packed_data(&cells, compression))),
            "more than its 48 cells",
        );
    }
}

#[test]
fn a_template_that_names_itself_is_read_once() {
    let folder = MapFolder::new();
    folder.save("loop.tx", r#"<template><object template="loop.tx" type="spawn"/></template>"#);
    assert_eq!(folder.open(edit(&room(), r#"type="spawn""#, r#"template="loop.tx""#)), folder.open(room()));
}

#[test]
fn a_huge_file_a_folder_and_a_socket_are_not_read() {
    let folder = MapFolder::new();
    std::fs::File::create(folder.path("huge.tsx")).unwrap().set_len(129 << 20).unwrap();
    folder.assert_refuses(&edit(&room(), "stones.tsx", "huge.tsx"), "may take 128 MiB");
    folder.assert_refuses(&edit(&room(), "stones.tsx", "."), "a folder, a pipe or a device");
    #[cfg(unix)]
    {
        let _socket = std::os::unix::net::UnixListener::bind(folder.path("socket")).unwrap();
        folder.assert_refuses(&edit(&room(), "stones.tsx", "socket"), "a folder, a pipe or a device");
    }
}

/// A BMP file of 24 bits a pixel, but for its pixels.
fn bitmap_header(width: u32, height: u32) -> Vec<u8> {
    let words = [0, 0, 54, 40, width, height, 1 | (24 << 16), 0, 0, 0, 0, 0, 0];
    b"BM".iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
}

#[test]
fn images_are_limited_in_size_and_the_package_in_bytes() {
    let (folder, text) =
        (MapFolder::new(), room_with(r#"<imagelayer><image source="it.bmp"/></imagelayer>"#));
    folder.save("it.bmp", bitmap_header(8193, 1));
    folder.assert_refuses(&text, "at most 8192 each way");
    folder.save("it.bmp", bitmap_header(8192, 8192));
    folder.assert_refuses(&text, "pixels in all");
    let (mut noise, mut random) = (bitmap_header(2400, 2400), Random::new(1));
    noise.extend((0..2400 * 2400 * 3).map(|_| random.below(256) as u8));
    assert!(noise.len() > Map::MAX_PACKAGE_BYTES);
    folder.save("it.bmp", noise);
    folder.assert_refuses(&text, "MiB to send, and the limit is 16");
}

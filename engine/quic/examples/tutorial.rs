//! Holds the tutorial to the starter, so that compiling and testing one does so for the other.
#![cfg(test)]

use std::{fs, path::Path};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const WORKSPACE: &str = include_str!("../../../Cargo.toml");

/// Each code block's label, such as `rust src/main.rs`, and its text.
fn blocks() -> impl Iterator<Item = (&'static str, &'static str)> {
    let fenced = TUTORIAL.split("```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap()).map(|(label, text)| (label.trim(), text))
}

#[test]
fn the_rust_blocks_put_together_are_the_starter() {
    let starter = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/starter");
    let mut unused: Vec<_> = blocks().filter(|(label, _)| !["sh", "toml"].contains(label)).collect();
    for file in fs::read_dir(starter).unwrap().map(Result::unwrap) {
        let wanted = format!("rust src/{}", file.file_name().display());
        let parts: Vec<_> = unused.extract_if(.., |(label, _)| *label == wanted).map(|it| it.1).collect();
        let (taught, source) = (parts.join("\n"), fs::read_to_string(file.path()).unwrap());
        for (number, (taught, source)) in (1..).zip(taught.lines().zip(source.lines())) {
            assert_eq!(
                taught, source,
                "the blocks labelled `{wanted}` differ from the file at line {number}"
            );
        }
        assert_eq!(taught.lines().count(), source.lines().count(), "lines labelled `{wanted}`");
    }
    assert_eq!(unused, [], "these blocks belong to no file of the starter, so nothing compiles them");
}

#[test]
fn the_dependency_lines_are_the_workspaces() {
    let (_, manifest) = blocks().find(|(label, _)| *label == "toml").unwrap();
    let [manifest, workspace] = [manifest, WORKSPACE].map(|text| text.parse::<toml::Table>().unwrap());
    let (taught, ours) = (&manifest["dependencies"], &workspace["workspace"]["dependencies"]);
    assert_eq!(taught["macroquad"], ours["macroquad"]);
    for name in ["cinderkeep-engine", "cinderkeep-quic", "cinderkeep-web"] {
        let path = format!("../cinderkeep/{}", ours[name]["path"].as_str().unwrap());
        assert_eq!(taught[name]["path"].as_str(), Some(path.as_str()));
    }
}

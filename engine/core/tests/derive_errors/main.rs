//! A mistake in a networked type is reported where it was made, and says what to do.
//!
//! The compiler runs on each case against the engine that this test was built beside. trybuild
//! would build the engine and its dependencies a second time.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

const VALID_FIELDS: &str = "#[net(precision = 0.5)] speed: f32, #[net(owner)] owner: PlayerId";

fn build_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// The newest build of the engine that the compiler accepts. Older ones linger beside it.
static ENGINE: LazyLock<PathBuf> = LazyLock::new(|| {
    let is_engine = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libcinderkeep_engine-") && name.ends_with(".rlib")
    };
    let files = fs::read_dir(build_folder()).unwrap().map(|entry| entry.unwrap().path());
    let mut builds: Vec<_> = files.filter(is_engine).collect();
    builds.sort_by_cached_key(|path| fs::metadata(path).and_then(|it| it.modified()).ok());
    let valid = source(&format!("struct Thing {{ {VALID_FIELDS} }}"));
    builds
        .into_iter()
        .rfind(|engine| errors(engine, &valid).is_empty())
        .expect("no usable build of the engine")
});

fn source(item: &str) -> String {
    format!("use cinderkeep_engine::*;\n#[derive(Networked)]\n{item}\n")
}

/// Each error as `<anon>:LINE:COLUMN: error: MESSAGE`.
fn errors(engine: &Path, source: &str) -> Vec<String> {
    let mut compiler = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["-", "--edition=2024", "--crate-type=lib", "--error-format=short", "--cap-lints=allow"])
        .args(["--emit=metadata", "--out-dir", env!("CARGO_TARGET_TMPDIR"), "--crate-name"])
        .arg(std::thread::current().name().unwrap_or("case"))
        .arg(format!("--extern=cinderkeep_engine={}", engine.display()))
        .arg(format!("-Ldependency={}", build_folder().display()))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    let errors = report.lines().filter(|line| line.contains("error") && !line.contains("aborting due to"));
    let errors: Vec<_> = errors.filter(|line| !line.contains("--explain")).map(str::to_owned).collect();
    assert_eq!(output.status.success(), errors.is_empty(), "{report}");
    errors
}

/// The only error must start at the last `culprit` in `item`, and hold `message`.
#[track_caller]
fn assert_refused(item: &str, culprit: &str, message: &str) {
    let source = source(item);
    let before = &source[..source.rfind(culprit).unwrap()];
    let (line, column) = (before.split('\n').count(), before.len() - before.rfind('\n').unwrap());
    let (place, errors) = (format!("<anon>:{line}:{column}:"), errors(&ENGINE, &source));
    let first = errors.first().expect("it compiled");
    assert!(first.starts_with(&place) && first.contains(message), "expected at {place} {errors:#?}");
    assert_eq!(errors.len(), 1, "{errors:#?}");
}

#[track_caller]
fn assert_field_refused(field: &str, culprit: &str, message: &str) {
    assert_refused(&format!("struct Thing {{\nbefore: u8,\n{field},\nafter: u8,\n}}"), culprit, message);
}

#[test]
fn floats_need_a_precision() {
    assert_field_refused("speed: f32", "f32", "`speed` holds floats: add `#[net(precision");
    assert_field_refused("path: List<Vec2, 4>", "List", "`path` holds floats");
    assert_field_refused("pair: (u8, f32, Angle)", "(u8", "`pair` holds floats");
    assert_refused("enum Order {\nStop,\nGo { speed: f64 },\n}", "f64", "`speed` holds floats");
}

#[test]
fn a_needless_precision_is_refused() {
    assert_field_refused("#[net(precision = 0.5)] health: u8", "0.5", "drop `precision`");
}

#[test]
fn a_precision_must_be_above_zero() {
    assert_field_refused("#[net(precision = 0.0)] speed: f32", "0.0", "must be above zero");
}

#[test]
fn unbounded_types_are_refused() {
    assert_field_refused("name: String", "String", "`String` cannot be a networked field");
    assert_field_refused("count: Option<usize>", "Option", "cannot be a networked field");
    assert_field_refused("#[net(precision = 0.5)] path: Vec<f32>", "Vec", "cannot be a networked field");
    assert_refused("enum Order {\nStop,\nSay(String),\n}", "String", "cannot be a networked field");
}

#[test]
fn a_type_that_is_too_large_is_refused_before_any_code_is_generated() {
    assert_eq!(errors(&ENGINE, &source("struct Thing { tiles: [u8; 160] }")), [""; 0]);
    assert_refused("struct Thing { tiles: [u8; 161] }", "Thing", "over the limit of 160 words");
    assert_refused("enum Thing { Tiles([u8; 160]) }", "Thing", "over the limit of 160 words");
}

#[test]
fn an_unknown_option_is_refused_with_the_known_ones() {
    assert_field_refused("#[net(smoth)] health: u8", "smoth", "unknown option: expected `precision");
}

#[test]
fn each_role_needs_its_type() {
    assert_field_refused("#[net(owner)] who: u32", "owner", "an `owner` field is a `PlayerId`");
    assert_field_refused("#[net(requires)] parent: NetId", "requires", "a `requires` field is a `Ref<T>`");
    assert_field_refused("#[net(teleport)] jumped: bool", "teleport", "a `teleport` field is a counter");
}

#[test]
fn a_second_owner_is_refused() {
    let fields = "#[net(owner)] first: PlayerId,\n#[net(owner)] second: PlayerId";
    assert_field_refused(fields, "owner", "only one field can be `owner`");
}

#[test]
fn several_fields_may_decay() {
    let input = source("struct Input { #[net(decays)] right: Axis, #[net(decays)] down: Axis }");
    assert_eq!(errors(&ENGINE, &input), [""; 0]);
}

#[test]
fn the_owner_field_cannot_be_owner_only() {
    assert_field_refused("#[net(owner, owner_only)] who: PlayerId", "owner_only", "drop `owner_only`");
}

#[test]
fn generics_are_refused() {
    assert_refused("struct Thing<T> {\nvalue: T,\n}", "<T>", "it cannot be generic");
}

use super::*;

fn file_with(contents: impl AsRef<[u8]>) -> (tempfile::TempDir, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("stored.toml");
    fs::write(&path, contents).unwrap();
    (dir, path)
}

fn utf_16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// The file `old` after the values of `new` have been written to it.
#[track_caller]
fn rewritten(old: &str, new: &str) -> String {
    let ((_dir, path), new) = (file_with(old), new.parse::<toml::Table>().unwrap());
    Writer::lock(&path).unwrap().write("Only for a new file.", &new).unwrap();
    let text = fs::read_to_string(path).unwrap();
    assert_eq!(text.parse::<toml::Table>(), Ok(new), "{text}");
    text
}

#[test]
fn utf_8_and_whatever_has_a_byte_order_mark_read_the_same() {
    let text = "name = \"Café €\u{fffd}\"\r\n";
    let marked = format!("\u{feff}{text}");
    let (little, big) = (utf_16(&marked, u16::to_le_bytes), utf_16(&marked, u16::to_be_bytes));
    for bytes in [text.into(), marked.into_bytes(), little, big] {
        assert_eq!(read_text(&file_with(&bytes).1).unwrap().unwrap(), text.replace('\r', ""), "{bytes:?}");
    }
}

#[test]
fn other_encodings_are_refused_with_the_line_and_the_cure_and_never_overwritten() {
    let text = "version = 1\r\n\r\nname = 'Крепость'\r\n";
    for (bytes, line) in [
        (encoding_rs::WINDOWS_1251.encode(text).0.into_owned(), 3),
        (b"version = 1\n# Caf\xe9\n".to_vec(), 2),
        (b"\xef\xbb\xbf\n\xff".to_vec(), 2),
        (b"\xff\xfe\n\0\0\xd8".to_vec(), 2),
        (utf_16("version = 1\n", u16::to_le_bytes), 1),
        (utf_16("version = 1\n", u16::to_be_bytes), 1),
    ] {
        let (_dir, path) = file_with(&bytes);
        let error = read::<toml::Table>(&path, 1).unwrap_err().to_string();
        let expected = format!("line {line}: this is not UTF-8 text: save the file as UTF-8");
        assert_eq!(error, format!("{}, {expected}", path.display()));
        assert!(Writer::lock(&path).unwrap().write("", &toml::Table::new()).is_err());
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn a_later_release_reads_every_version_up_to_its_own() {
    let opens = ["", "version = 0", "version = 1", "version = 2", "version = 3"]
        .map(|text| read::<toml::Table>(&file_with(text).1, 2).is_ok());
    assert_eq!(opens, [true, false, true, true, false]);
}

#[test]
fn nothing_is_written_that_could_not_be_read_back() {
    let (_dir, path) = file_with("");
    let (writer, most) = (Writer::lock(&path).unwrap(), "a".repeat(MAX_BYTES));
    writer.write_text(&most).unwrap();
    assert!(writer.write_text(&format!("{most}a")).unwrap_err().to_string().contains("8 MiB"));
    assert_eq!(read_text(&path).unwrap(), Some(most));
}

#[test]
fn a_write_changes_only_the_values_that_differ() {
    let old =
        "# Mine.\nb   = 0x10 # hex\n\n# Above.\na = 'old' # beside\n[t] # header\nx = [ 1,2 ]\n# End.\n";
    assert_eq!(rewritten(old, "a = 'new'\nb = 16\nt.x = [1, 2]"), old.replace("'old'", "\"new\""));
    assert_eq!(rewritten("# Only this", "a = 1"), "# Only this\na = 1\n");
}

#[test]
fn a_removed_keys_comments_stay_apart_from_the_next_keys() {
    let old =
        "a = 1\n# Above b.\nb = 2 # beside b\n# Above c.\nc = 3\nd = 4 # beside d\n[t]\ne = 5 # beside e\n";
    assert_eq!(
        rewritten(old, "a = 1\nc = 3\n[t]"),
        "a = 1\n\n# Above b.\n# beside b\n\n# Above c.\nc = 3\n\n# beside d\n\n[t]\n\n# beside e\n"
    );
}

#[test]
fn an_arrays_elements_take_their_comments_along() {
    let old = "x = [ # open\n  # Above a.\n  'a', # beside a\n  'b', # beside b\n  'c' # beside c\n  # Last.\n] # shut\n";
    assert_eq!(
        rewritten(old, "x = ['new', 'c', 'a']"),
        "x = [ # open\n    \"new\",\n    # beside b\n\n    \"c\", # beside c\n    # Above a.\n    \"a\", # beside a\n    \
        # Last.\n] # shut\n"
    );
    assert_eq!(rewritten("x = ['a'] # one\n", "x = ['b', 'a']"), "x = [\"b\", \"a\"] # one\n");
}

#[test]
fn no_comment_is_lost_or_repeated_whatever_the_layout_and_the_change() {
    let layouts = [
        "#1\na = 1 #2\n#3\n[t] #4\n#5\nx = [ #6\n1 #7\n, #8\n2, #9\n] #10\ny = '#' #11\n#12",
        "#1\nt = { #2\n#3\nx = [1, #4\n2], #5\ny = '#' #6\n} #7\n#8\na = 1 #9\n",
        "#1\nt.x = [1, 2] #2\n#3\na = 1 #4\n#5\nt.y = '#' #6\n",
        "#1\n[t.x] #2\nz = 1 #3\n#4\n[[a]] #5\nz = 1 #6\n",
    ];
    let tables = ["", "t = 1", "[t]", "t.x = []", "t.x = [2, 3]\nt.w = 1", "t.y = 'z'\nt.x = 0\nu.v = 1"];
    for old in layouts {
        for new in ["", "a = 1\n", "a = [2]\nb = 3\n"].iter().flat_map(|a| tables.map(|t| format!("{a}{t}")))
        {
            let text = rewritten(old, &new);
            let numbers = |text: &str| {
                let comments = text.lines().filter_map(|line| line.rsplit_once('#')?.1.parse().ok());
                let mut numbers: Vec<u32> = comments.collect();
                numbers.sort_unstable();
                numbers
            };
            assert_eq!(numbers(&text), numbers(old), "{old}\nto {new}\ngave {text}");
        }
    }
}

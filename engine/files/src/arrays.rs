//! Rewrites a TOML array so that each element keeps the comments above and beside it.
//!
//! `toml_edit` files a comment that follows a comma under the next element, so it cannot do this alone.

use super::comments::{Comments, text};
use toml_edit::{Array, Value};

const NEW_LINE: &str = "\n    ";

/// One of the array's new elements.
pub(super) struct NewElement {
    /// The old element whose comments it takes.
    pub old_index: Option<usize>,
    pub value: Value,
}

/// The comments round an element.
#[derive(Default)]
struct ElementComments {
    above: Vec<String>,
    beside: String,
}

/// An array that took several lines gets one for each element.
pub(super) fn rewrite(array: &mut Array, elements: Vec<NewElement>) {
    let gaps = gaps(array);
    let is_multiline = gaps.iter().any(|gap| gap.contains('\n'));
    let (rests, lines): (Vec<_>, Vec<_>) = gaps.iter().map(|gap| split(gap)).unzip();
    let mut is_kept = vec![false; array.len()];
    elements.iter().filter_map(|element| element.old_index).for_each(|index| is_kept[index] = true);

    let (mut notes, mut orphans) = (Vec::new(), Vec::new());
    for (index, old) in array.iter().enumerate() {
        if is_kept[index] {
            let mut above = std::mem::take(&mut orphans);
            above.extend((!above.is_empty()).then(String::new));
            above.extend_from_slice(&lines[index]);
            above.dedup_by(|one, other| one.is_empty() && other.is_empty());
            notes.push(ElementComments { above, beside: rests[index + 1].into() });
        } else {
            let mut own = Comments::default();
            own.collect_inside(old);
            own.collect(rests[index + 1]);
            orphans.extend(lines[index].iter().chain(own.lines()).cloned());
            notes.push(ElementComments::default());
        }
    }
    orphans.extend_from_slice(&lines[array.len()]);

    array.clear();
    let mut line_end = rests[0].to_owned();
    for NewElement { old_index, value } in elements {
        let ElementComments { above, beside } =
            old_index.map(|index| std::mem::take(&mut notes[index])).unwrap_or_default();
        let prefix = std::mem::replace(&mut line_end, beside) + &indented(&above) + NEW_LINE;
        array.push_formatted(value.decorated(prefix, ""));
    }
    array.set_trailing_comma(true);
    array.set_trailing(line_end + &indented(&orphans) + "\n");
    if !is_multiline && orphans.is_empty() {
        array.fmt();
    }
}

/// The white space and comments before each element, and before the closing bracket.
fn gaps(array: &Array) -> Vec<String> {
    let ends = [""].into_iter().chain(array.iter().map(|value| text(value.decor().suffix())));
    let starts = array.iter().map(|value| text(value.decor().prefix())).chain([text(Some(array.trailing()))]);
    ends.zip(starts).map(|(end, start)| format!("{end}{start}")).collect()
}

/// The rest of the line on which the gap begins, and the whole lines after it: comments, or blank.
fn split(gap: &str) -> (&str, Vec<String>) {
    let Some((whole_lines, _indent)) = gap.rsplit_once('\n') else { return Default::default() };
    let mut lines = whole_lines.split('\n').map(str::trim_end);
    (lines.next().unwrap_or_default(), lines.map(|line| line.trim_start().into()).collect())
}

fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("{NEW_LINE}{line}") }).collect()
}

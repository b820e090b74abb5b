//! A report as a table for people. It is made from the JSON, so the two cannot differ.

use cinderkeep_engine::diagnostics::printable;
use serde_json::{Map, Value};
use std::fmt::Write;

pub fn render(report: &Value) -> String {
    let (mut lines, mut tables) = (String::new(), String::new());
    for (name, value) in report.as_object().into_iter().flatten() {
        match value.as_array().and_then(|rows| rows.iter().map(Value::as_object).collect::<Option<Vec<_>>>())
        {
            Some(rows) if !rows.is_empty() => tables += &columns(name, &rows),
            _ if let Value::Object(entries) = value => {
                _ = writeln!(tables, "\n{}", label(name));
                entries
                    .iter()
                    .for_each(|(key, it)| _ = writeln!(tables, "{:>10}  {}", cell(it), printable(key)));
            }
            _ => _ = writeln!(lines, "{:24}{}", label(name), cell(value)),
        }
    }
    lines + &tables
}

/// One column for each of `rows`, eight to a block, since there are more fields than fit a line.
fn columns(name: &str, rows: &[&Map<String, Value>]) -> String {
    const PER_BLOCK: usize = 8;
    let mut text = String::new();
    for (block, rows) in rows.chunks(PER_BLOCK).enumerate() {
        let line = |title: &str, cells: Vec<String>| {
            cells.iter().fold(format!("{:24}", label(title)), |line, cell| format!("{line}{cell:>10}")) + "\n"
        };
        text += "\n";
        // Rows that begin with a name need no numbers.
        if !rows[0].values().next().is_some_and(Value::is_string) {
            let numbers = (1..=rows.len()).map(|number| (block * PER_BLOCK + number).to_string());
            text += &line(name, numbers.collect());
        }
        for field in rows[0].keys() {
            text += &line(field, rows.iter().map(|row| cell(&row[field])).collect());
        }
    }
    text
}

fn label(field: &str) -> String {
    field.replace('_', " ")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            let number = number.as_f64().unwrap_or_default();
            format!("{number:.*}", if number < 1.0 { 4 } else { 1 })
        }
        Value::String(text) => printable(text),
        Value::Null => "-".to_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

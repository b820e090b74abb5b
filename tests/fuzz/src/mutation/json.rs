//! Changes to a JSON document by its structure. Choosing by position in the text would rarely reach the few
//! values near the root.

use super::{WORDS, pick, place};
use cinderkeep_engine::Random;
use serde_json::{Value, json};

/// False, with `text` as it was, if that is no JSON.
pub(super) fn change(text: &mut Vec<u8>, random: &mut Random) -> bool {
    let Ok(mut document) = serde_json::from_slice::<Value>(text) else { return false };
    change_within(&mut document, random);
    *text = document.to_string().into_bytes();
    true
}

/// Each child is as likely as its siblings, whatever its size.
fn change_within(value: &mut Value, random: &mut Random) {
    let child = match value {
        // A name and its shape. With either gone, little would get past the parser.
        Value::Array(items) if matches!(items[..], [Value::String(_), _]) => {
            items.get_mut(usize::from(random.chance(0.9)))
        }
        Value::Array(items) if random.chance(0.75) => {
            let at = place(random, items.len());
            items.get_mut(at)
        }
        Value::Object(fields) if random.chance(0.9) => {
            let at = place(random, fields.len());
            fields.values_mut().nth(at)
        }
        _ => None,
    };
    match child {
        Some(child) => change_within(child, random),
        None => replace(value, random),
    }
}

fn replace(value: &mut Value, random: &mut Random) {
    let word = pick(random, &WORDS);
    let size = pick(random, &[0, 1 << 10, 1 << 20, 1 << 31, u64::MAX]);
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = place(random, items.len());
            if random.chance(0.5) { items.push(items[at].clone()) } else { drop(items.remove(at)) }
        }
        // The shapes of a replay's types that have a size.
        Value::String(_) | Value::Object(_) if random.chance(0.7) => {
            *value = match random.below(3) {
                0 => json!({ "array": { "length": size, "item": value.take() } }),
                1 => json!({ "list": { "capacity": size, "item": value.take() } }),
                _ => json!({ "text": { "capacity": size } }),
            }
        }
        Value::Number(_) => *value = word.parse().unwrap_or(size.into()),
        _ => *value = word.into(),
    }
}

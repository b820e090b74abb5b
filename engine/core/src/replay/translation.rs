//! Converts a replay's types to this build's, matching by name. What has no counterpart is left at zero.

use super::header::Types;
use super::models::wrap;
use crate::networked::shape::Shape;
use crate::state::schema::{TypeIndex, TypeInfo};
use crate::state::state_list::StateList;

/// How an option, array or list lays out its items.
#[derive(Clone, Copy)]
struct ItemLayout {
    /// The words before the first: 1 if there is a length.
    start: usize,
    capacity: usize,
    stride: usize,
}

impl ItemLayout {
    /// Any other value counts as an array of one, so that a field may become optional.
    fn of(shape: &Shape) -> (Self, &Shape) {
        let (start, capacity, item) = match shape {
            Shape::Option(item) => (1, 1, &**item),
            Shape::Array { length, item } => (0, *length, &**item),
            Shape::List { capacity, item } => (1, *capacity, &**item),
            single => (0, 1, single),
        };
        (Self { start, capacity, stride: item.words() }, item)
    }
}

/// A field or variant that both sides have, and where its words begin in each.
struct MatchedPart {
    from: usize,
    to: usize,
    converter: ValueConverter,
}

/// Rewrites the words of a value from its recorded shape to its present one.
enum ValueConverter {
    Nothing,
    Copy(usize),
    Scale {
        factor: f64,
        width: u8,
    },
    Items {
        from: ItemLayout,
        to: ItemLayout,
        item: Box<ValueConverter>,
    },
    Fields(Vec<MatchedPart>),
    /// Each with its recorded index and its present one.
    Variants(Vec<(usize, usize, MatchedPart)>),
}

impl ValueConverter {
    fn new(from: &Shape, to: &Shape) -> Self {
        use Shape::*;
        let step = |shape: &Shape| if let Real { step } = shape { *step } else { 1.0 };
        match (from, to) {
            // This also skips an empty array, whose item a hostile file may declare at any size.
            _ if from.words() == 0 => Self::Nothing,
            _ if from == to => Self::Copy(to.words()),
            (Whole | Real { .. }, Whole | Real { .. }) => {
                Self::Scale { factor: step(from) / step(to), width: 32 }
            }
            (Angle { bits: from }, Angle { bits: to }) => {
                Self::Scale { factor: f64::from(1 << to) / f64::from(1 << (*from).clamp(1, 16)), width: *to }
            }
            (Text { .. }, Text { .. }) => Self::Copy(from.words().min(to.words())),
            (Struct(from), Struct(to)) => Self::Fields(pair(from, to, 0).map(|it| it.2).collect()),
            (Enum(from), Enum(to)) => Self::Variants(pair(from, to, 1).collect()),
            (List { capacity: 0, .. }, _) => Self::Nothing,
            (Option(_) | Array { .. } | List { .. }, _) | (_, Option(_) | Array { .. } | List { .. }) => {
                let ((from, from_item), (to, to_item)) = (ItemLayout::of(from), ItemLayout::of(to));
                Self::Items { from, to, item: Box::new(Self::new(from_item, to_item)) }
            }
            _ => Self::Nothing,
        }
    }

    /// Each slice begins with the value, and `to` is zeros there.
    fn apply(&self, from: &[i32], to: &mut [i32]) {
        let apply_part =
            |it: &MatchedPart, to: &mut [i32]| it.converter.apply(&from[it.from..], &mut to[it.to..]);
        match self {
            Self::Nothing => {}
            Self::Copy(words) => to[..*words].copy_from_slice(&from[..*words]),
            Self::Scale { factor, width } => {
                to[0] = wrap((f64::from(from[0]) * factor).round() as i32, *width)
            }
            Self::Items { from: old, to: new, item } => {
                let stated = if old.start == 1 { from[0].max(0) as usize } else { usize::MAX };
                let length = stated.min(old.capacity).min(new.capacity);
                to[..new.start].fill(length as i32);
                for at in 0..length {
                    item.apply(&from[old.start + at * old.stride..], &mut to[new.start + at * new.stride..]);
                }
            }
            Self::Fields(fields) => fields.iter().for_each(|field| apply_part(field, to)),
            Self::Variants(variants) => {
                if let Some((_, index, fields)) = variants.iter().find(|it| it.0 == from[0] as usize) {
                    to[0] = *index as i32;
                    apply_part(fields, to);
                }
            }
        }
    }
}

/// The parts that have one name in both, with their indices. Their words begin at `start`.
fn pair<'a>(
    from: &'a [(String, Shape)],
    to: &'a [(String, Shape)],
    start: usize,
) -> impl Iterator<Item = (usize, usize, MatchedPart)> {
    let offset = move |parts: &[(String, Shape)]| start + parts.iter().map(|it| it.1.words()).sum::<usize>();
    to.iter().enumerate().filter_map(move |(new, (name, shape))| {
        let old = from.iter().position(|it| it.0 == *name)?;
        let converter = ValueConverter::new(&from[old].1, shape);
        Some((old, new, MatchedPart { from: offset(&from[..old]), to: offset(&to[..new]), converter }))
    })
}

/// For each of a replay's types: this build's type index, its number of words, and the converter.
pub(super) struct TypeMapping(Vec<Option<(TypeIndex, usize, ValueConverter)>>);

impl TypeMapping {
    pub fn new(recorded: &Types, present: &[TypeInfo]) -> Self {
        let converter = |(name, shape): &(String, Shape)| {
            let (kind, info) = (0..).zip(present).find(|(_, info)| info.name == name)?;
            Some((kind, info.stride(), ValueConverter::new(shape, &info.shape)))
        };
        Self(recorded.iter().map(converter).collect())
    }

    /// Fills `translated` with the items of `recorded` whose types this build has.
    pub fn apply(&self, recorded: &StateList, translated: &mut StateList) {
        translated.clear();
        for (id, kind, words) in recorded.iter() {
            if let Some((kind, stride, converter)) = &self.0[usize::from(kind)] {
                translated.push(id, *kind, |out| {
                    let start = out.len();
                    out.resize(start + stride, 0);
                    converter.apply(words, &mut out[start..]);
                });
            }
        }
    }
}

//! The words with which designers mark what collides. `docs/maps.md` lists the same.

use super::document::{Element, is_true, key};
use crate::Tile;

/// What a class, a property or a layer's name says of collision. Of two marks on one tile, the later here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Solid,
    Unhookable,
    /// It is played as solid, with a warning, since nothing in the game is both.
    SolidAndHarmful,
    #[default]
    Passable,
    OneWay,
    /// Lava, unless another mark says spikes.
    Harmful,
    Lava,
    Spikes,
}

impl Mark {
    /// The mark of a tile, an object or a layer, by its custom properties and its class.
    pub fn of(element: &Element) -> Option<Self> {
        let by_properties = element.properties().filter_map(|(name, value)| Self::of_property(&name, value));
        Self::combined(by_properties.chain(element.class().and_then(|it| Self::named(&it))))
    }

    pub fn combined(marks: impl Iterator<Item = Self>) -> Option<Self> {
        let (first, last) =
            marks.map(|it| (it, it)).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))?;
        Some(if first.is_solid() && last == Self::Harmful { Self::SolidAndHarmful } else { last })
    }

    pub fn named(name: &str) -> Option<Self> {
        let word = word(name);
        Self::of_layer_word(&word).or(match &*word {
            "wall" | "block" | "ground" | "obstacle" | "impassable" => Some(Self::Solid),
            "harmful" | "damage" | "deadly" | "lethal" | "kill" | "hurt" | "danger" | "dangerous" => {
                Some(Self::Harmful)
            }
            "passable" | "nocollision" | "nonsolid" | "ladder" | "water" | "sensor" | "trigger" => {
                Some(Self::Passable)
            }
            _ => None,
        })
    }

    /// These leave no doubt, whereas a layer named `walls` or `danger` may be decoration.
    fn of_layer_word(word: &str) -> Option<Self> {
        match word {
            "solid" | "collision" | "collide" | "collider" | "collidable" | "blocked" | "blocking" => {
                Some(Self::Solid)
            }
            "unhookable" | "nohook" => Some(Self::Unhookable),
            "platform" | "oneway" | "onewayplatform" | "jumpthrough" | "semisolid" => Some(Self::OneWay),
            "hazard" => Some(Self::Harmful),
            "lava" => Some(Self::Lava),
            "spike" => Some(Self::Spikes),
            _ => None,
        }
    }

    fn of_property(name: &str, value: &str) -> Option<Self> {
        let name = word(name);
        let is_on = is_true(value) || value.trim().parse().is_ok_and(|it: f64| it > 0.0);
        let is_off = matches!(&*key(value), "0" | "false" | "no" | "none");
        let is_about_blocking = Self::of_layer_word(&name) == Some(Self::Solid);
        match Self::named(&name).or_else(|| Self::named(name.strip_prefix("is")?)) {
            // In some engines a property with no value is the usual way to mark a wall.
            Some(mark) if is_on || is_about_blocking && value.trim().is_empty() => Some(mark),
            _ if is_off => (is_about_blocking || name == "issolid").then_some(Self::Passable),
            Some(Self::Harmful) => Self::named(value),
            _ => (is_about_blocking || matches!(&*name, "type" | "kind")).then(|| Self::named(value))?,
        }
    }

    pub fn is_solid(self) -> bool {
        self.tile() == Tile::Solid
    }

    pub fn tile(self) -> Tile {
        match self {
            Self::Passable => Tile::Empty,
            Self::Solid | Self::Unhookable | Self::SolidAndHarmful => Tile::Solid,
            Self::OneWay => Tile::Platform,
            Self::Harmful | Self::Lava => Tile::Lava,
            Self::Spikes => Tile::Spikes,
        }
    }
}

/// What a layer's properties, class or name say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerLabel {
    Collision(Mark),
    /// A name that the floors and walls often have, and decoration does too.
    Ground,
    /// A name that decoration usually has.
    Scenery,
    /// Its properties say that it does not collide.
    Passable,
    Other,
}

impl LayerLabel {
    pub fn of(layer: &Element) -> Self {
        let by_properties =
            layer.properties().filter_map(|(name, value)| Mark::of_property(&name, value)).max();
        let words = ["class", "name"].map(|it| word(layer.get(it).unwrap_or_default()));
        let by_name = words.iter().find_map(|it| Mark::of_layer_word(it));
        let starts_with =
            |starts: &[&str]| words.iter().any(|it| starts.iter().any(|start| it.starts_with(start)));
        let is_ground = |word: &String| {
            ["ground", "wall", "terrain", "floor", "block", "level", "world"].contains(&&**word)
        };
        match by_name.max(by_properties) {
            Some(Mark::Passable) => Self::Passable,
            Some(mark) => Self::Collision(mark),
            None if starts_with(&["background", "backdrop", "bg", "foreground", "fg", "deco"]) => {
                Self::Scenery
            }
            None if words.iter().any(is_ground) => Self::Ground,
            None => Self::Other,
        }
    }
}

/// A name without its case, separators, number, plural, or an ending such as "layer".
pub(super) fn word(name: &str) -> String {
    let mut word = key(name).replace([' ', '_', '-'], "");
    word.truncate(word.trim_end_matches(|it: char| it.is_ascii_digit()).len());
    let word = word.strip_suffix('s').unwrap_or(&word);
    let stem =
        ["layer", "mask", "map", "tile", "object", "shape"].iter().find_map(|it| word.strip_suffix(it));
    stem.map_or(word, |it| it.strip_suffix('s').unwrap_or(it)).to_owned()
}

/// What a layer does in play.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LayerRole {
    #[default]
    Decoration,
    /// All that is on it collides.
    Whole(Mark),
    /// Only what is marked collides, and with `by_shapes` what has collision shapes.
    Marked { by_shapes: bool },
}

impl LayerRole {
    /// How something with its `own` mark collides on such a layer, if at all.
    pub fn mark(self, own: Option<Mark>, has_shapes: bool) -> Option<Mark> {
        let mark = match (self, own) {
            (Self::Decoration, _) => None,
            (Self::Whole(layers), Some(own)) if layers.is_solid() && own != Mark::Solid => Some(own),
            (Self::Whole(Mark::Harmful), Some(Mark::Spikes)) => own,
            (Self::Whole(layers), _) => Some(layers),
            (Self::Marked { by_shapes }, _) => own.or((by_shapes && has_shapes).then_some(Mark::Solid)),
        };
        mark.filter(|it| *it != Mark::Passable)
    }
}

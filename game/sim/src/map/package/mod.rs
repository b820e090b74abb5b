//! A map as one file, which servers send and replays store.
//!
//! [`MAGIC`], a 16-bit version, and one zstd frame with a checksum, which holds what [`serialize`] returns.
//! Every later release must read every version. The order of the tables here, of [`Tile::ALL`],
//! [`PropKind::ALL`] and [`PickupKind::ALL`] is part of the format.

mod art;
mod bytes;

use super::compression::{Decompressor, compress};
use super::{FlagStand, JumpPad, Map, MapContents, MapError, Tile, UNHOOKABLE, limits, snap};
use crate::{Goal, Pickup, PickupKind, Prop, PropKind, Team};
use bytes::{PackageError, PackageReader, PackageWriter, require};
use std::io::BufReader;
use std::sync::Arc;

const MAGIC: &[u8] = b"CKMAP\n";
const VERSION: u16 = 2;
const MISPLACED: &str = "it has no spawn point, or something in it is misplaced";

const SIDES: [Team; 4] = [Team::Red, Team::Blue, Team::Green, Team::Gold];
const TEAMS: [Team; 5] = [Team::None, Team::Red, Team::Blue, Team::Green, Team::Gold];

impl Map {
    /// The map, its name and its art, in at most [`Map::MAX_PACKAGE_BYTES`]. It refers to no other file.
    pub fn package(&self) -> &Arc<[u8]> {
        &self.package
    }

    /// The map in a [`Map::package`] of this release or an earlier one. The bytes may be anything.
    ///
    /// # Errors
    /// If they are not a package, a newer or damaged one, or hold a map that cannot be played.
    pub fn from_package(bytes: &[u8]) -> Result<Self, MapError> {
        let map = Self::from_recorded_package(bytes)?;
        map.is_playable().then_some(map).ok_or_else(|| MapError::Damaged { problem: MISPLACED.to_owned() })
    }

    /// The same for a map that is only drawn, as in a replay. It may have been played under older
    /// rules, so today's characters and props need not fit where it places them.
    ///
    /// # Errors
    /// If the bytes are not a package, or a newer or damaged one.
    pub fn from_recorded_package(bytes: &[u8]) -> Result<Self, MapError> {
        let damaged = |problem: PackageError| MapError::Damaged { problem };
        require(bytes.len() <= limits::PACKAGE_BYTES, "it is larger than 16 MiB").map_err(damaged)?;
        let rest = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, frame) = rest.ok_or_else(|| damaged("it does not begin as a map does".to_owned()))?;
        match u16::from_le_bytes(*version) {
            0 => Err(damaged("it has no version".to_owned())),
            version @ 1..=VERSION => {
                let map = unpack(frame, version).map_err(damaged)?;
                // Not by the packages' bytes, since compressors differ between platforms.
                let is_same =
                    |it: Self| it.content_hash == map.content_hash && serialize(&it) == serialize(&map);
                let is_built_in = Self::built_in(&map.name).is_ok_and(is_same);
                Ok(Self { package: bytes.into(), is_built_in, ..map })
            }
            version => Err(MapError::Newer { version }),
        }
    }

    /// Makes the package, and reads it back so that no map is played that clients would refuse.
    pub(super) fn packed(self) -> Result<Self, String> {
        let body = serialize(&self);
        drop(self);
        let frame = compress(&body).map_err(|error| format!("it cannot be packed: {error}"))?;
        drop(body);
        let package = [MAGIC, &VERSION.to_le_bytes(), &frame].concat();
        if package.len() > limits::PACKAGE_BYTES {
            let mebibytes = package.len() as f32 / (1 << 20) as f32;
            return Err(format!(
                "it takes {mebibytes:.1} MiB to send, and the limit is 16: use fewer or smaller images and layers"
            ));
        }
        let map = unpack(&frame, VERSION).and_then(|map| require(map.is_playable(), MISPLACED).map(|()| map));
        let map = map.map_err(|damage| format!("{damage}: check the sizes and offsets of its decoration"))?;
        Ok(Self { package: package.into(), ..map })
    }
}

fn unpack(frame: &[u8], version: u16) -> Result<Map, PackageError> {
    let decompressor = Decompressor::new(frame).map_err(|_| "it is cut short or garbled")?;
    read(PackageReader { bytes: Box::new(BufReader::new(decompressor)), version })
}

fn code<T: PartialEq>(table: &[T], value: &T) -> u8 {
    table.iter().position(|it| it == value).map_or(u8::MAX, |at| at as u8)
}

fn serialize(map: &Map) -> Vec<u8> {
    let mut out = PackageWriter::default();
    let MapContents { spawns, spawn_teams, pickups, props, goals, flag_stands, jump_pads, properties, art } =
        &*map.contents;
    out.bytes(map.name.as_bytes());
    out.u32(map.width as u32);
    out.u32(map.height as u32);
    out.u8(map.is_open().into());
    out.0.extend(&*map.codes);
    out.list(spawns, |out, spawn| out.vec2(*spawn));
    spawn_teams.iter().for_each(|team| out.u8(code(&TEAMS, team)));
    out.list(pickups, |out, pickup| {
        out.u8(code(&PickupKind::ALL, &pickup.kind));
        out.vec2(pickup.position);
    });
    out.list(props, |out, prop| {
        out.u8(code(&PropKind::ALL, &prop.kind));
        out.vec2(prop.home);
    });
    out.list(goals, |out, goal| {
        out.u8(code(&SIDES, &goal.team));
        out.vec2(goal.min);
        out.vec2(goal.max);
    });
    out.list(flag_stands, |out, stand| {
        out.u8(code(&SIDES, &stand.team));
        out.vec2(stand.position);
    });
    out.list(jump_pads, |out, pad| {
        out.vec2(pad.position);
        out.f32(pad.height_tiles);
    });
    out.list(&Vec::from_iter(properties), |out, (name, value)| {
        out.bytes(name.as_bytes());
        out.bytes(value.as_bytes());
    });
    out.u8(art.is_some().into());
    art.iter().for_each(|art| art::write(&mut out, art));
    out.0
}

fn read(mut from: PackageReader<'_>) -> Result<Map, PackageError> {
    let name = from.text(limits::NAME_CHARACTERS * 4)?;
    let [width, height] =
        [from.count(limits::SIDE_TILES as usize)?, from.count(limits::SIDE_TILES as usize)?];
    let is_open = from.flag()?;
    let codes = from.exactly(width * height)?;
    let is_known = |code: &u8| usize::from(code & !UNHOOKABLE) < Tile::ALL.len();
    require(codes.iter().all(is_known), "it holds an unknown kind of tile")?;
    let most = limits::OF_A_CLASS;
    let property = |from: &mut PackageReader<'_>| {
        Ok((from.text(limits::PROPERTY_BYTES)?, from.text(limits::PROPERTY_BYTES)?))
    };
    let spawns = from.list(most, |from| from.vec2().map(snap))?;
    let team = |_| Ok(from.since(2, |it| it.one_of(&TEAMS))?.unwrap_or_default());
    let contents = MapContents {
        spawn_teams: spawns.iter().map(team).collect::<Result<_, PackageError>>()?,
        spawns,
        pickups: from.list(most, |from| {
            let (kind, position) = (from.one_of(&PickupKind::ALL)?, snap(from.vec2()?));
            Ok(Pickup { kind, position, returns_at: None })
        })?,
        props: from.list(most, |from| Ok(Prop::new(from.one_of(&PropKind::ALL)?, snap(from.vec2()?))))?,
        goals: from.list(most, |from| {
            Ok(Goal { team: from.one_of(&SIDES)?, min: from.vec2()?, max: from.vec2()? })
        })?,
        flag_stands: from.since(2, |it| it.list(SIDES.len(), flag_stand))?.unwrap_or_default(),
        jump_pads: from.since(2, |it| it.list(most, jump_pad))?.unwrap_or_default(),
        properties: from.list(limits::PROPERTIES, property)?.into_iter().collect(),
        art: from.flag()?.then(|| art::read(&mut from)).transpose()?,
    };
    from.finish()?;
    let map = Map::from_grid(&name, width as i32, height as i32, codes, is_open).with_contents(contents);
    require(map.is_drawable(), MISPLACED).map(|()| map)
}

fn flag_stand(from: &mut PackageReader<'_>) -> Result<FlagStand, PackageError> {
    Ok(FlagStand { team: from.one_of(&SIDES)?, position: snap(from.vec2()?) })
}

fn jump_pad(from: &mut PackageReader<'_>) -> Result<JumpPad, PackageError> {
    Ok(JumpPad { position: snap(from.vec2()?), height_tiles: from.f32()? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    #[test]
    fn a_built_in_map_that_webassembly_packed_is_recognised() {
        let map = Map::built_in("keep").unwrap();
        let frame = compress_to_vec(&serialize(&map)[..], CompressionLevel::Fastest);
        let package = [MAGIC, &VERSION.to_le_bytes(), &frame].concat();
        assert!(package != **map.package() && Map::from_package(&package).unwrap().is_built_in());
    }
}

//! The plain values of a package, all little-endian.

use crate::map::limits::REACH_TILES;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::{BVec2, UVec2};
use std::io::Read;

/// What is wrong with a package.
pub(super) type PackageError = String;

pub(super) fn require(condition: bool, what: &str) -> Result<(), PackageError> {
    if condition { Ok(()) } else { Err(what.to_owned()) }
}

#[derive(Default)]
pub(super) struct PackageWriter(pub Vec<u8>);

impl PackageWriter {
    pub fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn count(&mut self, value: usize) {
        self.u32(value as u32);
    }

    pub fn f32(&mut self, value: f32) {
        // Adding zero makes -0 into 0, so that equal maps have equal bytes.
        self.u32((value + 0.0).to_bits());
    }

    pub fn vec2(&mut self, value: Vec2) {
        value.to_array().into_iter().for_each(|it| self.f32(it));
    }

    pub fn uvec2(&mut self, value: UVec2) {
        value.to_array().into_iter().for_each(|it| self.u32(it));
    }

    pub fn bvec2(&mut self, value: BVec2) {
        self.0.extend([u8::from(value.x), u8::from(value.y)]);
    }

    pub fn colour<const N: usize>(&mut self, value: Option<[u8; N]>) {
        self.u8(value.is_some().into());
        self.0.extend(value.into_iter().flatten());
    }

    pub fn bytes(&mut self, value: &[u8]) {
        self.count(value.len());
        self.0.extend(value);
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| write(self, item));
    }
}

/// Decompresses on demand, so a count is checked before its items are allocated.
pub(super) struct PackageReader<'a> {
    pub bytes: Box<dyn Read + 'a>,
    pub version: u16,
}

impl PackageReader<'_> {
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], PackageError> {
        let mut bytes = [0; N];
        self.bytes.read_exact(&mut bytes).map_err(|_| "it is cut short or garbled")?;
        Ok(bytes)
    }

    pub fn u32(&mut self) -> Result<u32, PackageError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T, PackageError> {
        let [code] = self.array()?;
        let choice = choices.get(usize::from(code));
        Ok(*choice.ok_or("it holds an unknown kind of thing, which a later version may know")?)
    }

    pub fn flag(&mut self) -> Result<bool, PackageError> {
        self.one_of(&[false, true])
    }

    pub fn count(&mut self, most: usize) -> Result<usize, PackageError> {
        let count = self.u32()? as usize;
        require(count <= most, "it holds more than a map may").map(|()| count)
    }

    pub fn index(&mut self, length: usize) -> Result<usize, PackageError> {
        let index = self.u32()? as usize;
        require(index < length, "it refers to something that it lacks").map(|()| index)
    }

    pub fn f32(&mut self) -> Result<f32, PackageError> {
        let value = f32::from_bits(self.u32()?);
        require(value.abs() <= REACH_TILES, "something in it is too large or too far away").map(|()| value)
    }

    pub fn vec2(&mut self) -> Result<Vec2, PackageError> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    pub fn uvec2(&mut self) -> Result<UVec2, PackageError> {
        Ok(UVec2::new(self.u32()?, self.u32()?))
    }

    pub fn bvec2(&mut self) -> Result<BVec2, PackageError> {
        Ok(BVec2::new(self.flag()?, self.flag()?))
    }

    pub fn colour<const N: usize>(&mut self) -> Result<Option<[u8; N]>, PackageError> {
        self.flag()?.then(|| self.array()).transpose()
    }

    pub fn exactly(&mut self, length: usize) -> Result<Vec<u8>, PackageError> {
        let mut bytes = Vec::new();
        let read = self.bytes.by_ref().take(length as u64).read_to_end(&mut bytes);
        require(read.is_ok_and(|it| it == length), "it is cut short or garbled").map(|()| bytes)
    }

    pub fn bytes(&mut self, most: usize) -> Result<Vec<u8>, PackageError> {
        let length = self.count(most)?;
        self.exactly(length)
    }

    pub fn text(&mut self, most_bytes: usize) -> Result<String, PackageError> {
        String::from_utf8(self.bytes(most_bytes)?).map_err(|_| "it holds garbled text".to_owned())
    }

    pub fn list<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, PackageError>,
    ) -> Result<Vec<T>, PackageError> {
        (0..self.count(most)?).map(|_| read(self)).collect()
    }

    /// Reads a value that packages have had since `version`.
    pub fn since<T>(
        &mut self,
        version: u16,
        read: impl FnOnce(&mut Self) -> Result<T, PackageError>,
    ) -> Result<Option<T>, PackageError> {
        (self.version >= version).then(|| read(self)).transpose()
    }

    /// Reaching the end also checks the checksum.
    pub fn finish(mut self) -> Result<(), PackageError> {
        require(self.bytes.read(&mut [0]).is_ok_and(|it| it == 0), "its end is garbled")
    }
}

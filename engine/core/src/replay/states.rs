//! A block's objects, tick by tick: the despawns, the changes to the rest, and then the spawns.

use super::error::Reason;
use super::models::{IntegerModel, NewItemModel, WeightLimit, widths_of, wrap};
use super::range::{BinaryDecoder, BinaryEncoder, BitModel, Coder};
use crate::NetId;
use crate::state::state_list::StateList;
use std::collections::BTreeMap;

/// The recent motion of one word of one object.
#[derive(Clone, Copy, Default)]
struct WordMotion {
    word: i32,
    /// Its last three changes, the newest first.
    steps: [i32; 3],
    /// The size of the last estimate's error.
    residual: u32,
}

impl WordMotion {
    /// Estimates the next change: along a parabola if that would have fitted the last one better than a line.
    fn estimate(&self) -> i32 {
        let [last, second, third] = self.steps;
        let (acceleration, earlier) = (last.wrapping_sub(second), second.wrapping_sub(third));
        let is_curving = acceleration.wrapping_sub(earlier).unsigned_abs() < acceleration.unsigned_abs();
        if is_curving && last != 0 { last.wrapping_add(acceleration) } else { last }
    }

    /// The coding context: at rest, moving as estimated, or moving otherwise.
    fn context(&self) -> usize {
        if self.steps[0] == 0 { 0 } else { 1 + usize::from(self.residual > 2) }
    }
}

/// The models for one word of one type, one for each context.
#[derive(Clone, Default)]
struct WordModel {
    changes: [BitModel; 3],
    residual: [IntegerModel; 3],
}

#[derive(Clone, Default)]
struct TypeModel {
    is_gone: BitModel,
    /// By whether the object changed at the last tick.
    changes: [BitModel; 2],
    /// Empty until one changes.
    words: Vec<WordModel>,
}

struct KnownObject {
    kind: u16,
    motions: Vec<WordMotion>,
    has_changed: bool,
}

impl KnownObject {
    /// Codes the state at the next tick. When decoding, `words` is empty.
    fn code(&mut self, coder: &mut impl Coder, model: &mut TypeModel, widths: &[u8], words: &[i32]) {
        let differs = self.motions.iter().zip(words).any(|(motion, word)| motion.word != *word);
        let had_changed = self.has_changed;
        self.has_changed = coder.bit(&mut model.changes[usize::from(had_changed)], differs);
        if !self.has_changed {
            if had_changed {
                self.motions.iter_mut().for_each(|it| (it.steps, it.residual) = ([0; 3], 0));
            }
            return;
        }
        model.words.resize_with(widths.len(), WordModel::default);
        for (at, (motion, model)) in self.motions.iter_mut().zip(&mut model.words).enumerate() {
            let (width, context) = (widths[at], motion.context());
            let (mut step, mut residual) =
                (wrap(words.get(at).unwrap_or(&0).wrapping_sub(motion.word), width), 0);
            if coder.bit(&mut model.changes[context], step != 0) {
                let estimate = motion.estimate();
                residual = model.residual[context].code(coder, wrap(step.wrapping_sub(estimate), width));
                step = wrap(estimate.wrapping_add(residual), width);
            } else {
                step = 0;
            }
            let (word, [last, second, _]) = (wrap(motion.word.wrapping_add(step), width), motion.steps);
            *motion = WordMotion { word, steps: [step, last, second], residual: residual.unsigned_abs() };
        }
    }
}

/// The objects and adaptive models of one block. Each block starts afresh.
pub(super) struct StatesModel {
    objects: BTreeMap<NetId, KnownObject>,
    types: Vec<TypeModel>,
    new_items: NewItemModel,
    last_root: u32,
    id: [IntegerModel; 2],
}

impl StatesModel {
    pub fn new(types: usize) -> Self {
        Self {
            objects: BTreeMap::new(),
            types: vec![TypeModel::default(); types],
            new_items: NewItemModel::new(types),
            last_root: 0,
            id: Default::default(),
        }
    }

    pub fn write(&mut self, encoder: &mut BinaryEncoder, widths: &[Vec<u8>], objects: &StateList) {
        let now: BTreeMap<_, _> = objects.iter().map(|(id, kind, words)| ((id, kind), words)).collect();
        self.code_known(encoder, widths, |id, kind| now.get(&(id, kind)).copied());
        for (id, kind, words) in objects.iter() {
            if !self.objects.contains_key(&id) {
                self.new_items.kind(encoder, Some(kind));
                self.code_new(encoder, (id, kind), &widths[usize::from(kind)], words);
            }
        }
        self.new_items.kind(encoder, None);
    }

    pub fn read(
        &mut self,
        decoder: &mut BinaryDecoder<'_>,
        widths: &[Vec<u8>],
        limit: &mut WeightLimit,
    ) -> Result<StateList, Reason> {
        limit.begin_tick()?;
        self.code_known(decoder, widths, |_, _| None);
        self.objects.values().try_for_each(|object| limit.add(object.motions.len(), decoder))?;
        while let Some(kind) = self.new_items.kind(decoder, None) {
            let widths = widths_of(widths, kind)?;
            self.code_new(decoder, (NetId::NONE, kind), widths, &[]);
            limit.add(widths.len(), decoder)?;
        }
        let mut objects = StateList::default();
        for (id, object) in &self.objects {
            objects.push(*id, object.kind, |out| out.extend(object.motions.iter().map(|it| it.word)));
        }
        Ok(objects)
    }

    fn code_known<'a>(
        &mut self,
        coder: &mut impl Coder,
        widths: &[Vec<u8>],
        now: impl Fn(NetId, u16) -> Option<&'a [i32]>,
    ) {
        self.objects.retain(|id, object| {
            let (kind, words) = (usize::from(object.kind), now(*id, object.kind));
            let stays = !coder.bit(&mut self.types[kind].is_gone, words.is_none());
            if stays {
                object.code(coder, &mut self.types[kind], &widths[kind], words.unwrap_or_default());
            }
            stays
        });
    }

    fn code_new(&mut self, coder: &mut impl Coder, (id, kind): (NetId, u16), widths: &[u8], words: &[i32]) {
        let delta = self.id[0].code(coder, id.root.wrapping_sub(self.last_root) as i32);
        self.last_root = self.last_root.wrapping_add(delta as u32);
        let id = NetId { root: self.last_root, path: self.id[1].code(coder, id.path as i32) as u32 };
        let words = self.new_items.words(coder, kind, widths, words);
        let motions = words.into_iter().map(|word| WordMotion { word, ..WordMotion::default() }).collect();
        self.objects.insert(id, KnownObject { kind, motions, has_changed: false });
    }
}

//! A block's objects, tick by tick: who went, how the rest moved, and who came.

use super::error::Fault;
use super::numbers::{Newcomers, Number, Scales, widths_of, wrap};
use super::range::{Chance, Coder, Packer, Unpacker};
use crate::NetId;
use crate::simulation::queue::Queue;
use std::collections::BTreeMap;

/// One word of one object.
#[derive(Clone, Copy, Default)]
struct Course {
    word: i32,
    /// Its last three changes, the newest first.
    steps: [i32; 3],
    /// How far off the last guess was.
    miss: u32,
}

impl Course {
    /// The next change: along a parabola if that would have fitted the last one better than a line.
    fn guess(&self) -> i32 {
        let [last, second, third] = self.steps;
        let (bend, earlier_bend) = (last.wrapping_sub(second), second.wrapping_sub(third));
        match bend.wrapping_sub(earlier_bend).unsigned_abs() < bend.unsigned_abs() && last != 0 {
            true => last.wrapping_add(bend),
            false => last,
        }
    }

    /// At rest, moving as guessed, or moving otherwise.
    fn manner(&self) -> usize {
        if self.steps[0] == 0 { 0 } else { 1 + usize::from(self.miss > 2) }
    }
}

/// What is learnt of one word of one type, for each manner.
#[derive(Clone, Default)]
struct WordModel {
    changes: [Chance; 3],
    miss: [Number; 3],
}

#[derive(Clone, Default)]
struct TypeModel {
    is_gone: Chance,
    /// By whether the object changed at the last tick.
    changes: [Chance; 2],
    /// Empty until one changes.
    words: Vec<WordModel>,
}

struct Object {
    kind: u16,
    courses: Vec<Course>,
    has_changed: bool,
}

impl Object {
    /// Codes the state at the next tick, of which a reader gives no words.
    fn code(&mut self, coder: &mut impl Coder, model: &mut TypeModel, widths: &[u8], words: &[i32]) {
        let differs = self.courses.iter().zip(words).any(|(course, word)| course.word != *word);
        let had_changed = self.has_changed;
        self.has_changed = coder.bit(&mut model.changes[usize::from(had_changed)], differs);
        if !self.has_changed {
            if had_changed {
                self.courses.iter_mut().for_each(|it| *it = Course { word: it.word, ..Course::default() });
            }
            return;
        }
        model.words.resize_with(widths.len(), WordModel::default);
        for (at, (course, model)) in self.courses.iter_mut().zip(&mut model.words).enumerate() {
            let (width, manner) = (widths[at], course.manner());
            let (mut step, mut miss) =
                (wrap(words.get(at).unwrap_or(&0).wrapping_sub(course.word), width), 0);
            if coder.bit(&mut model.changes[manner], step != 0) {
                let guess = course.guess();
                miss = model.miss[manner].code(coder, wrap(step.wrapping_sub(guess), width));
                step = wrap(guess.wrapping_add(miss), width);
            } else {
                step = 0;
            }
            let (word, [last, second, _]) = (wrap(course.word.wrapping_add(step), width), course.steps);
            *course = Course { word, steps: [step, last, second], miss: miss.unsigned_abs() };
        }
    }
}

/// All that has been learnt since a block began.
pub(super) struct States {
    objects: BTreeMap<NetId, Object>,
    types: Vec<TypeModel>,
    newcomers: Newcomers,
    last_root: u32,
    id: [Number; 2],
}

impl States {
    pub fn new(types: usize) -> Self {
        Self {
            objects: BTreeMap::new(),
            types: vec![TypeModel::default(); types],
            newcomers: Newcomers::new(types),
            last_root: 0,
            id: Default::default(),
        }
    }

    pub fn write(&mut self, packer: &mut Packer, widths: &[Vec<u8>], objects: &Queue) {
        let now: BTreeMap<_, _> = objects.iter().map(|(id, kind, words)| ((id, kind), words)).collect();
        self.code_known(packer, widths, |id, kind| now.get(&(id, kind)).copied());
        for (id, kind, words) in objects.iter() {
            if !self.objects.contains_key(&id) {
                self.newcomers.kind(packer, Some(kind));
                self.code_new(packer, (id, kind), &widths[usize::from(kind)], words);
            }
        }
        self.newcomers.kind(packer, None);
    }

    pub fn read(
        &mut self,
        unpacker: &mut Unpacker<'_>,
        widths: &[Vec<u8>],
        scales: &mut Scales,
    ) -> Result<Queue, Fault> {
        scales.begin_tick()?;
        self.code_known(unpacker, widths, |_, _| None);
        self.objects.values().try_for_each(|object| scales.add(object.courses.len(), unpacker))?;
        while let Some(kind) = self.newcomers.kind(unpacker, None) {
            let widths = widths_of(widths, kind)?;
            self.code_new(unpacker, (NetId { root: 0, path: 0 }, kind), widths, &[]);
            scales.add(widths.len(), unpacker)?;
        }
        let mut objects = Queue::default();
        for (id, object) in &self.objects {
            objects.push(*id, object.kind, |out| out.extend(object.courses.iter().map(|it| it.word)));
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
        let rise = self.id[0].code(coder, id.root.wrapping_sub(self.last_root) as i32);
        self.last_root = self.last_root.wrapping_add(rise as u32);
        let id = NetId { root: self.last_root, path: self.id[1].code(coder, id.path as i32) as u32 };
        let words = self.newcomers.words(coder, kind, widths, words);
        let courses = words.into_iter().map(|word| Course { word, ..Course::default() }).collect();
        self.objects.insert(id, Object { kind, courses, has_changed: false });
    }
}

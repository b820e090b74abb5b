//! Merges all connected gamepads into one, so that an idle one does not disturb the one in use.

use super::{PadButton, PadEvent, PadFamily, PadId, Stick};
use cinderkeep_engine::Vec2;
use std::collections::BTreeMap;

/// A stick pushed this far takes over from another gamepad's.
const TAKEOVER_THRESHOLD: f32 = 0.3;

#[derive(Default)]
pub(in crate::platform::devices) struct PadMerger {
    families: BTreeMap<PadId, PadFamily>,
    /// The one whose buttons the hints name.
    in_use: Option<PadId>,
    /// The pad that last pushed the left stick, and the right.
    stick_owners: [Option<PadId>; 2],
    held: Vec<(PadId, PadButton)>,
}

impl PadMerger {
    pub fn merge(&mut self, (pad, event): (PadId, PadEvent)) -> Vec<PadEvent> {
        let is_deliberate = match event {
            PadEvent::Connected(family) => {
                self.families.insert(pad, family);
                return Vec::from_iter((self.families.len() == 1).then_some(event));
            }
            PadEvent::Disconnected => return self.unplug(pad),
            PadEvent::Button(button, is_down) => {
                self.held.retain(|it| *it != (pad, button));
                self.held.extend(is_down.then_some((pad, button)));
                is_down
            }
            PadEvent::Stick(stick, position) => {
                let (owner, is_pushed) =
                    (&mut self.stick_owners[stick as usize], position.length() >= TAKEOVER_THRESHOLD);
                if is_pushed {
                    *owner = Some(pad);
                } else if *owner != Some(pad) {
                    return Vec::new();
                }
                is_pushed
            }
        };
        let takes_over = is_deliberate && self.in_use.replace(pad) != Some(pad);
        let family = self.families.get(&pad).filter(|_| takes_over);
        family.map(|it| PadEvent::Connected(*it)).into_iter().chain([event]).collect()
    }

    fn unplug(&mut self, pad: PadId) -> Vec<PadEvent> {
        self.families.remove(&pad);
        let released = self.held.extract_if(.., |(holder, _)| *holder == pad);
        let mut events: Vec<_> = released.map(|(_, button)| PadEvent::Button(button, false)).collect();
        for stick in [Stick::Left, Stick::Right] {
            let owned = self.stick_owners[stick as usize].take_if(|it| *it == pad);
            events.extend(owned.map(|_| PadEvent::Stick(stick, Vec2::ZERO)));
        }
        events.extend(self.in_use.take_if(|it| *it == pad).map(|_| PadEvent::Disconnected));
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use PadEvent::{Button, Connected, Disconnected};

    const RUN: PadEvent = PadEvent::Stick(Stick::Left, Vec2::X);
    const JUMP: PadEvent = Button(PadButton::South, true);

    fn merged(events: &[(PadId, PadEvent)]) -> Vec<PadEvent> {
        let mut merger = PadMerger::default();
        let both = [(0, Connected(PadFamily::PlayStation)), (1, Connected(PadFamily::Xbox))];
        assert_eq!(both.map(|it| merger.merge(it).len()), [1, 0]);
        events.iter().flat_map(|it| merger.merge(*it)).collect()
    }

    #[test]
    fn an_idle_pad_that_jitters_or_is_pulled_out_changes_nothing() {
        let tremble = PadEvent::Stick(Stick::Left, Vec2::splat(0.05));
        let events = [(0, RUN), (0, JUMP), (1, tremble), (1, Disconnected), (0, tremble)];
        assert_eq!(merged(&events), [Connected(PadFamily::PlayStation), RUN, JUMP, tremble]);
    }

    #[test]
    fn a_pad_that_is_picked_up_gives_the_hints_and_the_first_leaves_nothing_held() {
        let events = merged(&[(0, RUN), (0, JUMP), (1, Button(PadButton::East, true)), (0, Disconnected)]);
        let let_go = [Button(PadButton::South, false), PadEvent::Stick(Stick::Left, Vec2::ZERO)];
        assert_eq!(events[3], Connected(PadFamily::Xbox));
        assert_eq!(events[5..], let_go);
    }
}

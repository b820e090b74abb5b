//! The result screen's vote between a rematch and other maps.

use super::members::Members;
use super::rotation::{MapRotation, NextMap};
use cinderkeep_engine::PlayerId;
use cinderkeep_sim::control::{Poll, PollChoice, PollCounts, PollPick};
use cinderkeep_sim::{Cinderkeep, MapSketch};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(super) struct NextMapPoll {
    pub poll: Poll,
    maps: Vec<NextMap>,
    /// What the rotation would play. It wins a tie.
    usual: usize,
    picks: BTreeMap<PlayerId, usize>,
}

impl NextMapPoll {
    /// `None` if there is nothing to choose from.
    pub fn new(rotation: &MapRotation, current: &Cinderkeep) -> Option<Self> {
        let mode = rotation.next_rules(current).mode;
        if rotation.upcoming_map().is_some() || !mode.is_playable_on(current.map()) {
            return None;
        }
        let mut choices = vec![PollChoice { map: current.map().name().into(), sketch: None }];
        let mut maps = vec![NextMap::Same];
        let next = rotation.playlist.next(mode);
        for shared in [next].into_iter().chain(rotation.playlist.choices(true)) {
            let map = shared.map();
            let is_new =
                !shared.is_version(current.map()) && choices[1..].iter().all(|it| it.map != map.name());
            if is_new && mode.is_playable_on(&map) && choices.len() < Poll::MAX_CHOICES {
                let sketch = (!map.is_built_in()).then(|| MapSketch::of(&map));
                choices.push(PollChoice { map: map.name().into(), sketch });
                maps.push(NextMap::Chosen(shared.clone()));
            }
        }
        let usual = usize::from(!next.is_version(current.map()));
        *maps.get_mut(usual)? = NextMap::InRotation;
        (maps.len() > 1).then_some(Self { poll: Poll(choices), maps, usual, picks: BTreeMap::new() })
    }

    pub fn pick(&mut self, player: PlayerId, PollPick(index): PollPick) {
        if usize::from(index) < self.maps.len() {
            self.picks.insert(player, index.into());
        }
    }

    /// Each voter counts once. The owner's pick wins, whatever the others say.
    pub fn count(&self, members: &Members) -> PollCounts {
        let picks =
            members.electorate().filter_map(|(player, voter)| Some((voter, *self.picks.get(&player)?)));
        let mut votes = [0; Poll::MAX_CHOICES];
        BTreeMap::from_iter(picks).into_values().for_each(|pick| votes[pick] += 1);
        let most_wanted = (0..self.maps.len()).max_by_key(|it| (votes[*it], *it == self.usual, Reverse(*it)));
        let owners = members.owner().and_then(|it| self.picks.get(&it).copied());
        PollCounts { votes, leader: owners.or(most_wanted).unwrap_or(self.usual) as u8 }
    }

    pub fn winner(&self, members: &Members) -> NextMap {
        self.maps[usize::from(self.count(members).leader)].clone()
    }
}

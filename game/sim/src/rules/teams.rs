//! Puts players on the sides that they choose, and balances the sides with the others.

use super::sessions::{people, session_of};
use super::{Context, Few, damage, despawn_owned_by};
use crate::{ChooseTeam, Cinderkeep, MatchState, PlayerCharacter, PlayerSession, Team};
use cinderkeep_engine::{Behaviour, PlayerId, Ref, World};

pub(super) struct Teams;

impl Behaviour<Cinderkeep> for Teams {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        // The result shows the sides as they played.
        if MatchState::is_decided(context.world()) {
            return;
        }
        loop {
            let moves = next_moves(context.world(), context.game());
            if moves.is_empty() {
                return;
            }
            for (session, team) in moves {
                let Some(session) = context.get_mut(session) else { return };
                session.team = team;
                let player = session.player;
                // The character respawns at once, in its new colours and away from its old side.
                despawn_owned_by::<PlayerCharacter>(context, player);
            }
        }
    }
}

pub(super) fn choose_team(context: &mut Context<'_>, player: PlayerId, ChooseTeam(team): ChooseTeam) {
    if team != Team::None && !context.game().is_open_to(context.world(), player, team) {
        return;
    }
    let Some(session) = session_of(context, player) else { return };
    session.chosen_team = team;
    let is_change = team != Team::None && session.team != team;
    if is_change && !MatchState::is_decided(context.world()) && context.game().allows_spawns(context.world())
    {
        damage::remove_for_side_change(context, player);
    }
}

impl Cinderkeep {
    /// Whether `player` may choose `team`. Those who have chosen a side may fill one place more than an even share of
    /// the people, so that friends get together and yet a crowd cannot all join the winners. A seat is
    /// always left for an opponent.
    pub fn is_open_to(&self, world: &World, player: PlayerId, team: Team) -> bool {
        let others = people(world).filter(|it| it.chosen_team == team && it.player != player).count();
        self.sides().any(|side| side == team)
            && !self.rules().people_against_bots
            && (others == 0 || self.seats().is_none_or(|seats| others + 1 < seats as usize))
            && others <= people(world).count().div_ceil(self.sides().count())
    }

    /// How many bots would bring the other sides up to the largest group that plays together by choice.
    pub fn bots_to_fill_sides(&self, world: &World) -> u32 {
        let groups =
            self.sides().map(|side| people(world).filter(|it| self.fixed_side(it) == Some(side)).count());
        let largest = groups.max().filter(|size| *size > 1 || self.rules().people_against_bots);
        largest.map_or(0, |size| (size * self.sides().count()).saturating_sub(people(world).count()) as u32)
    }

    /// The side that balancing must leave a player on.
    fn fixed_side(&self, session: &PlayerSession) -> Option<Team> {
        match self.rules().people_against_bots {
            true => self.sides().next().filter(|_| !session.is_bot),
            false => self.sides().find(|side| *side == session.chosen_team),
        }
    }
}

/// First all who belong on a fixed side, then all who have no side, and then one at a time to even the sides.
fn next_moves(world: &World, game: &Cinderkeep) -> Vec<(Ref<PlayerSession>, Team)> {
    let sessions = || world.iter::<PlayerSession>();
    // In a round with one life only newcomers are placed. A move would cost a life, or show the dead the other side.
    let allows_spawns = game.allows_spawns(world);
    let may_move = |it: &PlayerSession| allows_spawns || it.team == Team::None;
    let may_be_fixed = |it: &PlayerSession| it.chosen_team != Team::None || game.rules().people_against_bots;
    let fixed_side = |it: &PlayerSession| may_be_fixed(it).then(|| game.fixed_side(it)).flatten();
    let off_side =
        |(id, it): (_, &PlayerSession)| Some((id, fixed_side(it).filter(|side| *side != it.team)?));
    let fixed_moves = Vec::from_iter(sessions().filter(|(_, it)| may_move(it)).filter_map(off_side));
    if !fixed_moves.is_empty() {
        return fixed_moves;
    }

    let on = |team: Team| sessions().filter(move |(_, it)| it.team == team);
    let match_state = MatchState::of(world).copied().unwrap_or_default();
    let strength = |team: &Team| {
        (on(*team).count(), on(*team).filter(|(_, it)| !it.is_bot).count(), match_state.score(*team))
    };
    let sides: Few<Team> = game.sides().skip(game.rules().people_against_bots.into()).collect();
    let weakest = sides.iter().copied().min_by_key(strength).unwrap_or_default();
    let is_movable = |(_, it): &(_, &PlayerSession)| may_move(it) && fixed_side(it).is_none();
    let mut misplaced = sessions()
        .filter(is_movable)
        .filter(|(_, it)| it.team != weakest && !sides.contains(&it.team))
        .peekable();
    if misplaced.peek().is_some() {
        let mut strengths: Few<_> = sides.iter().map(|side| (strength(side), *side)).collect();
        let mut place = |is_bot: bool| {
            let ((players, people, _), side) = strengths.iter_mut().min_by_key(|(strength, _)| *strength)?;
            (*players, *people) = (*players + 1, *people + usize::from(!is_bot));
            Some(*side)
        };
        return misplaced.map(|(id, it)| (id, place(it.is_bot).unwrap_or_default())).collect();
    }
    // Move whoever loses least: a bot, else a dead player, else the last to join. A player who is away
    // expects to return to the same side, and a carrier would drop what they carry.
    let mover = || {
        let with_movable = sides.iter().copied().filter(|side| on(*side).any(|it| is_movable(&it)));
        let crowded =
            with_movable.max_by_key(strength).filter(|side| on(*side).count() > on(weakest).count() + 1)?;
        on(crowded).filter(is_movable).max_by_key(|(_, it)| {
            (!game.is_carrier(world, it.player), it.is_bot, !it.is_away, it.respawn_at.is_some(), it.player)
        })
    };
    Vec::from_iter(mover().map(|(id, _)| (id, weakest)))
}

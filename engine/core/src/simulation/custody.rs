//! Who holds a loose object, who last moved it, and so who predicts it.

use crate::{Behaviour, Context, Game, Networked, PlayerId, Ref, Tick};
use std::cell::RefCell;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
struct Claim {
    player: PlayerId,
    is_held: bool,
    /// Decides which claim wins a collision, and is passed on with it. Every push changes it, so it is sent
    /// only to the predicting client. That client reads zero for others' claims, and treats them as older.
    #[net(owner_only)]
    number: Tick,
    /// How many collisions it has been passed on through.
    #[net(owner_only)]
    hops: u8,
}

/// A field for an object that players hold, throw and knock about.
///
/// Its *holder* is who holds it. Its *mover* is who last threw or touched it, which passes on
/// through collisions and is given up at rest. Holding outranks moving. The server's simulation
/// stays the truth: these only decide who is credited, and who predicts.
///
/// Declare the type [`predicted_by`](crate::Declared::predicted_by) [`Owner`](crate::Prediction::Owner), and schedule a
/// [keeper](Self::keeper). A client then predicts the object from the tick in which its own rules claim it,
/// and is told its `owner_only` fields. It stands for the type's `#[net(owner)]` field, so there can be no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Networked)]
pub struct Custody {
    claim: Option<Claim>,
    #[net(owner)]
    predictor: Option<PlayerId>,
    sequence: u16,
}

impl Custody {
    /// Who holds it.
    pub fn holder(&self) -> Option<PlayerId> {
        self.claim.filter(|claim| claim.is_held).map(|claim| claim.player)
    }

    /// Who holds it, or last threw or touched it. `None` at rest.
    pub fn mover(&self) -> Option<PlayerId> {
        self.claim.map(|claim| claim.player)
    }

    /// Changes whenever it is taken, let go or cleared. Send the one that a player saw with their input.
    pub fn sequence(&self) -> u16 {
        self.sequence
    }

    /// Makes `player` the holder, unless it is held or has changed hands since they saw `sequence`.
    /// So of two who grab at once one gets it, even if the other's input comes after the throw.
    pub fn take(&mut self, player: PlayerId, sequence: u16, now: Tick) -> bool {
        let is_free = self.holder().is_none() && sequence == self.sequence;
        if is_free {
            self.change_hands(Some(Claim { player, is_held: true, number: now, hops: 0 }));
        }
        is_free
    }

    /// Its holder throws or drops it, and stays its mover.
    pub fn release(&mut self, now: Tick) {
        if let Some(player) = self.holder() {
            self.change_hands(Some(Claim { player, is_held: false, number: now, hops: 0 }));
        }
    }

    /// Takes it from whoever has it, as when it is put back in its place.
    pub fn clear(&mut self) {
        self.change_hands(None);
    }

    /// `player` pushes or shoots it, and becomes its mover unless it is held.
    pub fn touch(&mut self, player: PlayerId, now: Tick) {
        if self.holder().is_none() {
            (self.claim, self.predictor) =
                (Some(Claim { player, is_held: false, number: now, hops: 0 }), Some(player));
        }
    }

    /// It collides with `other`, whose mover it takes if that is held or claimed more recently.
    pub fn meet(&mut self, other: &Self, now: Tick) {
        let Some(theirs) = other.claim else { return };
        let number = if theirs.is_held { now } else { theirs.number };
        let is_stronger = |own: Claim| number > own.number || theirs.is_held && own.player != theirs.player;
        if self.claim.is_none_or(|own| !own.is_held && is_stronger(own)) {
            // If the mover is unchanged, an object that the keeper took out of prediction stays out.
            if self.mover() != Some(theirs.player) {
                self.predictor = other.predictor;
            }
            self.claim =
                Some(Claim { is_held: false, number, hops: theirs.hops.saturating_add(1), ..theirs });
        }
    }

    /// It has come to rest, and is nobody's unless it is held.
    pub fn rest(&mut self) {
        if self.holder().is_none() {
            (self.claim, self.predictor) = (None, None);
        }
    }

    /// The behaviour that releases a leaver's objects, for the field that `custody` finds. Schedule it with
    /// [`authority_at`](crate::Schedule::authority_at), after all that makes claims.
    ///
    /// What a client predicts is in its every snapshot and rollback, so past `most_predicted` it
    /// interpolates some: those with the oldest claims, and then those passed on through the most collisions.
    pub fn keeper<G: Game, T: Networked>(
        custody: fn(&mut T) -> &mut Self,
        most_predicted: usize,
    ) -> impl Behaviour<G> {
        CustodyKeeper { custody, most_predicted, predicted: RefCell::default() }
    }

    fn change_hands(&mut self, claim: Option<Claim>) {
        *self = Self {
            claim,
            predictor: claim.map(|claim| claim.player),
            sequence: self.sequence.wrapping_add(1),
        };
    }
}

struct CustodyKeeper<T> {
    custody: fn(&mut T) -> &mut Custody,
    most_predicted: usize,
    predicted: RefCell<Vec<Ranked<T>>>,
}

/// Sorts by player, then held objects first, then newer claims, then fewer hops.
type Ranked<T> = (PlayerId, bool, Reverse<Tick>, u8, Ref<T>);

impl<T: Networked> CustodyKeeper<T> {
    fn each<G: Game>(&self, context: &mut Context<'_, G>, mut visit: impl FnMut(Ref<T>, &mut Custody)) {
        context.for_each_mut(|id, object| visit(id, (self.custody)(object)));
    }
}

impl<G: Game, T: Networked> Behaviour<G> for CustodyKeeper<T> {
    type Object = ();

    fn player_left(&self, context: &mut Context<'_, G>, player: PlayerId) {
        self.each(context, |_, custody| {
            if custody.mover() == Some(player) {
                custody.clear();
            }
        });
    }

    fn tick(&self, context: &mut Context<'_, G>, (): &mut ()) {
        let predicted = &mut *self.predicted.borrow_mut();
        predicted.clear();
        predicted.reserve(context.world().table::<T>().entries.len());
        self.each(context, |id, custody| {
            let claim = custody.claim.filter(|_| custody.predictor.is_some());
            predicted.extend(claim.map(|it| (it.player, !it.is_held, Reverse(it.number), it.hops, id)));
        });
        predicted.sort_unstable();
        for claims in predicted.chunk_by(|first, second| first.0 == second.0) {
            for (.., id) in claims.iter().skip(self.most_predicted) {
                context.get_mut(*id).into_iter().for_each(|object| (self.custody)(object).predictor = None);
            }
        }
    }
}

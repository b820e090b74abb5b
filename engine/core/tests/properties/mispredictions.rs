//! Events and spawns that a client does not foresee, that the server refuses, or that it makes at another tick.

use crate::session::*;
use crate::trial::seeded;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::collections::BTreeMap;

/// Longer than any press is late.
const FLIGHT_SECONDS: f32 = 2.0;
const TIMER_SECONDS: f32 = 0.4;

/// Why something was made, which identifies it uniquely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Networked)]
enum Label {
    Press(u32),
    Timer(u32),
    Surprise(Tick),
}

/// What the server decides and no client predicts.
#[derive(Clone, Copy, Debug, PartialEq, Networked, serde::Serialize, serde::Deserialize)]
enum Surprise {
    OtherEvent,
    SameEvent,
    OtherSpawn,
    SameSpawn,
    /// Presses are refused for a while.
    Jam,
    /// The timer runs out sooner.
    Haste,
}

#[derive(Networked)]
struct Gun {
    #[net(owner)]
    owner: PlayerId,
    surprise: Option<Surprise>,
    jammed_until: Tick,
    next_timed: Tick,
    timed: u32,
}

#[derive(Networked)]
struct Bolt {
    #[net(owner)]
    owner: PlayerId,
    label: Label,
    ends: Tick,
}

#[derive(Networked)]
struct Spark(#[net(owner)] PlayerId);

#[derive(Networked)]
struct Fired {
    label: Label,
    /// Like a position, it differs when the server makes the event at another tick.
    at: Tick,
}

#[derive(Networked)]
struct Ouch(Label);

#[derive(Clone, Default, Networked)]
struct Trigger {
    fire: Button,
    /// Held throughout, for a timer that stands for automatic fire.
    automatic: Button,
    /// It makes nothing.
    jump: Button,
    number: u32,
}

struct Surprises;

impl Behaviour<GunGame> for Surprises {
    type Object = Gun;

    fn player_joined(&self, context: &mut Context<'_, GunGame>, owner: PlayerId, name: &str) {
        if name != ACTOR {
            return;
        }
        let next_timed = Tick(context.rate().ticks(START_MS as f32 / 1e3));
        context.spawn(Gun { owner, surprise: None, jammed_until: Tick(0), next_timed, timed: 0 });
    }

    fn tick(&self, context: &mut Context<'_, GunGame>, this: &mut Gun) {
        let tick_of = |ms: u32| Tick(context.rate().ticks((START_MS + ms) as f32 / 1e3));
        let due = context.game().surprises.iter().find(|(ms, _)| tick_of(*ms) == context.tick());
        match due.map(|(_, surprise)| *surprise) {
            Some(Surprise::Jam) => this.jammed_until = context.after(0.15),
            Some(Surprise::Haste) => this.next_timed = this.next_timed - 2,
            surprise => this.surprise = surprise,
        }
    }
}

struct Firing;

impl Behaviour<GunGame> for Firing {
    type Object = Gun;

    fn tick(&self, context: &mut Context<'_, GunGame>, this: &mut Gun) {
        let (owner, at, ends) = (this.owner, context.tick(), context.after(FLIGHT_SECONDS));
        let label = Label::Surprise(at);
        match this.surprise.take() {
            Some(Surprise::OtherEvent) => context.emit(Ouch(label)),
            Some(Surprise::SameEvent) => context.emit(Fired { label, at }),
            Some(Surprise::OtherSpawn) => _ = context.spawn(Spark(owner)),
            Some(Surprise::SameSpawn) => _ = context.spawn(Bolt { owner, label, ends }),
            _ => {}
        }
        let (trigger, mut labels) = (context.input(owner), Vec::new());
        if trigger.fire.pressed && at >= this.jammed_until {
            labels.extend([Label::Press(2 * trigger.number), Label::Press(2 * trigger.number + 1)]);
        }
        if context.game().has_timer && at >= this.next_timed && this.timed < 8 {
            (this.next_timed, this.timed) = (context.after(TIMER_SECONDS), this.timed + 1);
            labels.push(Label::Timer(this.timed));
        }
        for label in labels {
            context.spawn(Bolt { owner, label, ends });
            context.emit(Fired { label, at });
        }
    }
}

struct Flight;

impl Behaviour<GunGame> for Flight {
    type Object = Bolt;

    fn tick(&self, context: &mut Context<'_, GunGame>, this: &mut Bolt) {
        if context.tick() >= this.ends {
            context.despawn(context.id_of(this));
        }
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
struct GunGame {
    /// By ms from the start.
    surprises: Vec<(u32, Surprise)>,
    has_timer: bool,
}

impl Game for GunGame {
    const NAME: &'static str = "guns";
    type Input = Trigger;
    type Setup = Self;

    fn schema(schema: &mut Schema) {
        schema.object::<Gun>().predicted_by(Prediction::Owner);
        schema.object::<Bolt>().predicted_by(Prediction::Owner);
        schema.object::<Spark>().predicted_by(Prediction::Owner);
        schema.event::<Fired>();
        schema.event::<Ouch>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().at(0, Firing).at(1, Flight).authority_at(-1, Surprises)
    }

    fn setup(&self) -> Self {
        self.clone()
    }

    fn from_setup(setup: Self) -> Result<Self, String> {
        Ok(setup)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    Event(Label),
    Start(Label, Ref<Bolt>),
    Destroy(Label, Ref<Bolt>),
}

fn counts(log: &[Seen]) -> BTreeMap<Seen, usize> {
    log.iter().map(|seen| (*seen, log.iter().filter(|other| *other == seen).count())).collect()
}

/// Each client shows once all that the server made. The first may also show what the server refused.
fn check(conditions: &Conditions, game: &GunGame, presses: &[u32]) -> Result<(), TestCaseError> {
    for &netcode in Netcode::ALL {
        let mut watch = Watch::<Vec<Seen>>::new();
        watch
            .on_event(|log, fired: &Fired, _| log.push(Seen::Event(fired.label)))
            .on_event(|log, ouch: &Ouch, _| log.push(Seen::Event(ouch.0)))
            .on_start::<Bolt>(|log, bolt| log.push(Seen::Start(bolt.object.label, bolt.id)))
            .on_destroy::<Bolt>(|log, bolt| log.push(Seen::Destroy(bolt.object.label, bolt.id)));
        let mut due = presses.iter().peekable();
        let (_, logs) = conditions.play((game.clone(), netcode), &mut watch, |ms| {
            let pressed = due.next_if(|at| **at <= ms).is_some();
            let (tap, none) = (Button { held: false, pressed }, Button::default());
            match game.has_timer && !presses.is_empty() {
                true => Trigger {
                    fire: none,
                    automatic: Button { held: true, pressed: false },
                    jump: tap,
                    number: ms,
                },
                false => Trigger { fire: tap, automatic: none, jump: none, number: ms },
            }
        });
        let made = counts(&logs.server);
        prop_assert!(made.len() > 10 && made.values().all(|count| *count == 1), "{}: {:?}", netcode, made);
        for (client, log) in logs.clients.iter().enumerate() {
            let mut shown = counts(log);
            for seen in made.keys() {
                prop_assert_eq!(shown.remove(seen), Some(1), "{}, client {}: {:?}", netcode, client, seen);
            }
            for (seen, count) in shown {
                let (Seen::Event(label) | Seen::Start(label, _) | Seen::Destroy(label, _)) = seen;
                let is_refused = matches!(label, Label::Press(_)) && !made.contains_key(&Seen::Event(label));
                prop_assert!(client == 0 && is_refused && count == 1, "{}: {} of {:?}", netcode, count, seen);
            }
        }
    }
    Ok(())
}

fn any_surprises(kinds: &'static [Surprise]) -> impl Strategy<Value = Vec<(u32, Surprise)>> {
    prop::collection::vec((0..PLAY_MS, prop::sample::select(kinds)), 5..25)
}

fn any_presses() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::btree_set(0..PLAY_MS, 8..20).prop_map(Vec::from_iter)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_a_press_makes_shows_once_whatever_else_its_object_makes_and_however_late_it_is(
        conditions in any_conditions(),
        surprises in any_surprises(&[
            Surprise::OtherEvent, Surprise::SameEvent, Surprise::OtherSpawn, Surprise::SameSpawn,
        ]),
        presses in any_presses(),
    ) {
        check(&conditions, &GunGame { surprises, has_timer: false }, &presses)?;
    }

    #[test]
    fn a_refused_press_hides_nothing_that_follows_it(
        conditions in any_conditions(),
        surprises in any_surprises(&[Surprise::Jam, Surprise::OtherEvent, Surprise::SameSpawn]),
        presses in any_presses(),
    ) {
        // A late press could be predicted, refused in a resimulation, and then allowed after the jam.
        check(&Conditions { outages: Vec::new(), ..conditions }, &GunGame { surprises, has_timer: false }, &presses)?;
    }

    #[test]
    fn what_a_timer_makes_shows_once_when_a_correction_moves_it(
        conditions in any_conditions(),
        surprises in any_surprises(&[
            Surprise::Haste, Surprise::OtherEvent, Surprise::SameEvent, Surprise::OtherSpawn, Surprise::SameSpawn,
        ]),
    ) {
        check(&conditions, &GunGame { surprises, has_timer: true }, &[])?;
    }

    #[test]
    fn what_a_held_trigger_makes_shows_once_whichever_peer_has_another_press_at_its_tick(
        conditions in any_conditions(),
        surprises in any_surprises(&[Surprise::OtherEvent, Surprise::SameSpawn]),
        jumps in prop::collection::btree_set(0..PLAY_MS, 30..40).prop_map(Vec::from_iter),
    ) {
        check(&conditions, &GunGame { surprises, has_timer: true }, &jumps)?;
    }
}

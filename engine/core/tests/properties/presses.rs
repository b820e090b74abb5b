//! A press reaches the rules once, with the values of its frame, wherever its button is in the input.

use crate::session::*;
use crate::trial::seeded;
use cinderkeep_engine::*;
use proptest::prelude::*;

const TAP: Button = Button { held: false, pressed: true };

#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
struct Cast {
    go: Button,
    spell: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Networked)]
enum Order {
    #[default]
    Wait,
    Build(Option<Cast>),
    Sell {
        confirm: Button,
        price: u8,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Networked)]
struct Input {
    flat: Button,
    nested: Cast,
    optional: Option<Cast>,
    order: Order,
    array: [Cast; 2],
    list: List<Cast, 2>,
    map: Map<u8, Button, 2>,
    /// Differs in every frame.
    aim: u32,
}

const PLACES: u8 = 8;

fn pressing(place: u8, aim: u32) -> Input {
    let cast = Cast { go: TAP, spell: aim as u8 };
    let mut input = Input { aim, ..Input::default() };
    match place {
        0 => input.flat = TAP,
        1 => input.nested = cast,
        2 => input.optional = Some(cast),
        3 => input.order = Order::Build(Some(cast)),
        4 => input.order = Order::Sell { confirm: TAP, price: cast.spell },
        5 => input.array[1] = cast,
        6 => [Cast::default(), cast].into_iter().for_each(|item| input.list.push(item).unwrap()),
        _ => _ = input.map.insert(cast.spell, TAP),
    }
    input
}

impl Input {
    fn has_press(&self) -> bool {
        let ordered = match self.order {
            Order::Wait => None,
            Order::Build(cast) => cast.map(|it| it.go),
            Order::Sell { confirm, .. } => Some(confirm),
        };
        let casts = [&self.nested].into_iter().chain(&self.optional).chain(&self.array).chain(&*self.list);
        let others = [self.flat].into_iter().chain(ordered).chain(self.map.iter().map(|(_, it)| *it));
        casts.map(|it| it.go).chain(others).any(|button| button.pressed)
    }
}

#[derive(Networked)]
struct PressReporter {
    #[net(owner)]
    player: PlayerId,
}

#[derive(Networked)]
struct Pressed(Input);

struct ReportPresses;

impl Behaviour<PressGame> for ReportPresses {
    type Object = PressReporter;

    fn player_joined(&self, context: &mut Context<'_, PressGame>, player: PlayerId, _: &str) {
        context.spawn(PressReporter { player });
    }

    fn tick(&self, context: &mut Context<'_, PressGame>, this: &mut PressReporter) {
        let input = context.input(this.player);
        if input.has_press() {
            context.emit(Pressed(input));
        }
    }
}

struct PressGame;

impl Game for PressGame {
    const NAME: &'static str = "presses";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<PressReporter>().predicted_by(Prediction::Owner);
        schema.event::<Pressed>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().at(0, ReportPresses)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Each burst presses in consecutive frames, which at a high frame rate share a tick.
    #[test]
    fn every_press_arrives_once_and_in_order_with_the_values_of_its_frame(
        conditions in any_conditions(),
        bursts in prop::collection::vec((0..100u32, prop::collection::vec(0..PLACES, 1..=3)), 10),
    ) {
        for &netcode in Netcode::ALL {
            let times = (0..).step_by(PLAY_MS as usize / bursts.len());
            let mut due = (bursts.iter().zip(times))
                .flat_map(|((delay, places), ms)| places.iter().map(move |place| (ms + delay, *place)))
                .peekable();
            let (mut watch, mut made) = (Watch::<Vec<Input>>::new(), Vec::new());
            watch.on_event(|log, pressed: &Pressed, _| log.push(pressed.0.clone()));
            let (sandbox, logs) = conditions.play((PressGame, netcode), &mut watch, |ms| {
                let press = due.next_if(|(at, _)| *at <= ms).map(|(_, place)| pressing(place, ms));
                made.extend(press.clone());
                press.unwrap_or(Input { aim: ms, ..Input::default() })
            });
            prop_assert_eq!(&logs.server, &made, "{}", netcode);
            prop_assert_eq!(&logs.clients[0], &made, "{}", netcode);
            let stats = sandbox.client(0).stats();
            prop_assert_eq!((stats.presses_sent, stats.presses_dropped), (made.len() as u64, 0));
        }
    }
}

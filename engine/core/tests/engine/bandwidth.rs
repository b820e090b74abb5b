use crate::arena::*;
use cinderkeep_engine::*;

rpc!(Notice(String), true);

#[derive(Clone, Networked)]
struct Dice {
    /// Twelve bits that nothing can predict.
    roll: u16,
    sides: u16,
}

struct Rolling;

impl Behaviour<Casino> for Rolling {
    type Object = Dice;

    fn world_loaded(&self, context: &mut Context<'_, Casino>) {
        (0..10).for_each(|_| _ = context.spawn(Dice { roll: 0, sides: 4096 }));
    }

    fn tick(&self, context: &mut Context<'_, Casino>, this: &mut Dice) {
        this.roll = context.random().below(this.sides.into()) as u16;
    }
}

game!(
    Casino,
    |schema| {
        declare(schema);
        schema.object::<Dice>();
        schema.rpc::<Notice>();
    },
    schedule().at(1, Rolling)
);

/// Ten seconds of client 0's profile, whose lines add up to what it received, while client 1 fires all about.
fn profile(netcode: Netcode) -> impl Fn(&str, &str) -> f64 {
    let (mut sandbox, mut random) =
        (started(Casino, ServerConfig::new(netcode), &["rtt=40"; 2]), Random::new(1));
    assert_eq!(sandbox.client(0).bandwidth(), []);
    sandbox.client_mut(0).profile_bandwidth(true);
    let before = sandbox.client(0).stats().bytes_received;
    sandbox.server_mut().broadcast(&Notice("x".repeat(99))).unwrap();
    sandbox.run(seconds(10.0), |client, _| {
        if client == 1 { firing_at(Vec2::X * random.range(0.0..4.0)) } else { Input::default() }
    });
    let (lines, received) =
        (sandbox.client(0).bandwidth(), sandbox.client(0).stats().bytes_received - before);
    assert!((lines.iter().map(|it| it.bytes).sum::<f64>() - received as f64).abs() < 0.01);
    assert!(lines.is_sorted_by(|first, second| first.bytes >= second.bytes));
    move |name, field| {
        lines.iter().find(|it| (it.type_name, &*it.field) == (name, field)).map_or(0.0, |it| it.bytes)
    }
}

#[test]
fn under_snapshots_a_field_costs_about_its_entropy_and_a_constant_one_next_to_nothing() {
    let bytes = profile(Netcode::Snapshots);
    let bits_a_state = |field| bytes("Dice", field) * 8.0 / 6000.0;
    assert!(
        (12.0..13.5).contains(&bits_a_state("roll")) && bits_a_state("sides") < 0.1,
        "{}",
        bits_a_state("roll")
    );
    assert!(bytes("Shot", "number") > 0.0 && bytes("(protocol)", "") > 0.0);
    assert_eq!([bytes("Notice", ""), bytes("Input", "aim")], [100.0, 0.0]);
}

#[test]
fn under_the_other_netcodes_only_inputs_and_calls_cost_anything() {
    for &netcode in Netcode::ALL.iter().filter(|it| **it != Netcode::Snapshots) {
        let bytes = profile(netcode);
        assert!(
            (11.0..25.0).contains(&(bytes("Input", "aim") * 8.0 / 600.0)),
            "{netcode:?} {}",
            bytes("Input", "aim")
        );
        assert_eq!([bytes("Notice", ""), bytes("Dice", "roll"), bytes("Input", "run")], [100.0, 0.0, 0.0]);
    }
}

use crate::arena::*;
use cinderkeep_engine::host::RestoreError;
use cinderkeep_engine::*;

#[derive(Clone, Debug, PartialEq, Networked)]
struct Chest {
    #[net(precision = 0.25)]
    weight: f32,
    opens_at: Tick,
    is_open: bool,
    finder: PlayerId,
    key_in: Option<Ref<Chest>>,
}

struct Chests;

impl Behaviour<Vault> for Chests {
    type Object = Chest;

    fn world_loaded(&self, context: &mut Context<'_, Vault>) {
        let first = Chest {
            weight: 2.5,
            opens_at: context.after(10.0),
            is_open: false,
            finder: player(1),
            key_in: None,
        };
        let key_in = Some(context.spawn(first.clone()));
        context.spawn(Chest { key_in, ..first });
    }

    fn tick(&self, context: &mut Context<'_, Vault>, this: &mut Chest) {
        this.is_open = context.tick() >= this.opens_at;
    }
}

game!(
    Vault,
    |schema| {
        declare(schema);
        schema.object::<Chest>();
    },
    schedule().at(1, Chests)
);

/// The world of two players at 7 s, which the first version of the format stored.
const VERSION_1: &[u8] = include_bytes!("saved-world-1.json");

fn saved_at_7_s() -> Vec<u8> {
    let mut sandbox = started(Vault, ServerConfig::default(), &["rtt=40"; 2]);
    let left = seconds(7.0) - sandbox.now();
    idle(&mut sandbox, left.as_secs_f64());
    sandbox.server().save()
}

fn restore<G: Game>(game: G, saved: &[u8]) -> Result<Server<G>, RestoreError> {
    Server::restore(game, ServerConfig::default(), saved)
}

#[test]
fn a_restored_world_keeps_its_references_and_timers_and_its_players_leave() {
    let saved = saved_at_7_s();
    assert_eq!(restore(Vault, &saved).unwrap().save(), saved);
    for (netcode, saved) in netcodes_with([&saved[..], VERSION_1]) {
        let mut sandbox = Sandbox::new(Server::restore(Vault, ServerConfig::new(netcode), saved).unwrap(), 1);
        sandbox.join(JoinRequest::new("later"), link("rtt=40"));
        for is_open in [false, true] {
            idle(&mut sandbox, 2.0);
            let world = sandbox.client(0).scene().unwrap().world();
            let chests = Vec::from_iter(world.iter::<Chest>());
            assert!(
                matches!(chests[..], [(first, _), (_, second)] if second.key_in == Some(first) && second.is_open == is_open)
            );
            assert!(world.iter::<Pawn>().map(|it| it.1.owner).eq([player(2)]), "{netcode:?}");
        }
        assert_eq!(sandbox.client(0).stats().desyncs, 0);
    }
}

#[test]
fn a_later_build_restores_what_has_the_same_names() {
    #[derive(Debug, PartialEq, Networked)]
    struct Chest {
        is_trapped: bool,
        finder: Option<PlayerId>,
        #[net(precision = 0.001)]
        weight: f64,
    }
    game!(Later, |schema| { _ = schema.object::<Chest>() }, Schedule::new());

    let server = restore(Later, VERSION_1).unwrap();
    let chests = Vec::from_iter(server.world().iter::<Chest>().map(|it| it.1));
    assert_eq!(chests, [&Chest { is_trapped: false, finder: Some(player(1)), weight: 2.5 }; 2]);
}

#[test]
fn a_world_that_cannot_be_restored_says_why() {
    let text = str::from_utf8(VERSION_1).unwrap();
    for (old, new, why) in [
        (r#""version":1"#, r#""version":2"#, "update to open it"),
        ("arena", "chess", "another game, \"chess\""),
        (r#""tick_rate":60"#, r#""tick_rate":30"#, "saved at 30 ticks a second"),
        ("[[1,0],", "[[9,0],", "its ids make no sense"),
        ("[[1,0],2,", "[[1,0],1,", "does not fit its type"),
        (r#""tick":4"#, r#""tick":42900004"#, "run out of ticks"),
        ("]]]}", "", "damaged: EOF"),
    ] {
        let error = restore(Vault, text.replace(old, new).as_bytes()).err().expect(old).to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn no_number_in_a_saved_world_makes_the_engine_panic() {
    game!(
        Still,
        |schema| {
            declare(schema);
            schema.object::<Chest>();
        },
        Schedule::new()
    );

    let (mut random, mut restored) = (Random::new(1), 0);
    let numbers = Vec::from_iter((0..VERSION_1.len()).filter(|it| VERSION_1[*it].is_ascii_digit()));
    for extreme in
        ["0", "-1", "3", "200", "65536", "2147483647", "4278190079", "4294967295", "1e300"].repeat(300)
    {
        let at = numbers[random.below(numbers.len() as u32) as usize];
        let is_digit = |it: &&u8| it.is_ascii_digit();
        let (before, after) = VERSION_1.split_at(at);
        let (start, end) = (
            at - before.iter().rev().take_while(is_digit).count(),
            at + after.iter().take_while(is_digit).count(),
        );
        if let Ok(server) =
            restore(Still, &[&VERSION_1[..start], extreme.as_bytes(), &VERSION_1[end..]].concat())
        {
            let mut sandbox = Sandbox::new(server, 1);
            sandbox.join(JoinRequest::new("p"), link("rtt=0"));
            idle(&mut sandbox, 0.1);
            restored += 1;
        }
    }
    assert!(restored > 500);
}

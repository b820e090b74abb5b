//! A game whose maps are attachments, and whose players and spectators can talk.

use crate::arena::*;
use cinderkeep_engine::*;

#[derive(Clone, Debug, PartialEq)]
pub struct MapGame(pub Option<Bytes>);

pub const BUILT_IN: MapGame = MapGame(None);

/// A map of `size` bytes of noise.
pub fn random_map(seed: u64, size: usize) -> MapGame {
    let mut random = Random::new(seed);
    let mut bytes: Vec<u8> = (0..size.div_ceil(8)).flat_map(|_| random.bits().to_le_bytes()).collect();
    bytes.truncate(size);
    MapGame(Some(bytes.into()))
}

#[derive(Clone, Networked)]
pub struct Absence {
    #[net(owner)]
    player: PlayerId,
}

/// Gives a pawn to each player who is not away.
struct Respawn;

impl Behaviour<MapGame> for Respawn {
    type Object = Session;

    fn player_away(&self, context: &mut Context<'_, MapGame>, player: PlayerId) {
        assert!(context.world().owned_by::<Absence>(player).is_none());
        context.spawn(Absence { player });
    }

    fn player_back(&self, context: &mut Context<'_, MapGame>, player: PlayerId) {
        let (absence, _) = context.world().owned_by::<Absence>(player).unwrap();
        context.despawn(absence);
    }

    fn tick(&self, context: &mut Context<'_, MapGame>, this: &mut Session) {
        let world = context.world();
        if world.owned_by::<Pawn>(this.player).is_none() && world.owned_by::<Absence>(this.player).is_none() {
            context.spawn(new_pawn(this.player, context.id_of(this)));
        }
    }
}

rpc!(Chat(String), true, 5.0, 5);
rpc!(Resign(), true, 5.0, 5);

impl Game for MapGame {
    const NAME: &'static str = "atlas";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Pawn>().predicted_by(Prediction::Owner);
        schema.object::<Session>().lasting();
        schema.object::<Absence>().lasting();
        schema.event::<Shot>();
        schema.rpc::<Chat>();
    }

    fn schedule() -> Schedule<Self> {
        schedule()
            .authority_at(1, Respawn)
            .on_rpc(|context, sender, Chat(text)| {
                let name = context.world().owned_by::<Session>(sender).unwrap().1.name;
                context.broadcast(&Chat(format!("{name}: {text}"))).unwrap();
            })
            .on_rpc(|context, sender, Resign()| {
                assert!(context.world().owned_by::<Session>(sender).is_some());
            })
            .on_spectator_rpc(|context, _, name, Chat(text)| {
                context.broadcast(&Chat(format!("({name}) {text}"))).unwrap();
            })
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(BUILT_IN)
    }

    fn attachment(&self) -> Option<Bytes> {
        self.0.clone()
    }

    fn from_setup_and_attachment((): (), attachment: Bytes) -> Result<Self, String> {
        if attachment == "rubble" { Err("that is no map".into()) } else { Ok(Self(Some(attachment))) }
    }
}

pub fn pawn_owners(world: &World) -> Vec<u32> {
    let mut owners: Vec<_> = world.iter::<Pawn>().map(|(_, it)| it.owner.0).collect();
    owners.sort_unstable();
    owners
}

/// The client has the server's map, moves its pawn, and sees it where the server has it.
#[track_caller]
pub fn assert_playing(sandbox: &mut Sandbox<MapGame>, client: usize) {
    let netcode = sandbox.server().info().netcode;
    idle(sandbox, 3.0);
    assert_eq!(sandbox.client(client).status(), &ClientStatus::Playing, "{netcode}");
    assert!(sandbox.client(client).game() == Some(sandbox.server().game()), "{netcode}");
    let player = sandbox.client(client).player().unwrap();
    let own = |world: &World| world.owned_by::<Pawn>(player).unwrap().1.clone();
    let before = own(sandbox.server().world()).position.x;
    sandbox.run(seconds(1.0), |index, _| running(f32::from(index == client)));
    idle(sandbox, 3.0);
    let truth = own(sandbox.server().world());
    assert!(truth.position.x > before + 1.0, "{netcode}");
    assert_eq!(own(sandbox.client(client).scene().unwrap().world()), truth, "{netcode}");
    assert_eq!(sandbox.client(client).stats().desyncs, 0, "{netcode}");
}

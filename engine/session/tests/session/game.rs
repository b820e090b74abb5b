//! A game in which each player walks along a line, and a player called Bomb makes the rules panic.

use cinderkeep_engine::*;

#[derive(Clone, Default, Networked)]
pub struct Input {
    pub walks: Button,
}

#[derive(Clone, Networked)]
pub struct Walker {
    #[net(owner)]
    pub player: PlayerId,
    pub name: Text<16>,
    pub steps: u32,
    pub score: u32,
}

struct Walking;

impl Behaviour<Walkers> for Walking {
    type Object = Walker;

    fn player_joined(&self, context: &mut Context<'_, Walkers>, player: PlayerId, name: &str) {
        assert_ne!(name, "Bomb", "as the test planned");
        context.spawn(Walker { player, name: Text::truncated(name), steps: 0, score: 0 });
    }

    fn player_left(&self, context: &mut Context<'_, Walkers>, player: PlayerId) {
        if let Some((walker, _)) = context.world().owned_by::<Walker>(player) {
            context.despawn(walker);
        }
    }

    fn tick(&self, context: &mut Context<'_, Walkers>, this: &mut Walker) {
        this.steps += u32::from(context.input(this.player).walks.held);
    }
}

/// It holds the attachment, if there is one.
pub struct Walkers(pub Option<Bytes>);

impl Game for Walkers {
    const NAME: &'static str = "walkers";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Walker>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().authority_at(0, Walking)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self(None))
    }

    fn attachment(&self) -> Option<Bytes> {
        self.0.clone()
    }

    fn from_setup_and_attachment((): (), attachment: Bytes) -> Result<Self, String> {
        Ok(Self(Some(attachment)))
    }
}

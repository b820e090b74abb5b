//! Events that a client predicts and the server never makes.

use cinderkeep_engine::*;
use std::time::Duration;

#[derive(Networked)]
struct Gun {
    #[net(owner)]
    owner: PlayerId,
    jammed: bool,
}

#[derive(Networked)]
struct Bang;

#[derive(Clone, Default, Networked)]
struct Trigger(Button);

struct Fire;

impl Behaviour<Range> for Fire {
    type Object = Gun;

    fn player_joined(&self, context: &mut Context<'_, Range>, owner: PlayerId, _: &str) {
        context.spawn(Gun { owner, jammed: false });
    }

    fn tick(&self, context: &mut Context<'_, Range>, this: &mut Gun) {
        if context.input(this.owner).0.pressed && !this.jammed {
            context.emit(Bang);
        }
    }
}

struct Range;

impl Game for Range {
    const NAME: &'static str = "range";
    type Input = Trigger;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Gun>().predicted_by(Prediction::Owner);
        schema.event::<Bang>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().at(0, Fire)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}

#[test]
fn an_event_that_the_server_refused_does_not_swallow_the_next_one() {
    let mut sandbox = Sandbox::new(Server::new(Range, ServerConfig::default()).unwrap(), 1);
    sandbox.join(JoinRequest::new("shooter"), "rtt=100".parse().unwrap());
    sandbox.run(Duration::from_secs(2), |_, _| Trigger::default());
    let (gun, _) = sandbox.server().world().iter::<Gun>().next().unwrap();
    let (mut watch, mut frames) = (Watch::<Vec<Tick>>::new(), Vec::new());
    watch.on_event(|frames, _: &Bang, scene| frames.push(scene.predicted_tick()));
    for frame in 0..120 {
        sandbox.server_mut().edit(|context| context.get_mut(gun).unwrap().jammed = frame < 30);
        sandbox.advance(Duration::from_millis(17));
        let trigger = Trigger(Button::default().then(frame % 60 == 0));
        watch.dispatch(sandbox.frame(0, &trigger).unwrap(), &mut frames);
    }
    assert_eq!(frames.len(), 2, "one mispredicted and one real, not {frames:?}");
}

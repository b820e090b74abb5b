use crate::arena::*;
use cinderkeep_engine::*;
use std::cell::RefCell;

thread_local!(static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

#[derive(Networked)]
struct Base {}

#[derive(Networked)]
struct Tower {
    #[net(requires)]
    base: Ref<Base>,
}

/// Logs each hook, with how many objects it can see beside its own.
struct Tracer<T>(&'static str, std::marker::PhantomData<T>);

impl<T> Tracer<T> {
    fn log(&self, hook: &str, context: &Context<'_, Traced>) {
        let others = context.world().iter::<Base>().count() + context.world().iter::<Tower>().count();
        LOG.with_borrow_mut(|log| log.push(format!("{hook} {} sees {others}", self.0)));
    }
}

impl<T: Networked> Behaviour<Traced> for Tracer<T> {
    type Object = T;

    fn world_loaded(&self, context: &mut Context<'_, Traced>) {
        self.log("loaded", context);
        if self.0 == "first" {
            let base = context.spawn(Base {});
            context.spawn(Tower { base });
        }
    }

    fn start(&self, context: &mut Context<'_, Traced>, _: &mut T) {
        self.log("start", context);
    }

    fn tick(&self, context: &mut Context<'_, Traced>, _: &mut T) {
        self.log("tick", context);
        if self.0 == "first" && context.tick() == Tick(2) {
            let (base, _) = context.world().iter::<Base>().next().unwrap();
            context.despawn(base);
            self.log("queued", context);
        }
    }

    fn destroy(&self, context: &mut Context<'_, Traced>, _: &mut T) {
        self.log("destroy", context);
    }
}

fn tracer<T>(name: &'static str) -> Tracer<T> {
    Tracer(name, std::marker::PhantomData)
}

game!(
    Traced,
    |schema| {
        schema.object::<Tower>();
        schema.object::<Base>();
    },
    Schedule::new()
        .at(5, tracer::<Tower>("tower"))
        .at(-9, tracer::<()>("first"))
        .at(-1, tracer::<Base>("base"))
);

#[test]
fn world_loaded_runs_before_any_start_and_a_batch_starts_in_order_once_all_of_it_exists() {
    Server::new(Traced, ServerConfig::default()).unwrap();
    let expected = [
        "loaded first sees 0",
        "loaded base sees 0",
        "loaded tower sees 0",
        "start base sees 1",
        "start tower sees 1",
    ];
    assert_eq!(LOG.take(), expected);
}

#[test]
fn ticks_run_in_order_and_a_queued_despawn_destroys_in_reverse_with_its_dependants() {
    let mut sandbox = Sandbox::new(Server::new(Traced, ServerConfig::default()).unwrap(), 0);
    LOG.take();
    sandbox.advance(seconds(0.02));
    assert_eq!(LOG.take(), ["tick first sees 2", "tick base sees 1", "tick tower sees 1"]);
    sandbox.advance(seconds(0.02));
    assert_eq!(
        LOG.take(),
        ["tick first sees 2", "queued first sees 2", "destroy tower sees 1", "destroy base sees 1"]
    );
}

fn presence_logs() -> Logs<String> {
    Logs::new(|watch| {
        watch
            .on_start(|log, pawn: Seen<'_, Pawn>| {
                let session = pawn.scene.world().get(pawn.object.session).expect("a pawn finds its session");
                log.push(format!("+pawn {}", session.player));
            })
            .on_start(|log, session: Seen<'_, Session>| {
                log.push(format!("+session {}", session.object.player))
            })
            .on_destroy(|log, session: Seen<'_, Session>| {
                log.push(format!("-session {}", session.object.player))
            })
            .on_destroy(|log, pawn: Seen<'_, Pawn>| log.push(format!("-pawn {}", pawn.object.owner)))
            .on_world_loaded(|log, _| log.push("loaded".into()))
    })
}

#[test]
fn a_client_gets_world_loaded_then_starts_in_order_and_destroys_in_reverse() {
    let mut sandbox = arena(&["rtt=40"]);
    sandbox.join(JoinRequest::new("second"), link("rtt=40"));
    let mut logs = presence_logs();
    logs.idle(&mut sandbox, 2, 60);
    sandbox.client_mut(0).leave();
    logs.idle(&mut sandbox, 2, 60);
    assert_eq!(
        logs.clients[1],
        ["loaded", "+session 1", "+session 2", "+pawn 1", "+pawn 2", "-pawn 1", "-session 1"]
    );
}

#[test]
fn no_character_starts_before_its_session_on_a_slow_lossy_join() {
    const PLAYERS: u32 = 60;
    for seed in 0..8 {
        let mut server = Server::new(Arena, ServerConfig::default()).unwrap();
        // Sessions fill the first datagrams and pawns the last, so that either can arrive alone.
        server.edit(|context| {
            for number in 100..100 + PLAYERS {
                context
                    .spawn(Session { player: PlayerId(number), name: Text::truncated("a very long name") });
            }
        });
        let mut sandbox = Sandbox::new(server, seed);
        sandbox.join(JoinRequest::new("late"), link("kbps=64,loss=25"));
        let mut logs = presence_logs();
        logs.idle(&mut sandbox, 1, 900);
        let log = &logs.clients[0];
        for number in 100..100 + PLAYERS {
            let at = |what: &str| log.iter().position(|line| *line == format!("+{what} {number}")).unwrap();
            assert!(at("session") < at("pawn"), "seed {seed}");
        }
    }
}

#[test]
fn a_despawn_takes_along_what_requires_it_now_and_not_what_did_when_the_tick_began() {
    let mut server = Server::new(Traced, ServerConfig::default()).unwrap();
    server.edit(|context| {
        let (tower, &Tower { base: former }) = context.world().iter::<Tower>().next().unwrap();
        context.get_mut(tower).unwrap().base = context.spawn(Base {});
        context.despawn(former);
    });
    assert_eq!(server.world().iter::<Tower>().count(), 1);
    server.edit(|context| {
        let (tower, _) = context.world().iter::<Tower>().next().unwrap();
        let doomed = context.spawn(Base {});
        context.get_mut(tower).unwrap().base = doomed;
        context.despawn(doomed);
    });
    assert_eq!((server.world().iter::<Base>().count(), server.world().iter::<Tower>().count()), (1, 0));
}

#[test]
fn an_object_that_requires_a_dead_one_goes_before_it_ticks() {
    let mut sandbox = Sandbox::new(Server::new(Traced, ServerConfig::default()).unwrap(), 0);
    let (base, _) = sandbox.server().world().iter::<Base>().next().unwrap();
    sandbox.server_mut().edit(|context| context.despawn(base));
    sandbox.server_mut().edit(|context| _ = context.spawn(Tower { base }));
    LOG.take();
    sandbox.advance(seconds(0.02));
    assert_eq!(LOG.take(), ["destroy tower sees 0", "tick first sees 0"]);
}

#[test]
fn a_dead_requirement_that_is_replaced_before_the_next_tick_despawns_nothing() {
    let mut sandbox = Sandbox::new(Server::new(Traced, ServerConfig::default()).unwrap(), 0);
    let (dead, _) = sandbox.server().world().iter::<Base>().next().unwrap();
    sandbox.server_mut().edit(|context| context.despawn(dead));
    sandbox.server_mut().edit(|context| _ = context.spawn(Tower { base: dead }));
    sandbox.server_mut().edit(|context| {
        let base = context.spawn(Base {});
        context.for_each_mut(|_, tower: &mut Tower| tower.base = base);
    });
    sandbox.advance(seconds(0.02));
    assert_eq!(sandbox.server().world().iter::<Tower>().count(), 1);
}

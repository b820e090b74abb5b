//! RPCs that are sent just before either end closes, over real QUIC.

use crate::loopback::{PATIENCE, listener};
use crate::{ConnectOptions, Hosted, Remote, Trust};
use cinderkeep_engine::*;
use serde::{Deserialize, Serialize};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// More than one packet, so that a close cannot simply follow it in the same one.
#[derive(Serialize, Deserialize)]
struct Results(Vec<u8>);

impl Rpc for Results {
    const NAME: &'static str = "Results";
}

fn results() -> Results {
    Results(vec![7; 12_000])
}

/// Passes each RPC of a client on to everyone.
struct Echo;

impl Game for Echo {
    const NAME: &'static str = "echo";
    type Input = ();
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.rpc::<Results>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new().on_rpc(|context, _, results: Results| context.broadcast(&results).unwrap())
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}

fn serve(director: impl FnMut(&mut Stage<'_, Echo>) + Send + 'static) -> Hosted {
    let mut server = Server::new(Echo, ServerConfig::default()).unwrap();
    server.set_director(director);
    listener().spawn(server).unwrap()
}

/// Draws frames until `is_done`, which is told how many calls have come so far.
fn play(remote: &mut Remote<Echo>, is_done: impl Fn(&ClientStatus, u32) -> bool) -> u32 {
    let (mut watch, mut calls, began) = (Watch::<u32>::new(), 0, Instant::now());
    watch.on_rpc(|calls, _: Results, _| *calls += 1);
    while !is_done(remote.client().status(), calls) {
        remote.frame(&()).into_iter().for_each(|scene| watch.dispatch(scene, &mut calls));
        assert!(began.elapsed() < PATIENCE, "{:?}", remote.client().status());
        std::thread::sleep(Duration::from_millis(5));
    }
    calls
}

fn join(server: &Hosted) -> Remote<Echo> {
    let options = ConnectOptions::new(server.local_addr().to_string(), JoinRequest::new("Ada"), Trust::Any);
    let mut remote = Remote::connect(options);
    play(&mut remote, |status, _| *status == ClientStatus::Playing);
    remote
}

#[test]
fn an_rpc_arrives_before_a_kick_in_the_same_tick_or_a_shutdown_just_after() {
    for is_kick in [true, false] {
        let ((go, told), (sent, has_sent)) = (mpsc::channel(), mpsc::channel());
        let server = serve(move |stage| {
            if told.try_recv().is_ok() {
                stage.broadcast(&results()).unwrap();
                is_kick.then(|| stage.kick(PlayerId(1), "over"));
                sent.send(()).unwrap();
            }
        });
        let mut remote = join(&server);
        go.send(()).unwrap();
        has_sent.recv_timeout(PATIENCE).unwrap();
        server.stop("over").unwrap();
        assert_eq!(
            play(&mut remote, |status, _| matches!(status, ClientStatus::Closed(it) if it == "over")),
            1
        );
    }
}

#[test]
fn an_rpc_sent_just_before_leaving_reaches_the_rules() {
    let server = serve(|_| {});
    let [mut leaver, mut stayer] = [(); 2].map(|()| join(&server));
    leaver.client_mut().call(&results()).unwrap();
    drop(leaver);
    assert_eq!(play(&mut stayer, |_, calls| calls > 0), 1);
}

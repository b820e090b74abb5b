use crate::arena::*;
use cinderkeep_engine::*;

rpc!(Say(Option<Vec<PlayerId>>, String), true, 10.0, 5);
rpc!(Said(PlayerId, String), true);
rpc!(Ping(u32), false, 100.0, 100);
rpc!(Jumped(u32), true, 100.0, 100);

struct ReportJumps;

impl Behaviour<Talk> for ReportJumps {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, Talk>, this: &mut Pawn) {
        if context.input(this.owner).jump.pressed {
            context.call(&Jumped(this.jumps)).unwrap();
        }
    }
}

fn talk() -> Schedule<Talk> {
    schedule()
        .on_rpc(|context, sender, Say(to, text)| match to {
            Some(players) => context.send(players, &Said(sender, text)).unwrap(),
            None => context.broadcast(&Said(sender, text)).unwrap(),
        })
        .on_rpc(|context, sender, ping: Ping| context.send([sender], &ping).unwrap())
        .on_rpc(|context, sender, Jumped(claimed)| {
            let jumps = context.world().owned_by::<Pawn>(sender).unwrap().1.jumps;
            context.send([sender], &Said(sender, format!("{claimed} of {jumps}"))).unwrap();
        })
}

fn declare_talk(schema: &mut Schema) {
    declare(schema);
    schema.rpc::<Said>();
    schema.rpc::<Ping>();
}

game!(Talk, |schema| { declare_talk(schema) }, talk().at(1, ReportJumps));

fn said_logs() -> Logs<String> {
    Logs::new(|watch| watch.on_rpc(|log, Said(sender, text), _| log.push(format!("{sender}: {text}"))))
}

#[test]
fn calls_reach_one_some_or_all_with_their_true_sender() {
    let mut sandbox = started(Talk, ServerConfig::default(), &["rtt=60"; 3]);
    sandbox.client_mut(1).call(&Say(None, "all".into())).unwrap();
    let some = vec![player(0), player(2), player(2), PlayerId(99)];
    sandbox.client_mut(1).call(&Say(Some(some), "some".into())).unwrap();
    let mut logs = said_logs();
    logs.idle(&mut sandbox, 3, 30);
    assert_eq!(logs.clients, [vec!["2: all", "2: some"], vec!["2: all"], vec!["2: all", "2: some"]]);
}

#[test]
fn reliable_calls_arrive_once_and_in_order_and_unreliable_ones_at_most_once() {
    let mut sandbox = started(Talk, ServerConfig::default(), &["rtt=200,jitter=50,loss=25,duplicate=50"]);
    let mut logs = Logs::new(|watch| {
        watch
            .on_rpc(|log, Said(_, text), _| log.push(Ok(text)))
            .on_rpc(|log, Ping(number), _| log.push(Err(number)))
    });
    for number in 0..100 {
        sandbox.client_mut(0).call(&Say(None, number.to_string())).unwrap();
        sandbox.client_mut(0).call(&Ping(number)).unwrap();
        logs.idle(&mut sandbox, 1, 7);
    }
    logs.idle(&mut sandbox, 1, 300);
    let said: Vec<_> = logs.clients[0].iter().flatten().cloned().collect();
    assert_eq!(said, (0..100).map(|number| number.to_string()).collect::<Vec<_>>());
    let pings: Vec<_> = logs.clients[0].iter().filter_map(|it| it.as_ref().err()).collect();
    assert!((40..75).contains(&pings.len()), "{} pings", pings.len());
    assert_eq!(pings.len(), pings.iter().collect::<std::collections::BTreeSet<_>>().len());
}

#[test]
fn a_client_refuses_calls_that_are_too_fast_too_large_or_too_early() {
    let say = || Say(None, "hi".into());
    assert_eq!(Client::<Talk>::new(JoinRequest::new("early")).call(&say()), Err(RpcError::NotConnected));
    let mut sandbox = started(Talk, ServerConfig::default(), &[""]);
    assert_eq!(sandbox.client_mut(0).call(&Say(None, "x".repeat(16_001))), Err(RpcError::TooLarge));
    let results: Vec<_> = (0..6).map(|_| sandbox.client_mut(0).call(&say())).collect();
    assert_eq!(results, [Ok(()), Ok(()), Ok(()), Ok(()), Ok(()), Err(RpcError::TooFast)]);
    idle(&mut sandbox, 0.11);
    assert_eq!(sandbox.client_mut(0).call(&say()), Ok(()));
}

#[test]
fn every_large_call_that_a_client_accepts_arrives_where_calls_are_passed_on_to_all() {
    let mut sandbox = started(Talk, ServerConfig::new(Netcode::Paced), &["rtt=60"]);
    let results = [(); 3].map(|()| sandbox.client_mut(0).call(&Say(None, "x".repeat(15_000))));
    assert_eq!(results, [Ok(()), Ok(()), Err(RpcError::TooFast)]);
    let mut logs = said_logs();
    logs.idle(&mut sandbox, 1, 120);
    assert_eq!(logs.clients[0].len(), 2);
}

#[test]
fn reconnecting_does_not_refill_the_rate_limits() {
    let mut sandbox = started(Talk, ServerConfig::new(Netcode::Paced), &[]);
    sandbox.server_mut().issue_tickets([1; 32]);
    sandbox.join(JoinRequest::new("p"), link("rtt=20"));
    idle(&mut sandbox, 1.0);
    let say = Say(None, "x".repeat(15_000));
    (0..2).for_each(|_| sandbox.client_mut(0).call(&say).unwrap());
    sandbox.reconnect(0);
    idle(&mut sandbox, 0.5);
    assert_eq!(sandbox.client(0).stats().reconnects, 1);
    assert_eq!(sandbox.client_mut(0).call(&say), Err(RpcError::TooFast));
}

#[test]
fn a_spectators_name_does_not_count_against_its_calls() {
    fn count(context: &mut Context<'_, Audience>, _: PlayerId, _: &str, _: Comment) {
        context.for_each_mut(|_, pawn: &mut Pawn| pawn.shots += 1);
    }
    game!(Audience, |schema| { declare(schema) }, schedule().on_spectator_rpc(count));
    rpc!(Comment(String), true, 1_000.0, 1_000);
    let mut sandbox = started(Audience, ServerConfig::new(Netcode::Paced), &[""]);
    let spectator = sandbox.join(JoinRequest::new(&"n".repeat(32)).spectating(true), link(""));
    idle(&mut sandbox, 1.0);
    (0..1_000).for_each(|_| sandbox.client_mut(spectator).call(&Comment("x".repeat(30))).unwrap());
    idle(&mut sandbox, 1.0);
    assert_eq!(pawn(sandbox.server().world(), 0).shots, 1_000);
}

#[test]
fn the_server_limits_a_client_that_does_not_limit_itself() {
    rpc!(Say(Option<Vec<PlayerId>>, String), true, 1e6, 1_000);
    game!(
        Unlimited,
        |schema| { declare_talk(schema) },
        schedule().on_rpc(|_, _, _: Say| ()).on_rpc(|_, _, _: Ping| ()).on_rpc(|_, _, _: Jumped| ())
    );

    let (mut server, now) = (Server::new(Talk, ServerConfig::default()).unwrap(), seconds(0.0));
    let (mut client, connection) = (Client::<Unlimited>::new(JoinRequest::new("spam")), server.connect(now));
    server.handle(now, connection, client.poll_transmit().unwrap());
    client.handle(now, server.poll_transmit().unwrap().1);
    for _ in 0..1_000 {
        client.call(&Say(None, "spam".into())).unwrap();
        server.handle(now, connection, client.poll_transmit().unwrap());
    }
    server.advance(now);
    server.advance(seconds(0.02));
    let sent = std::iter::from_fn(|| server.poll_transmit());
    assert_eq!(sent.filter(|(_, it)| matches!(it, Packet::Message(_))).count(), 25);
}

#[test]
fn a_call_from_predicted_rules_goes_once_and_is_handled_after_its_tick() {
    let mut sandbox = started(Talk, ServerConfig::default(), &["rtt=150,jitter=20"]);
    let mut logs = said_logs();
    logs.play(&mut sandbox, 1, 2, once(jumping()));
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position.x += 1.0);
    logs.idle(&mut sandbox, 1, 60);
    assert_eq!(logs.clients[0], ["1: 1 of 1"]);
}

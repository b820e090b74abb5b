//! Games of Pong on a virtual clock and a bad link.

use crate::ball_clock::BallClock;
use crate::rules::*;
use cinderkeep_engine::*;
use std::time::Duration;

/// What one client drew in one frame.
struct Frame {
    ball: Vec2,
    /// The side and the height of each paddle.
    paddles: Vec<(f32, f32)>,
}

/// Client `n` is player `n + 1`.
struct Table {
    sandbox: Sandbox<Pong>,
    screens: Vec<(BallClock, Vec<Frame>)>,
}

impl Table {
    fn new(players: usize) -> Self {
        Self::under(Netcode::Snapshots, players)
    }

    fn under(netcode: Netcode, players: usize) -> Self {
        let sandbox = Sandbox::new(Server::new(Pong, ServerConfig::new(netcode)).unwrap(), 1);
        let mut table = Self { sandbox, screens: Vec::new() };
        for _ in 0..players {
            table.sandbox.join(JoinRequest::new("Ada"), "rtt=150,jitter=20,loss=5".parse().unwrap());
            table.screens.push(Default::default());
            table.play(1, &[]);
        }
        table
    }

    /// The clients in `trying` follow the ball as they draw it, and the others dodge it.
    fn play(&mut self, seconds: u64, trying: &[usize]) {
        self.sandbox.run(Duration::from_secs(seconds), |index, client| {
            let (clock, frames) = &mut self.screens[index];
            let Some(scene) = client.scene() else { return Input::default() };
            let Some(ball) = clock.position(scene, 1.0 / 60.0) else { return Input::default() };
            let paddles = scene.world().iter::<Paddle>().map(|(_, it)| (it.side, it.y)).collect();
            frames.push(Frame { ball, paddles });
            let own = scene.world().owned_by::<Paddle>(client.player().unwrap());
            let goal = if trying.contains(&index) { ball.y + 0.5 } else { -ball.y.signum() * HALF_COURT.y };
            Input { down: Axis::new(own.map_or(0.0, |(_, own)| (goal - own.y) * 2.0)) }
        });
    }

    /// Each seated player's number and score, as `client` draws them.
    fn scores(&self, client: usize) -> Vec<(u32, u8)> {
        let world = self.sandbox.client(client).scene().unwrap().world();
        world.iter::<Paddle>().map(|(_, paddle)| (paddle.player.0, paddle.score)).collect()
    }
}

#[test]
fn the_ball_waits_for_a_second_player() {
    let mut table = Table::new(1);
    table.play(5, &[0]);
    assert!(table.screens[0].1.last().is_some_and(|frame| frame.ball == Vec2::ZERO));
}

#[test]
fn on_every_screen_the_ball_never_jumps_and_turns_at_a_paddle() {
    let mut table = Table::new(3);
    table.play(60, &[0, 1]);
    assert_eq!(table.scores(2), [(1, 0), (2, 0)], "a return that a player saw must count");
    for (client, (_, frames)) in table.screens.iter().enumerate() {
        let mut returns = 0;
        for [before, now, after] in frames[frames.len() - 3500..].array_windows() {
            let step = after.ball.distance(now.ball);
            assert!(step < 0.6, "client {client} drew a jump of {step} m");
            if (now.ball.x - before.ball.x) * (after.ball.x - now.ball.x) < 0.0 {
                let (_, y) = now.paddles.iter().find(|(side, _)| *side == now.ball.x.signum()).unwrap();
                assert!((now.ball.x.abs() - BASELINE).abs() < 0.5, "client {client}: at {}", now.ball);
                assert!((now.ball.y - y).abs() < HALF_PADDLE.y + BALL_RADIUS, "client {client}: past {y}");
                returns += 1;
            }
        }
        assert!(returns > 30, "client {client} saw {returns} returns");
    }
}

#[test]
fn a_miss_scores_once_on_both_screens() {
    let mut table = Table::new(2);
    table.play(3, &[1]);
    assert_eq!([table.scores(0), table.scores(1)], [[(1, 0), (2, 1)]; 2]);
}

#[test]
fn the_winner_stays_on_against_whoever_waited_longest() {
    let mut table = Table::new(4);
    for _ in 0..60 {
        if table.scores(3)[0].0 == 1 {
            table.play(1, &[1]);
        }
    }
    assert_eq!(table.scores(3), [(2, 0), (3, 0)]);
}

#[test]
fn a_waiting_player_replaces_one_who_leaves_and_the_game_starts_again() {
    let mut table = Table::new(3);
    table.play(3, &[1]);
    assert_eq!(table.scores(2), [(1, 0), (2, 1)]);
    table.sandbox.client_mut(0).leave();
    table.play(1, &[]);
    assert_eq!(table.scores(2), [(2, 0), (3, 0)]);
    assert_eq!(table.screens[2].1.last().unwrap().ball, Vec2::ZERO);
}

#[test]
fn the_same_rules_play_under_every_netcode() {
    for &netcode in Netcode::ALL {
        let mut table = Table::under(netcode, 2);
        table.play(12, &[]);
        table.sandbox.run(Duration::from_millis(100), |_, _| Input::default());
        let points: u8 = table.scores(0).iter().map(|(_, score)| score).sum();
        assert!(points >= 2 && table.scores(0) == table.scores(1), "{netcode}: {:?}", table.scores(0));
        assert!((0..2).all(|client| table.sandbox.client(client).stats().desyncs == 0), "{netcode}");
    }
}

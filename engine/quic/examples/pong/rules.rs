//! The rules of Pong. Units are metres and seconds, from the centre of the court.

use cinderkeep_engine::*;

pub const HALF_COURT: Vec2 = Vec2::new(13.0, 7.0);
pub const HALF_PADDLE: Vec2 = Vec2::new(0.25, 1.4);
pub const BALL_RADIUS: f32 = 0.25;
/// How far from the net a ball touches a paddle.
pub const BASELINE: f32 = 11.5;
pub const WINNING_SCORE: u8 = 5;
const PADDLE_SPEED: f32 = 14.0;
const SERVE_SPEED: f32 = 10.0;
const TOP_SPEED: f32 = 18.0;

#[derive(Clone, Default, Networked)]
pub struct Input {
    #[net(decays)]
    pub down: Axis,
}

/// Someone in the match, playing or waiting to.
#[derive(Clone, Networked)]
pub struct Participant {
    #[net(owner)]
    pub player: PlayerId,
    pub name: Text<16>,
    pub queued_at: Tick,
}

#[derive(Clone, Networked)]
pub struct Paddle {
    #[net(owner)]
    pub player: PlayerId,
    #[net(requires)]
    pub participant: Ref<Participant>,
    /// −1 on the left and 1 on the right.
    #[net(precision = 1.0)]
    pub side: f32,
    #[net(precision = 1.0 / 256.0, smooth)]
    pub y: f32,
    pub score: u8,
}

/// The ball's path from one stroke on. The default rests at the centre.
#[derive(Clone, Copy, Default, Networked)]
pub struct Flight {
    pub start: Tick,
    #[net(precision = 1.0 / 256.0)]
    pub from: Vec2,
    #[net(precision = 1.0 / 256.0)]
    pub velocity: Vec2,
}

/// Two flights place the ball at any recent moment, and it costs no traffic between strokes.
#[derive(Clone, Default, Networked)]
pub struct Ball {
    pub flight: Flight,
    pub previous: Flight,
}

impl Ball {
    /// Where the ball is at `tick`, which may lie between two ticks.
    pub fn position(&self, tick: f64, rate: TickRate) -> Vec2 {
        let flight = if tick < self.flight.start.0.into() { self.previous } else { self.flight };
        let seconds = (tick - f64::from(flight.start.0)) as f32 * rate.dt();
        let straight = flight.from + flight.velocity * seconds;
        // Bouncing between two walls folds a straight line into a zigzag.
        let wall = HALF_COURT.y - BALL_RADIUS;
        Vec2::new(straight.x, ((straight.y - wall).rem_euclid(4.0 * wall) - 2.0 * wall).abs() - wall)
    }
}

#[derive(Clone, Networked)]
pub struct Stroke {
    pub player: PlayerId,
}

#[derive(Clone, Networked)]
pub struct Victory {
    pub winner: Ref<Participant>,
}

/// Gives each free side to whoever has waited longest, and then starts a new game.
struct Seating;

impl Behaviour<Pong> for Seating {
    type Object = ();

    fn player_joined(&self, context: &mut Context<'_, Pong>, player: PlayerId, name: &str) {
        context.spawn(Participant { player, name: Text::truncated(name), queued_at: context.tick() });
    }

    fn player_left(&self, context: &mut Context<'_, Pong>, player: PlayerId) {
        if let Some((participant, _)) = context.world().owned_by::<Participant>(player) {
            context.despawn(participant);
        }
    }

    fn tick(&self, context: &mut Context<'_, Pong>, (): &mut ()) {
        let world = context.world();
        let free = [-1.0, 1.0].into_iter().find(|side| paddle_on(world, *side).is_none());
        let waiting =
            world.iter::<Participant>().filter(|(_, it)| world.owned_by::<Paddle>(it.player).is_none());
        let next =
            waiting.min_by_key(|(_, it)| it.queued_at).map(|(participant, it)| (participant, it.player));
        let (Some(side), Some((participant, player))) = (free, next) else { return };
        if let Some(opponent) = paddle_on(world, -side).and_then(|paddle| context.get_mut(paddle)) {
            opponent.score = 0;
        }
        context.spawn(Paddle { player, participant, side, y: 0.0, score: 0 });
    }
}

/// Moves a paddle and returns the ball. Its player predicts both, so a return shows at once.
struct Play;

impl Behaviour<Pong> for Play {
    type Object = Paddle;

    fn tick(&self, context: &mut Context<'_, Pong>, this: &mut Paddle) {
        let limit = HALF_COURT.y - HALF_PADDLE.y;
        let step = context.input(this.player).down.value() * PADDLE_SPEED * context.dt();
        this.y = (this.y + step).clamp(-limit, limit);

        let (tick, rate) = (context.tick(), context.rate());
        let Some(ball) = context.world().iter::<Ball>().map(|(id, _)| id).next() else { return };
        let Some(ball) = context.get_mut(ball) else { return };
        let [before, now] = [tick - 1, tick].map(|tick| ball.position(tick.0.into(), rate));
        let arrives = before.x * this.side < BASELINE && now.x * this.side >= BASELINE;
        let off_centre = (now.y - this.y) / (HALF_PADDLE.y + BALL_RADIUS);
        if arrives && off_centre.abs() <= 1.0 {
            let speed = (ball.flight.velocity.x.abs() + 0.5).min(TOP_SPEED);
            let velocity = Vec2::new(-this.side, off_centre) * speed;
            *ball = Ball { flight: Flight { start: tick, from: now, velocity }, previous: ball.flight };
            context.emit(Stroke { player: this.player });
        }
    }
}

/// Serves and scores. The loser of a game goes to the back of the queue.
struct Referee;

impl Behaviour<Pong> for Referee {
    type Object = Ball;

    fn world_loaded(&self, context: &mut Context<'_, Pong>) {
        context.spawn(Ball::default());
    }

    fn tick(&self, context: &mut Context<'_, Pong>, this: &mut Ball) {
        let (now, world) = (context.tick(), context.world());
        let x = this.position(now.0.into(), context.rate()).x;
        let (Some(near), Some(far)) = (paddle_on(world, x.signum()), paddle_on(world, -x.signum())) else {
            *this = Ball::default();
            return;
        };
        if this.flight.velocity == Vec2::ZERO {
            serve(context, this, -1.0, 2.0);
        } else if x.abs() > HALF_COURT.x + 3.0 {
            serve(context, this, x.signum(), 1.0);
            let Some(scorer) = context.get_mut(far) else { return };
            scorer.score += 1;
            if let Paddle { score: WINNING_SCORE, participant: winner, .. } = *scorer {
                let loser = context.world().get(near).map(|paddle| paddle.participant);
                if let Some(loser) = loser.and_then(|participant| context.get_mut(participant)) {
                    loser.queued_at = now;
                }
                context.despawn(near);
                context.emit(Victory { winner });
                *this = Ball::default();
            }
        }
    }
}

fn serve(context: &mut Context<'_, Pong>, ball: &mut Ball, side: f32, wait_seconds: f32) {
    let velocity = Vec2::new(side, context.random().range(-0.5..0.5)) * SERVE_SPEED;
    let flight = Flight { start: context.after(wait_seconds), from: Vec2::ZERO, velocity };
    *ball = Ball { flight, previous: Flight::default() };
}

fn paddle_on(world: &World, side: f32) -> Option<Ref<Paddle>> {
    world.iter::<Paddle>().find(|(_, paddle)| paddle.side == side).map(|(id, _)| id)
}

pub struct Pong;

impl Game for Pong {
    const NAME: &'static str = "pong 1";
    type Input = Input;
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Participant>();
        schema.object::<Paddle>().predicted_by(Prediction::Owner);
        schema.object::<Ball>().predicted_by(Prediction::Everyone);
        schema.event::<Stroke>();
        schema.event::<Victory>();
    }

    fn schedule() -> Schedule<Self> {
        // Seating comes last, so that the referee sees a side empty before it is filled.
        Schedule::new().at(0, Play).authority_at(10, Referee).authority_at(20, Seating)
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}

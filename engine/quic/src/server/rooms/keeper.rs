//! The life of a room: asleep, playing, failed and opened again, or closed.

use super::directory::Directory;
use super::matches::Factory;
use super::orders::{Answer, Arrival, Order, Orders};
use super::room::{FAILED, Failed, Room};
use super::threads::Threads;
use cinderkeep_engine::{Game, Packet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::{sleep, sleep_until, timeout_at};

/// How long a room that failed waits before it plays for nobody, since it may fail again at once.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(10);

/// A whole tick's worth of a download at once would be a queue in itself.
const DOWNLOAD_INTERVAL: Duration = Duration::from_millis(4);

/// What becomes of a room.
pub(super) enum Tenure<G: Game> {
    /// It sleeps while it is empty, and is made anew if it fails.
    Named(Factory<G>),
    /// It closes once it is empty, or fails.
    Pooled,
    /// It cannot be made again, so its failure stops the server.
    Only,
}

/// Why a room is not playing.
enum Break {
    Empty,
    Stopped,
    Failed,
}

impl From<Failed> for Break {
    fn from(Failed: Failed) -> Self {
        Self::Failed
    }
}

pub(super) struct Keeper<G: Game> {
    pub room: Box<Room<G>>,
    pub orders: Orders<G>,
    pub tenure: Tenure<G>,
}

impl<G: Game> Keeper<G> {
    /// Ends when the room is gone for good, and its match has been dropped.
    pub async fn run(self, directory: Arc<Directory<G>>, threads: Arc<Threads>) {
        let Self { mut room, mut orders, tenure } = self;
        let (name, mut rests_until) = (room.name.clone(), Instant::now());
        loop {
            let mut outcome = doze(&mut room, &mut orders, rests_until).await;
            if outcome.is_ok() {
                let playing = async move { (play(&mut room, &mut orders).await, room, orders) };
                // Only the end of the runtime takes a room away.
                let Some(played) = threads.run(playing).await else { return };
                (outcome, room, orders) = played;
            }
            match (outcome, &tenure) {
                (Ok(()) | Err(Break::Empty), Tenure::Named(_) | Tenure::Only) => continue,
                (Err(Break::Failed), Tenure::Named(factory)) => {
                    discard(room).await;
                    let Some(fresh) = reopen(&name, factory, &mut orders, &directory).await else { return };
                    (room, rests_until) = (fresh, Instant::now() + REST_AFTER_FAILURE);
                    continue;
                }
                (Err(Break::Failed), Tenure::Only) => directory.fail(),
                (_, Tenure::Pooled) => {
                    directory.remove_room(&name);
                    tracing::info!(room = %name, "closed");
                }
                (Err(Break::Stopped), _) => {}
            }
            orders.close();
            while let Ok(order) = orders.try_recv() {
                if let Order::Admit(_, reply) = order {
                    let _ = reply.send(Answer::TryAnother);
                }
            }
            return discard(room).await;
        }
    }
}

/// Answers orders, with no timer running, until the room has a reason to play.
async fn doze<G: Game>(
    room: &mut Room<G>,
    orders: &mut Orders<G>,
    rests_until: Instant,
) -> Result<(), Break> {
    while !room.has_people() {
        let order = match room.is_always_on() {
            true if Instant::now() >= rests_until => break,
            true => match timeout_at(rests_until.into(), orders.recv()).await {
                Ok(order) => order,
                Err(_rested) => break,
            },
            false => orders.recv().await,
        };
        obey(room, order)?;
    }
    Ok(())
}

/// Ticks until there is a reason not to.
async fn play<G: Game>(room: &mut Room<G>, orders: &mut Orders<G>) -> Result<(), Break> {
    room.guard(Room::wake)?;
    let mut is_behind = false;
    let mut due = std::pin::pin!(sleep_until(room.deadline().into()));
    loop {
        tokio::select! {
            biased;
            () = &mut due => {
                // What has reached the socket belongs to this tick. A room that is behind lets others run too.
                if room.gather() || is_behind {
                    tokio::task::yield_now().await;
                }
                // A room that is always behind must still answer.
                for _ in 0..orders.len() {
                    let Ok(order) = orders.try_recv() else { break };
                    obey(room, Some(order))?;
                }
                room.guard(Room::tick)?;
                // Only after a tick, which tells the rules who has left.
                if !room.has_people() && !room.is_always_on() {
                    room.guard(Room::sleep)?;
                    return Err(Break::Empty);
                }
                is_behind = room.deadline() <= Instant::now();
                due.as_mut().reset(room.deadline().into());
            }
            order = orders.recv() => obey(room, order)?,
            Some(arrival) = room.arrivals.recv() => room.guard(|room| room.take(arrival))?,
            () = sleep(DOWNLOAD_INTERVAL), if room.has_downloads => room.guard(Room::send_downloads)?,
        }
    }
}

fn obey<G: Game>(room: &mut Room<G>, order: Option<Order<G>>) -> Result<(), Break> {
    match order.ok_or(Break::Stopped)? {
        Order::Admit(_, reply) if reply.is_closed() => {}
        Order::Admit(applicant, reply) => {
            if let Err(Answer::Admitted(line)) = reply.send(room.guard(|room| room.admit(&applicant))?) {
                let packet = Packet::Close("the room took too long to answer".into());
                room.guard(|room| {
                    room.take(Arrival { connection: line.connection, at: Instant::now(), packet })
                })?;
            }
        }
        Order::Visit(visit) => room.guard(visit)?,
        Order::Stop(reason) => {
            // Whether or not this fails, the room is over.
            let _ = room.guard(|room| {
                room.server().shut_down(&reason);
                room.flush();
                room.sleep();
            });
            return Err(Break::Stopped);
        }
    }
    Ok(())
}

/// Tries at once, and then after each client that it has had to turn away. `None` if the server stops.
async fn reopen<G: Game>(
    name: &str,
    factory: &Factory<G>,
    orders: &mut Orders<G>,
    directory: &Arc<Directory<G>>,
) -> Option<Box<Room<G>>> {
    loop {
        if let Some(the_match) = factory.make(name).await {
            let mut room = Box::new(Room::new(name.into(), None, the_match, directory.clone()));
            if room.guard(Room::report).is_ok() {
                tracing::info!(room = %name, "opened again");
                return Some(room);
            }
            discard(room).await;
        }
        match orders.recv().await? {
            Order::Admit(applicant, reply) => _ = reply.send(applicant.refuse(FAILED)),
            Order::Visit(_) => {}
            Order::Stop(_) => return None,
        }
    }
}

/// A match may wait for a disk as it is dropped, or panic.
pub(super) async fn discard<G: Game>(room: Box<Room<G>>) {
    let _ = tokio::task::spawn_blocking(move || drop(room)).await;
}

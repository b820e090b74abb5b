//! The program that runs a server, as the match calls it.

mod commands;
mod context;
mod login;

pub(super) use commands::CommandQueue;
pub use commands::CommandSender;
pub(super) use context::HostRequests;
pub use context::{Call, HostContext};
pub(super) use login::{Acceptance, AnyAccount, LoginAnswer, Peer};
pub use login::{Login, Proof};

use crate::{Game, JoinRequest, PlayerId, Stage};
use std::{any::Any, sync::mpsc::Receiver};

/// What surrounds a match: logins, saved progress, private messages. Give it to
/// [`Server::set_host`](crate::Server::set_host).
///
/// Unlike the rules, it runs only on the server and only once, under every netcode. So it may keep any state, log and
/// save. It runs within the tick, so hand slow work to another thread, and let that answer with a [`Login`] or a
/// [`CommandSender`]. It changes the world only by [commands](crate::Schedule::on_command).
///
/// ```
/// # use cinderkeep_engine::{host::*, *};
/// # #[derive(Networked)] struct Hero { #[net(owner)] player: PlayerId, gold: u32 }
/// # #[derive(serde::Serialize, serde::Deserialize)] struct GiveGold(PlayerId, u32);
/// # impl Rpc for GiveGold { const NAME: &'static str = "GiveGold"; }
/// # use std::collections::HashMap;
/// struct Bank(HashMap<Vec<u8>, u32>);
///
/// impl<G: Game> Host<G> for Bank {
///     type Account = Vec<u8>;
///
///     fn log_in(&mut self, login: Login<Vec<u8>>) {
///         let token = login.credentials().to_vec();
///         if self.0.contains_key(&token) { login.accept(token) } else { login.refuse("unknown token") }
///     }
///
///     fn player_joined(&mut self, context: &mut HostContext<'_, G>, player: PlayerId, token: &mut Vec<u8>) {
///         context.command(&GiveGold(player, self.0[token])).expect("it is small");
///     }
///
///     fn player_leaving(&mut self, context: &mut HostContext<'_, G>, player: PlayerId, token: &mut Vec<u8>) {
///         if let Some((_, hero)) = context.world().owned_by::<Hero>(player) {
///             self.0.insert(token.clone(), hero.gold);
///         }
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Host<G: Game>: Send + 'static {
    /// What it keeps of a player or spectator, such as their row in a database. It lasts through reconnections and
    /// changes of seat, is never sent, and is dropped once they have gone or have found the match full.
    /// No callback runs when a spectator goes, so save anything of theirs in its `Drop`.
    type Account: Send + 'static;

    /// Decides on a newcomer whose version and password are right, now or later. Until then they hold no place and are
    /// sent nothing. A client that reconnects to its place does not log in again.
    fn log_in(&mut self, login: Login<Self::Account>);

    /// Runs when an accepted login has got its place, as a player or a spectator, and so its id.
    /// They are among [`Stage::people`] from now until they go.
    fn admitted(&mut self, player: PlayerId, account: &mut Self::Account) {}

    /// Runs when a person has taken a seat, after the rules' `player_joined`. Its commands apply at once, before any
    /// `tick`, so this is where their saved data goes to the rules.
    fn player_joined(
        &mut self,
        context: &mut HostContext<'_, G>,
        player: PlayerId,
        account: &mut Self::Account,
    ) {
    }

    /// Runs when a person leaves their seat in any way, before the rules' `player_left`. The world has their last state.
    fn player_leaving(
        &mut self,
        context: &mut HostContext<'_, G>,
        player: PlayerId,
        account: &mut Self::Account,
    ) {
    }

    /// Takes an RPC that is [declared for the host](crate::Schema::host_rpc), in order with its sender's others.
    fn receive_call(
        &mut self,
        context: &mut HostContext<'_, G>,
        call: Call<'_>,
        account: &mut Self::Account,
    ) {
    }

    /// Runs before every tick, as a [director](crate::Server::set_director) does, to play bots or load the next world.
    fn before_tick(&mut self, stage: &mut Stage<'_, G>) {}

    /// Runs after every tick. [`HostContext::events`] has what the rules have emitted, such as the end of the match.
    fn after_tick(&mut self, context: &mut HostContext<'_, G>) {}

    /// Runs once when the server [shuts down](crate::Server::shut_down), after a last tick in which everyone has left.
    /// That tick has no `before_tick`, and no command applies after it.
    fn shutting_down(&mut self, context: &mut HostContext<'_, G>) {}
}

/// What a host is told about a person.
pub(super) enum PersonEvent<'a> {
    Joined,
    Leaving,
    Call(Call<'a>),
}

/// A host with its type of account erased.
pub(super) trait AnyHost<G: Game>: Any + Send {
    fn begin_login(&mut self, request: &JoinRequest, peer: Peer) -> Receiver<LoginAnswer>;
    fn admitted(&mut self, player: PlayerId, account: &mut AnyAccount);
    fn notify(
        &mut self,
        context: &mut HostContext<'_, G>,
        player: PlayerId,
        event: PersonEvent<'_>,
        account: &mut AnyAccount,
    );
    fn before_tick(&mut self, stage: &mut Stage<'_, G>);
    fn after_tick(&mut self, context: &mut HostContext<'_, G>);
    fn shutting_down(&mut self, context: &mut HostContext<'_, G>);
}

impl<G: Game, H: Host<G>> AnyHost<G> for H {
    fn begin_login(&mut self, request: &JoinRequest, peer: Peer) -> Receiver<LoginAnswer> {
        let (login, answer) = Login::new(request.clone(), peer);
        self.log_in(login);
        answer
    }

    fn admitted(&mut self, player: PlayerId, account: &mut AnyAccount) {
        Host::admitted(self, player, downcast(account));
    }

    fn notify(
        &mut self,
        context: &mut HostContext<'_, G>,
        player: PlayerId,
        event: PersonEvent<'_>,
        account: &mut AnyAccount,
    ) {
        let account = downcast(account);
        match event {
            PersonEvent::Joined => self.player_joined(context, player, account),
            PersonEvent::Leaving => self.player_leaving(context, player, account),
            PersonEvent::Call(call) => self.receive_call(context, call, account),
        }
    }

    fn before_tick(&mut self, stage: &mut Stage<'_, G>) {
        Host::before_tick(self, stage);
    }

    fn after_tick(&mut self, context: &mut HostContext<'_, G>) {
        Host::after_tick(self, context);
    }

    fn shutting_down(&mut self, context: &mut HostContext<'_, G>) {
        Host::shutting_down(self, context);
    }
}

fn downcast<A: 'static>(account: &mut AnyAccount) -> &mut A {
    account.downcast_mut().expect("a server has one host, whose logins made every account")
}

//! What passes between clients and the host outside the rules: match commands, votes, results and callouts.
//!
//! `cinderkeep-host` acts on them. None is part of the simulation, so they reach only whom they are for under every netcode.

mod callouts;
mod commands;
mod options;
mod results;
mod room;

pub use callouts::{Callout, CalloutKind, CalloutShown, TeammatePositions};
pub use commands::{Ballot, ChangeTiming, MatchCommand, OpenVote, VoteKind, VoteStatus};
pub use options::{MatchOptions, Setting};
pub use results::{
    Award, AwardKind, MatchReport, MatchStats, Poll, PollChoice, PollCounts, PollPick, TallyLine,
};
pub use room::{MapChoice, PeopleInfo, Role, RoomInfo};

use cinderkeep_engine::Schema;

pub(crate) fn declare(schema: &mut Schema) {
    schema.host_rpc::<MatchCommand>();
    schema.host_rpc::<Ballot>();
    schema.host_rpc::<PollPick>();
    schema.host_rpc::<Callout>();
    schema.rpc::<RoomInfo>();
    schema.rpc::<PeopleInfo>();
    schema.rpc::<VoteStatus>();
    schema.rpc::<MatchReport>();
    schema.rpc::<Poll>();
    schema.rpc::<PollCounts>();
    schema.rpc::<CalloutShown>();
    schema.rpc::<TeammatePositions>();
}

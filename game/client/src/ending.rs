//! Why a match or a replay gives the window back.

use cinderkeep_quic::ChangedCertificate;

pub enum Ending {
    Left,
    Quit,
    NeverJoined(String),
    Untrusted(Box<ChangedCertificate>),
    Disconnected(String),
}

//! The errors of a read that are no failure of the socket.

use std::io::{self, ErrorKind};

/// Windows fails a read to say that an earlier packet met a closed port, ran out of hops or found no route,
/// and for a packet that is larger than the buffer.
pub(crate) fn is_about_one_peer(error: &io::Error) -> bool {
    const WSAEMSGSIZE: i32 = 10040;
    const WSAENETRESET: i32 = 10052;
    matches!(
        error.kind(),
        ErrorKind::ConnectionReset | ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable
    ) || matches!(error.raw_os_error(), Some(WSAEMSGSIZE | WSAENETRESET))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_of_a_packet_that_went_astray_is_no_failure_of_the_socket() {
        let astray = [
            ErrorKind::ConnectionReset.into(),
            ErrorKind::HostUnreachable.into(),
            io::Error::from_raw_os_error(10052),
        ];
        assert!(astray.iter().all(is_about_one_peer));
        assert!(!is_about_one_peer(&ErrorKind::InvalidInput.into()));
    }
}

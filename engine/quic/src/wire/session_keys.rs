//! Secrets of one TLS session, which the client reaches through quinn and the server through its own driver.

/// Either end of a TLS session, which can derive secrets that only the two know.
pub(crate) trait SessionKeys {
    /// False before the handshake is done.
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool;
}

impl SessionKeys for quinn::Connection {
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool {
        self.export_keying_material(output, label, context).is_ok()
    }
}

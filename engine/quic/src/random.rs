//! Secrets from the system.

pub(crate) fn secret() -> [u8; 32] {
    let secret = ring::rand::generate(&ring::rand::SystemRandom::new());
    secret.expect("the system has randomness, or TLS could not work either").expose()
}

pub(crate) fn id() -> u64 {
    let [a, b, c, d, e, f, g, h, ..] = secret();
    u64::from_be_bytes([a, b, c, d, e, f, g, h])
}

use super::{DialError, Dialled, race};
use crate::loopback::{self, PATIENCE};
use crate::wire::{Purpose, settings};
use crate::{ChangedCertificate, Fingerprint, Identity, Trust};
use quinn::crypto::rustls::QuicServerConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use std::{net::SocketAddr, sync::Arc};

async fn dial(address: &str, trust: &Trust) -> Result<Dialled, DialError> {
    super::dial(Purpose::Play, address, trust, None).await
}

fn serve(tls: Arc<QuicServerConfig>) -> SocketAddr {
    serve_on_endpoint(tls).local_addr().unwrap()
}

/// Shakes hands with whoever comes, until the test's runtime ends.
fn serve_on_endpoint(tls: Arc<QuicServerConfig>) -> quinn::Endpoint {
    let endpoint = loopback::server(tls);
    let accepting = endpoint.clone();
    tokio::spawn(async move {
        let mut held = Vec::new();
        while let Some(incoming) = accepting.accept().await {
            held.push(incoming.await);
        }
    });
    endpoint
}

fn certificate_and_key() -> (CertificateDer<'static>, PrivateKeyDer<'static>) {
    let made = rcgen::generate_simple_self_signed([]).unwrap();
    (made.cert.into(), made.signing_key.into())
}

/// Unlike an [`Identity`], it does not check that the key belongs to the certificate.
fn tls(
    certificate: CertificateDer<'static>,
    key: PrivateKeyDer<'static>,
    alpn: &[u8],
) -> Arc<QuicServerConfig> {
    let provider = crate::trust::provider();
    let key = CertifiedKey::new(vec![certificate], provider.key_provider.load_private_key(key).unwrap());
    let mut tls = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
    tls.alpn_protocols = vec![alpn.into()];
    Arc::new(tls.try_into().unwrap())
}

#[tokio::test]
async fn the_right_certificate_is_refused_without_its_key() {
    let ((certificate, key), (_, other_key)) = (certificate_and_key(), certificate_and_key());
    let trust = Trust::Only(Fingerprint::of(&certificate));
    let real = serve(tls(certificate.clone(), key, Purpose::Play.alpn()));
    let copy = serve(tls(certificate, other_key, Purpose::Play.alpn()));
    dial(&real.to_string(), &trust).await.unwrap();
    let error = dial(&copy.to_string(), &trust).await.unwrap_err().to_string();
    assert!(error.contains("BadSignature"), "{error}");
}

#[tokio::test]
async fn only_the_named_certificate_is_accepted() {
    let address = serve(Identity::ephemeral().unwrap().tls).to_string();
    let refused = dial(&address, &Trust::Only(Fingerprint::of(b"another"))).await;
    assert!(matches!(refused, Err(DialError::Unexpected { .. })), "{refused:?}");
}

#[tokio::test]
async fn a_server_with_another_protocol_is_called_another_version() {
    let (certificate, key) = certificate_and_key();
    let address = serve(tls(certificate, key, b"cinderkeep/0")).to_string();
    let error = dial(&address, &Trust::Any).await.unwrap_err().to_string();
    assert!(error.contains("another version"), "{error}");
}

#[tokio::test]
async fn a_name_whose_first_address_is_silent_connects_by_the_second() {
    let (silent, answering) = (loopback::socket(), serve(Identity::ephemeral().unwrap().tls));
    let addresses = vec![silent.local_addr().unwrap(), answering];
    let dialled = race(Purpose::Play, addresses, None, tokio::time::Instant::now() + PATIENCE).await.unwrap();
    assert_eq!(dialled.connection.remote_address(), answering);
}

/// What `dial` finds changed about the server at `address`.
async fn changed(address: &str, trust: &Trust) -> ChangedCertificate {
    match dial(address, trust).await {
        Err(DialError::Changed(changed)) => *changed,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn trusting_anew_pins_the_certificate_that_was_shown_and_no_later_one() {
    let folder = tempfile::tempdir().unwrap();
    let trust = Trust::Remember(folder.path().into());
    let [first, second, third] = [(); 3].map(|()| Identity::ephemeral().unwrap());
    let endpoint = serve_on_endpoint(first.tls.clone());
    let address = endpoint.local_addr().unwrap().to_string();
    let switch_to = |it: &Identity| endpoint.set_server_config(Some(settings::server(it.tls.clone())));
    dial(&address, &trust).await.unwrap();

    switch_to(&second);
    let warning = changed(&address, &trust).await;
    assert_eq!(warning.server(), address);
    assert_eq!((warning.known(), warning.shown()), (first.fingerprint(), second.fingerprint()));

    // While the player reads the warning.
    switch_to(&third);
    warning.trust_anew().unwrap();
    let warning = changed(&address, &trust).await;
    assert_eq!((warning.known(), warning.shown()), (second.fingerprint(), third.fingerprint()));

    switch_to(&second);
    dial(&address, &trust).await.unwrap();
}

#[tokio::test]
async fn a_refusal_without_a_handshake_is_shown_as_a_busy_server() {
    let (network, address) = loopback::network();
    let (address, refuse) = (address.to_string(), async { network.refuse(network.next_incoming().await) });
    let error = tokio::join!(dial(&address, &Trust::Any), refuse).0.unwrap_err().to_string();
    assert!(error.ends_with("taking no more connections; try again later"), "{error}");
}

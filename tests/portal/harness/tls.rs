//! Certificates from an authority of the test's own, and TLS in front of a site.

use std::{fs, net::SocketAddr, path::Path, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

/// Writes `<name>.pem` for a new authority, and the `certificate.pem` and `key.pem` that it gives the host.
pub fn certify(folder: &Path, name: &str, host: &str) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    // OpenSSL takes a certificate with its issuer's name for self-signed.
    authority.distinguished_name.push(DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new([host.into()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    for (file, text) in [
        (name, authority.pem()),
        ("certificate", certificate.pem()),
        ("key", key.serialize_pem()),
    ] {
        fs::write(folder.join(file).with_extension("pem"), text).unwrap();
    }
}

/// Serves the site over TLS alone, with the folder's certificate. Returns the port.
pub async fn serve_tls(folder: &Path, site: SocketAddr) -> u16 {
    let certificate = CertificateDer::from_pem_file(folder.join("certificate.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join("key.pem")).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let handshake = acceptor.accept(client);
            tokio::spawn(async move {
                let mut client = handshake.await?;
                tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(site).await?)
                    .await
            });
        }
    });
    port
}

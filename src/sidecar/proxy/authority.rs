//! The proxy's own certificate authority. It makes a certificate for each site that a crawler opens a tunnel to.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use jiff::{Timestamp, tz::Offset};
use moka::future::Cache;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, PublicKeyData, SerialNumber,
};
use rustls::{
    ServerConfig,
    crypto::{CryptoProvider, aws_lc_rs},
    pki_types::PrivateKeyDer,
    sign::{CertifiedKey, SigningKey, SingleCertAndKey},
};
use url::Url;

use crate::{crawler::Clock, names::host_of};

const DAY: Duration = Duration::from_secs(86_400);
const MOST_KEPT: u64 = 2000;

pub struct Authority {
    issuer: Issuer<'static, KeyPair>,
    /// All sites' certificates have one key, which lives only as long as the process.
    site_key: KeyPair,
    site_signer: Arc<dyn SigningKey>,
    provider: Arc<CryptoProvider>,
    configs: Cache<String, Arc<ServerConfig>>,
    clock: Clock,
}

impl Authority {
    /// Uses `ca.key` and `ca.pem` in the folder, and makes them if there is no key yet.
    pub fn open(folder: &Path, clock: Clock) -> anyhow::Result<Self> {
        let (key_file, certificate_file) = (folder.join("ca.key"), folder.join("ca.pem"));
        fs::create_dir_all(folder)?;
        if !key_file.try_exists()? {
            // A certificate that is left from a deleted key would not fit the new one.
            _ = fs::remove_file(&certificate_file);
            write_whole(&key_file, &KeyPair::generate()?.serialize_pem(), 0o600)?;
        }
        let key = KeyPair::from_pem(&fs::read_to_string(&key_file)?)
            .context("ca.key is damaged; delete it to get a new one")?;
        // Clients find an issuer by its name, so each proxy's must differ.
        let name = format!(
            "botportal proxy {:08x}",
            xxhash_rust::xxh3::xxh3_64(key.der_bytes()) as u32
        );
        let mut own = params(&name, clock.now(), 3650);
        own.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        own.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
        if !certificate_file.try_exists()? {
            write_whole(&certificate_file, &own.self_signed(&key)?.pem(), 0o644)?;
        }
        let (site_key, provider) = (
            KeyPair::generate()?,
            Arc::new(aws_lc_rs::default_provider()),
        );
        Ok(Self {
            site_signer: provider
                .key_provider
                .load_private_key(PrivateKeyDer::Pkcs8(site_key.serialize_der().into()))?,
            issuer: Issuer::new(own, key),
            configs: Cache::builder()
                .max_capacity(MOST_KEPT)
                .time_to_live(DAY)
                .build(),
            site_key,
            provider,
            clock,
        })
    }

    pub(super) async fn config_for(
        &self,
        site: &Url,
    ) -> Result<Arc<ServerConfig>, Arc<anyhow::Error>> {
        let host = host_of(site).trim_matches(['[', ']']);
        self.configs
            .try_get_with_by_ref(host, async { self.new_config(host) })
            .await
    }

    fn new_config(&self, host: &str) -> anyhow::Result<Arc<ServerConfig>> {
        let mut site = params("site", self.clock.now(), 30);
        site.subject_alt_names = CertificateParams::new([host.to_owned()])?.subject_alt_names;
        site.use_authority_key_identifier_extension = true;
        site.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let chain = vec![site.signed_by(&self.site_key, &self.issuer)?.into()];
        let certified = SingleCertAndKey::from(CertifiedKey::new(chain, self.site_signer.clone()));
        let config = ServerConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()?;
        let mut config = config
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(certified));
        config.alpn_protocols = vec![b"http/1.1".into()];
        // Few sites are visited twice within a session's life, and each would keep a store of its own.
        config.session_storage = Arc::new(rustls::server::NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(config.into())
    }
}

/// Valid from yesterday, since the crawler's clock may be behind.
fn params(name: &str, now: Timestamp, days: u32) -> CertificateParams {
    let day_of = |time| {
        let day = Offset::UTC.to_datetime(time);
        rcgen::date_time_ymd(
            day.year().into(),
            day.month().cast_unsigned(),
            day.day().cast_unsigned(),
        )
    };
    let mut params = CertificateParams::default();
    (params.not_before, params.not_after) = (day_of(now - DAY), day_of(now + DAY * days));
    // Browsers refuse two certificates of one issuer with the same number.
    params.serial_number = Some(SerialNumber::from(fastrand::u64(1 << 62..1 << 63)));
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params
}

/// The file has its mode from the start, and appears whole or not at all.
fn write_whole(file: &Path, text: &str, mode: u32) -> io::Result<()> {
    let (draft, mut options) = (file.with_added_extension("new"), fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    _ = fs::remove_file(&draft);
    let mut written = options.write(true).create_new(true).open(&draft)?;
    written.write_all(text.as_bytes())?;
    written.sync_all()?;
    fs::rename(draft, file)
}

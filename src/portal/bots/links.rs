use crate::portal::platform::link::{DeskLink, FixedLink, PublicLink};

pub const BOT_PAGE: PublicLink = PublicLink::new("");
pub const ADDRESS_CHECK: PublicLink = PublicLink::new("/address");
pub const IMPRINT: PublicLink = PublicLink::new("/imprint");
pub const PRIVACY: PublicLink = PublicLink::new("/privacy");
pub const IPS_JSON: FixedLink = FixedLink::new("/ips.json");
pub const IPS_TEXT: FixedLink = FixedLink::new("/ips.txt");
pub const CHANGES: FixedLink = FixedLink::new("/changes.atom");
pub const ADDRESSES: DeskLink = DeskLink::new("/addresses");

use crate::portal::platform::link::FixedLink;

pub const ASSET: FixedLink<1> = FixedLink::new("/static/{name}");

pub(crate) mod address;
pub(crate) mod bot;
pub(crate) mod desk;
pub(crate) mod legal;

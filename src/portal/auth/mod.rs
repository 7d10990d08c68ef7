//! Who is asking: staff with their sessions, and programs with their API tokens.

pub(crate) mod credentials;
pub(crate) mod invitations;
mod password;
pub(crate) mod second_factor;
pub(crate) mod sessions;
pub(crate) mod staff;
pub(crate) mod tokens;

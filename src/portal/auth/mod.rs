//! Who is asking: staff with their sessions, and programs with their API tokens.

pub mod credentials;
pub mod invitations;
mod password;
pub mod second_factor;
pub mod sessions;
pub mod staff;
pub mod stores;
pub mod tokens;

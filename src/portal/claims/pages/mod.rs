pub(crate) mod claim;
pub(crate) mod desk;
mod private_page;
mod remembered;
pub(crate) mod request;

use crate::portal::{links, platform::Secret, web::Frame};

/// The private link, in the language of the page that leads there.
fn private_path(page: &Frame, secret: &Secret) -> String {
    page.link(links::CLAIM.of(secret.reveal()))
}

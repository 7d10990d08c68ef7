pub mod claim;
pub mod desk;
mod private_page;
mod remembered;
pub mod request;

use crate::portal::{platform::Secret, web::Frame};

/// The private link, in the language of the page that leads there.
fn private_path(page: &Frame, secret: &Secret) -> String {
    page.link(&format!("/claim/{}", secret.reveal()))
}

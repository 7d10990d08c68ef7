pub mod claim;
pub mod desk;
mod remembered;
pub mod removal;
pub mod request;
mod wish_form;

use crate::portal::{platform::Secret, web::Frame};

/// The private link, in the language of the page that leads there.
fn private_page(page: &Frame, secret: &Secret) -> String {
    page.link(&format!("/claim/{}", secret.reveal()))
}

use axum::{extract::Path, response::Response};

use crate::portal::{
    inbox::incoming,
    platform::{Error, Result, computing::Asker},
    web::{Desk, download},
};

pub async fn original(Desk { page, .. }: Desk, Path(id): Path<i64>) -> Result<Response> {
    let raw = incoming::original(&page.web, id)
        .await?
        .ok_or(Error::NotFound)?;
    Ok(download(&format!("mail-{id}.eml"), raw))
}

pub async fn attachment(
    Desk { page, .. }: Desk,
    Path((id, index)): Path<(i64, usize)>,
) -> Result<Response> {
    let raw = incoming::original(&page.web, id)
        .await?
        .ok_or(Error::NotFound)?;
    let (name, content) = page
        .web
        .computing
        .run(Asker::Trusted, move || {
            incoming::attachments(&raw).into_iter().nth(index)
        })
        .await?
        .ok_or(Error::NotFound)?;
    Ok(download(&name, content))
}

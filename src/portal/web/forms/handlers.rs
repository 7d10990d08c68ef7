//! The GET and the POST of any form.

use std::time::{Duration, Instant};

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderValue, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use super::{
    Destination, Form, FormState, Next,
    sent::{Sent, linked},
    submissions::{Stage, Submission},
};
use crate::{
    i18n::{Language, Message},
    portal::{
        auth::{sessions, staff::Staff},
        platform::{
            Error, Result,
            limits::{Activity, Visitor},
        },
        web::{Frame, Web},
    },
};

/// The largest form state that is kept in the database. A larger one is shown directly as the answer to the POST.
const MAX_KEPT_BYTES: usize = 512 << 10;
/// Keeping a form counts once against the visitor's rate limit, and once more for each block of this many bytes.
const BYTES_PER_USE: usize = 16 << 10;
/// How long a second click waits for the first.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
enum Outcome<F> {
    Page {
        fields: F,
        state: FormState,
        /// The member of staff who alone may see it.
        staff: Option<i64>,
    },
    Go(Destination),
}

fn staff_id(parts: &axum::http::request::Parts) -> Option<i64> {
    parts.extensions.get::<Staff>().map(|staff| staff.id)
}

pub(super) async fn open<F: Form>(
    State(web): State<Web>,
    page: Frame,
    request: Request,
) -> axum::response::Result<Response> {
    let (mut parts, _) = request.into_parts();
    let context = F::Context::from_request_parts(&mut parts, &web).await?;
    let (fields, state) = match page.ticket().cloned() {
        None => (
            linked(parts.uri.query().unwrap_or_default()),
            FormState::default(),
        ),
        Some(ticket) => {
            let place = page.place().to_owned();
            match (Submission { ticket, place }).find(&web).await? {
                Some((
                    _,
                    Some(Outcome::Page {
                        fields,
                        state,
                        staff,
                    }),
                )) if staff == staff_id(&parts) => (fields, state),
                _ => (F::default(), FormState::expired()),
            }
        }
    };
    Ok(fields.show(context, state).await?)
}

pub(super) async fn submit<F: Form>(
    State(web): State<Web>,
    page: Frame,
    visitor: Visitor,
    request: Request,
) -> axum::response::Result<Response> {
    let (mut parts, body) = request.into_parts();
    let context = F::Context::from_request_parts(&mut parts, &web).await;
    let context = match context.map_err(IntoResponse::into_response) {
        Err(refusal) if F::TAKES_FILE => return Ok(refusal),
        context => context,
    };
    let sent = Sent::<F>::read(Request::from_parts(parts.clone(), body)).await?;
    let click = Click {
        submission: Submission {
            ticket: sent.ticket.clone(),
            place: page.place().to_owned(),
        },
        session: parts.extensions.get().cloned(),
        staff: staff_id(&parts),
        language: sent.language.unwrap_or(page.language),
        is_reserved: false,
        page,
        visitor,
    };
    let context = match context {
        Ok(context) => context,
        // The first of two clicks may have ended the sign-in itself, by changing the password.
        Err(refusal) => match click.first_outcome::<F>().await {
            Ok(Some(outcome)) => return Ok(click.redirect(&outcome).await?),
            _ => {
                sent.fields.turned_away(&mut parts, &web).await?;
                return Ok(refusal);
            }
        },
    };
    // A second click makes the browser drop the first request, which must still run to its end.
    let answer = tokio::spawn(click.answer(context, sent)).await;
    Ok(answer.map_err(|panic| Error::Internal(panic.into()))??)
}

/// One press of a button.
struct Click {
    page: Frame,
    visitor: Visitor,
    session: Option<Session>,
    staff: Option<i64>,
    submission: Submission,
    /// The language of the page that follows the click.
    language: Language,
    is_reserved: bool,
}

impl Click {
    async fn answer<F: Form>(mut self, context: F::Context, sent: Sent<F>) -> Result<Response> {
        let (mut fields, action) = (sent.fields, sent.action);
        let next = match sent.language {
            Some(_) => Ok(Next::Stay),
            None if F::is_repeatable(&action) => fields.act(&context, action).await,
            None => match self.reserve::<F>().await {
                Ok(Some(outcome)) => return self.redirect(&outcome).await,
                Ok(None) => fields.act(&context, action).await,
                Err(error) => Err(error),
            },
        };
        // The session is saved now.
        // It would otherwise be saved with the response, which a second click makes the browser drop.
        if let Some(session) = self
            .session
            .as_ref()
            .filter(|session| session.is_modified())
        {
            session.save().await.map_err(anyhow::Error::from)?;
        }
        let staff = self.staff;
        let page = |fields, state| Outcome::Page {
            fields,
            state,
            staff,
        };
        // The outcome is not stored after an internal error, because a failing database would only cause a second wait.
        // Nor is it stored for a visitor who is past a rate limit.
        let may_keep = !matches!(next, Err(Error::Internal(_) | Error::TooMany { .. }));
        let (stage, outcome) = match next.map_err(FormState::refused) {
            Ok(Next::Go(destination)) => (Stage::Done, Outcome::Go(destination)),
            Ok(Next::Reveal(secret)) => (
                Stage::Done,
                page(F::default(), FormState::revealing(secret)),
            ),
            Ok(Next::Done) => (Stage::Done, page(fields, FormState::filled())),
            Ok(Next::Stay) => (Stage::Shown, page(fields, FormState::filled())),
            Err(Ok(refused)) => (Stage::Shown, page(fields, refused)),
            Ok(Next::Download(file)) => {
                self.release();
                return Ok(file);
            }
            Err(Err(error)) => {
                self.release();
                return Err(error);
            }
        };
        let is_kept = may_keep && self.keep(stage, &outcome).await;
        if !is_kept {
            self.release();
        }
        match outcome {
            // The browser sends the form once more, to the page in the other language.
            Outcome::Page { .. } if !is_kept && self.language != self.page.language => {
                Ok(Redirect::temporary(&self.page.address_in(self.language, None)).into_response())
            }
            Outcome::Page { fields, state, .. } if !is_kept => {
                let mut response = fields.show(context, state).await?;
                if stage == Stage::Shown {
                    // Lets the browser's Back show the page without sending the form again.
                    let private = HeaderValue::from_static("private, max-age=0");
                    response
                        .headers_mut()
                        .insert(header::CACHE_CONTROL, private);
                }
                Ok(response)
            }
            outcome => self.redirect(&outcome).await,
        }
    }

    /// Makes this click the one that acts, or gives the outcome of the one that did.
    async fn reserve<F: Form>(&mut self) -> Result<Option<Outcome<F>>> {
        loop {
            if let Some(outcome) = self.first_outcome().await? {
                return Ok(Some(outcome));
            }
            self.spend(0)?;
            self.is_reserved = self.submission.reserve(&self.page.web).await?;
            if self.is_reserved {
                return Ok(None);
            }
        }
    }

    /// Waits for an earlier click with the same ticket, and gives its outcome if it took effect.
    async fn first_outcome<F: Form>(&self) -> Result<Option<Outcome<F>>> {
        let started = Instant::now();
        loop {
            match self.submission.find(&self.page.web).await? {
                Some((Stage::Done, Some(outcome))) => return Ok(Some(outcome)),
                Some((Stage::Shown, _)) | None => return Ok(None),
                Some((Stage::Running, _)) if started.elapsed() < PATIENCE => {
                    tokio::time::sleep(Duration::from_millis(50)).await
                }
                Some(_) => return Err(Error::invalid("", Message::new("form-sent-already"))),
            }
        }
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        let uses = 1 + bytes / BYTES_PER_USE;
        match self.staff {
            Some(_) => Ok(()),
            None => (self.page.web.limits).spend_many(Activity::KeepForm, self.visitor, uses),
        }
    }

    async fn keep<F: Form>(&self, stage: Stage, outcome: &Outcome<F>) -> bool {
        let Ok(json) = serde_json::to_vec(outcome) else {
            return false;
        };
        let is_wanted = match stage {
            Stage::Shown => json.len() <= MAX_KEPT_BYTES && self.spend(json.len()).is_ok(),
            _ => self.is_reserved,
        };
        if !is_wanted {
            return false;
        }
        let recorded = self.submission.record(&self.page.web, stage, json).await;
        recorded
            .inspect_err(|error| tracing::warn!(%error, "cannot keep a form's outcome"))
            .is_ok()
    }

    /// Gives up the reservation in the background, because the database may be what failed.
    /// If the release fails too, the reservation expires by itself.
    fn release(&self) {
        let (submission, web) = (self.submission.clone(), self.page.web.clone());
        if self.is_reserved {
            tokio::spawn(async move { submission.release(&web).await });
        }
    }

    async fn redirect<F>(&self, outcome: &Outcome<F>) -> Result<Response> {
        match outcome {
            Outcome::Page { state, .. } => {
                let address = (self.page).address_in(self.language, Some(&self.submission.ticket));
                // Jumps to the errors.
                // A redirect without a fragment inherits the form's fragment, which may point far below them.
                let errors = if state.errors.is_empty() {
                    ""
                } else {
                    "#errors"
                };
                Ok(Redirect::to(&(address + errors)).into_response())
            }
            Outcome::Go(destination) => {
                if let Some((pass, session)) = destination.sign_in.zip(self.session.as_ref()) {
                    sessions::start(session, pass).await?;
                }
                let cookie = destination.cookie.clone();
                let cookie = AppendHeaders(cookie.map(|cookie| (header::SET_COOKIE, cookie)));
                Ok((cookie, Redirect::to(&destination.address)).into_response())
            }
        }
    }
}

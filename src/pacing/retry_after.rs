use std::time::{Duration, SystemTime};

use jiff::{Timestamp, fmt::rfc2822};

use super::Millis;

/// Reads a Retry-After: seconds, also with a fraction, or a date in any of the three forms of RFC 9110.
///
/// A date counts from the answer's own `Date` if that gives the longer wait, since the site's clock may be behind ours.
pub fn retry_after(value: &str, date: Option<&str>, now: Timestamp) -> Option<Millis> {
    let value = value.trim();
    if let Some(seconds) = value.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0) {
        return Some(
            Duration::try_from_secs_f64(seconds)
                .unwrap_or(Duration::MAX)
                .into(),
        );
    }
    let start = date.and_then(parse_date).map_or(now, |date| date.min(now));
    let wait = parse_date(value)?.duration_since(start);
    Some(Duration::try_from(wait).unwrap_or_default().into())
}

/// Servers also send the dates of mail, with a numeric zone.
fn parse_date(text: &str) -> Option<Timestamp> {
    let http_date = |time: SystemTime| Timestamp::try_from(time).ok();
    let as_in_mail = || rfc2822::DateTimeParser::new().parse_timestamp(text).ok();
    httpdate::parse_http_date(text)
        .ok()
        .and_then(http_date)
        .or_else(as_in_mail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read() {
        let now = "2027-01-04T10:00:00Z".parse().unwrap();
        for (value, date, expected) in [
            ("120", None, Some(120_000)),
            (" 1.5 ", None, Some(1500)),
            ("99999999999999999999999", None, Some(604_800_000)),
            ("Mon, 04 Jan 2027 10:02:00 GMT", None, Some(120_000)),
            ("Monday, 04-Jan-27 10:02:00 GMT", None, Some(120_000)),
            ("Mon Jan  4 10:02:00 2027", None, Some(120_000)),
            ("Mon, 4 Jan 2027 11:02:00 +0100", None, Some(120_000)),
            (
                "Mon, 04 Jan 2027 09:02:00 GMT",
                Some("Mon, 04 Jan 2027 09:00:00 GMT"),
                Some(120_000),
            ),
            ("Mon, 04 Jan 2027 09:02:00 GMT", None, Some(0)),
            ("-5", None, None),
            ("NaN", None, None),
            ("soon", None, None),
        ] {
            assert_eq!(
                retry_after(value, date, now),
                expected.map(Millis),
                "{value}"
            );
        }
    }
}

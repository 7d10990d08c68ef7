//! The list knows one spelling for each path. Other crawlers compare the text as it comes.

/// How many characters of a path are written in both spellings. Each such character doubles the number of prefixes.
const MOST_CHOICES: usize = 4;

/// A canonical path's characters and escapes, each with the other spelling that it commonly has.
fn spellings(mut path: &str) -> impl Iterator<Item = (&str, Option<String>)> {
    std::iter::from_fn(move || {
        let escaped = path
            .strip_prefix('%')
            .and_then(|rest| u8::from_str_radix(rest.get(..2)?, 16).ok());
        let (piece, rest) = path.split_at_checked(if escaped.is_some() { 3 } else { 1 })?;
        path = rest;
        let other = match (escaped, piece.as_bytes()[0]) {
            (Some(byte), _) if br#"|{}^"<>`\"#.contains(&byte) => Some(char::from(byte).into()),
            (None, byte) if b"'~*$[]".contains(&byte) => Some(format!("%{byte:02X}")),
            _ => None,
        };
        Some((piece, other))
    })
}

/// A Java regular expression for the path's spellings. It holds no `#` and no space, which would end a rule.
pub fn regex(path: &str) -> String {
    let literal = |piece: &str| match piece {
        _ if r".$*+?()[]|{}^\".contains(piece) => format!("\\{piece}"),
        _ => piece.to_owned(),
    };
    let pattern = |(piece, other): (&str, Option<String>)| match other {
        Some(other) => format!("(?i:{}|{})", literal(piece), literal(&other)),
        None if piece.starts_with('%') => format!("(?i:{piece})"),
        None => literal(piece),
    };
    spellings(path).map(pattern).collect()
}

/// Prefixes that cover every common spelling of the path. If more than `MOST_CHOICES` characters have two spellings,
/// the prefixes are cut short, and so block more than the path.
pub fn prefixes(path: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    for (piece, other) in spellings(path) {
        if other.is_some() && prefixes.len() == 1 << MOST_CHOICES {
            break;
        }
        let others = other
            .iter()
            .flat_map(|other| prefixes.iter().map(move |start| format!("{start}{other}")));
        let others: Vec<_> = others.collect();
        prefixes.iter_mut().for_each(|start| start.push_str(piece));
        prefixes.extend(others);
    }
    prefixes
}

//! What a field's name says about it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Who connected.
    Client,
    /// The client's address as a proxy reports it, such as in `X-Forwarded-For`.
    Forwarded,
    /// The owner's own machines, or text that the client chose.
    Other,
    /// Just `host`, which some logs use for the client.
    Host,
    Time,
    /// A whole log line inside another record.
    Message,
    Unknown,
}

/// Splits a field's name into lower-case words. `ClientAddr`, `client_addr` and `client.addr` give the same words.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() {
            letter.to_ascii_lowercase()
        } else {
            ' '
        });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn role(name: &str) -> Role {
    if name.is_empty() {
        return Role::Unknown;
    }
    let words = words(name);
    let (joined, last) = (words.concat(), words.last().map_or("", String::as_str));
    let has = |known: &str| {
        known
            .split(' ')
            .any(|known| words.iter().any(|word| word == known))
    };
    let holds = |known: &str| known.split(' ').any(|known| joined.contains(known));
    let names_client = joined.ends_with("clienthost") || joined.ends_with("remotehost");
    let is_own = has(
        "s server upstream backend local dest destination dst target origin service edge authority sni vhost lb observer gl",
    ) || has("host hostname") && !names_client;
    let is_chosen = has("url uri path query qs params args ua ref application cookie body")
        || holds("agent refer")
        || has("user") && !has("ip");
    // nginx's `realip_remote_addr` holds the address of the proxy, not of the client.
    if is_chosen || joined == "realipremoteaddr" {
        Role::Other
    } else if joined == "host" {
        Role::Host
    } else if has("ts t msec epoch") || holds("time date zeit datum") || has("start utc") {
        Role::Time
    } else if is_own {
        Role::Other
    } else if has("xff fwd real true") || holds("forwarded connecting realip originalip") {
        Role::Forwarded
    } else if has("ip src source peer") || holds("client remote") || joined == "ipaddress" {
        Role::Client
    } else if ["message", "msg", "log", "line", "payload", "raw", "event"].contains(&last) {
        Role::Message
    } else {
        Role::Unknown
    }
}

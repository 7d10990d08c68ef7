//! Decides whether a mail server's refusal is final, or whether the mail is worth sending again later.

/// What the server was answering.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Connecting, signing in, and naming the sender.
    Opening,
    Recipient,
    Content,
}

/// Whether a refusal is final, judged by the reply code and the enhanced code at the start of the text (RFC 3463).
/// The words are ignored, because they differ from server to server.
pub fn is_final(step: Step, code: u16, text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let numbers: Result<Vec<u16>, _> = first_word
        .trim_start_matches('#')
        .split('.')
        .map(str::parse)
        .collect();
    match (step, numbers.as_deref()) {
        _ if code < 500 => false,
        (Step::Opening, _) => false,
        // These codes refuse the sender, which the operator can fix.
        // Postfix reports them only after a recipient is named.
        (_, Ok([5, 1, 0 | 7 | 8])) => false,
        // No such address, a closed or full mailbox, a mail too large or unfit, and a domain that takes no mail.
        (_, Ok([5, 1 | 6, _] | [5, 2, 0..=4] | [5, 3, 4] | [5, 4, 1 | 4])) => true,
        // Policies, limits and the server's own state.
        (_, Ok([5, 1..=7, _])) => false,
        (Step::Recipient, _) => matches!(code, 501 | 550 | 551 | 553 | 556),
        (Step::Content, _) => code == 552,
    }
}

#[cfg(test)]
mod tests {
    use super::{Step::*, *};

    #[test]
    fn codes_and_the_command_decide_and_words_do_not() {
        for (step, code, text, expected) in [
            (Content, 554, "5.2.252 SendAsDenied", false),
            (
                Content,
                550,
                "5.4.5 Daily user sending limit exceeded",
                false,
            ),
            (
                Content,
                554,
                "Message rejected: address is not verified",
                false,
            ),
            (Content, 552, "5.3.4 Message too big", true),
            (Recipient, 554, "5.7.1 Access denied", false),
            (Recipient, 550, "5.1.0 Sender address rejected", false),
            (Recipient, 504, "5.5.2 Helo command rejected", false),
            (Recipient, 450, "4.1.1 User unknown", false),
            (
                Recipient,
                550,
                "5.1.1 User unknown in relay recipient table",
                true,
            ),
            (Recipient, 550, "No such sender or relay here", true),
            (Opening, 550, "5.1.1 User unknown", false),
        ] {
            assert_eq!(is_final(step, code, text), expected, "{text}");
        }
    }
}

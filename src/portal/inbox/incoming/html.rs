//! HTML mail as text.
//!
//! This reads tokens and builds no tree, since a tree can take far more time and memory than the mail is long.

use html5gum::{DefaultEmitter, Token, Tokenizer};

const BLOCKS: &str = "address blockquote dd div dt h1 h2 h3 h4 h5 h6 hr li ol p pre table tr ul";
const UNSEEN: [&[u8]; 3] = [b"script", b"style", b"title"];
/// Deeper quotes get no more marks.
const MAX_QUOTE_DEPTH: usize = 5;

#[derive(Default)]
struct Writer {
    text: String,
    line: String,
    quote_depth: usize,
    is_preformatted: bool,
    is_unseen: bool,
    /// How many `div` and `span` are open inside one that its style hides.
    hidden_depth: usize,
    /// The target of the link whose text is being written.
    link: Option<String>,
}

impl Writer {
    fn end_line(&mut self) {
        let words: Vec<_> = self.line.split_whitespace().collect();
        if !words.is_empty() {
            self.text += &"> ".repeat(self.quote_depth.min(MAX_QUOTE_DEPTH));
            self.text += &(words.join(" ") + "\n");
        }
        self.line.clear();
    }

    fn write(&mut self, text: &str) {
        for (index, piece) in text.split('\n').enumerate() {
            match index {
                0 => {}
                _ if self.is_preformatted => self.end_line(),
                _ => self.line.push(' '),
            }
            self.line += piece;
        }
    }

    fn tag(&mut self, name: &[u8], is_start: bool) {
        if name == b"br" || BLOCKS.split(' ').any(|block| block.as_bytes() == name) {
            self.end_line();
        }
        match name {
            b"blockquote" if is_start => self.quote_depth += 1,
            b"blockquote" => self.quote_depth = self.quote_depth.saturating_sub(1),
            b"pre" => self.is_preformatted = is_start,
            b"td" | b"th" => self.line.push(' '),
            b"a" => {
                let is_shown =
                    |link: &String| self.line.trim_end().ends_with(link.trim_end_matches('/'));
                if let Some(link) = self.link.take().filter(|link| !is_shown(link)) {
                    self.line += &format!(" {link} ");
                }
            }
            _ if UNSEEN.contains(&name) => self.is_unseen = is_start,
            _ => {}
        }
    }
}

pub fn to_text(html: &str) -> String {
    let (mut writer, mut emitter) = (Writer::default(), DefaultEmitter::default());
    emitter.naively_switch_states(true);
    let is_box = |name: &[u8]| name == b"div" || name == b"span";
    // Empty XHTML titles are removed.
    // HTML has no self-closing `<title/>`, so the rest of the mail would become the title.
    let html = html.replace("<title />", "").replace("<title/>", "");
    for Ok(token) in Tokenizer::new_with_emitter(&html, emitter) {
        match token {
            Token::StartTag(tag) => {
                let style = tag.attributes.get(&b"style"[..]);
                let hides = style.is_some_and(|style| {
                    String::from_utf8_lossy(style)
                        .replace(' ', "")
                        .contains("display:none")
                });
                writer.hidden_depth +=
                    usize::from(is_box(&tag.name) && (hides || writer.hidden_depth > 0));
                writer.tag(&tag.name, true);
                if *tag.name == b"a" && writer.hidden_depth == 0 {
                    let target = tag
                        .attributes
                        .get(&b"href"[..])
                        .filter(|target| target.starts_with(b"http"));
                    writer.link = target.map(|target| String::from_utf8_lossy(target).into_owned());
                }
            }
            Token::EndTag(tag) => {
                writer.hidden_depth = writer.hidden_depth.saturating_sub(is_box(&tag.name).into());
                writer.tag(&tag.name, false)
            }
            Token::String(text) if !writer.is_unseen && writer.hidden_depth == 0 => {
                writer.write(&String::from_utf8_lossy(&text))
            }
            _ => {}
        }
    }
    writer.end_line();
    writer.text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_links_and_quotes_survive() {
        let html = "<title /><div style='display: none'><div>a</div>b</div><style>p>a{}</style><DIV>Remove\n exam<b>ple</b>.org</DIV><!-- <p>x</p> --><div>and <a title='>' href=https://example.com/?a=1&amp;b>my shop</a></div>\
                    <blockquote><p>Which?<br>All?</p></blockquote><table><tr><td>a</td><td>1 < 2</td></tr></table><pre>x\ny</pre>";
        assert_eq!(
            super::to_text(html),
            "Remove example.org\nand my shop https://example.com/?a=1&b\n> Which?\n> All?\na 1 < 2\nx\ny"
        );
    }
}

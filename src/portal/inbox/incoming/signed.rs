//! Opens mail that S/MIME has signed and wrapped (RFC 8551, section 3.5.2). The signature is not checked.

use bcder::{Mode, OctetString, Oid, Tag};
use mail_parser::{Message, MimeHeaders};

/// 1.2.840.113549.1.7.2
const SIGNED_DATA: [u8; 9] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, 2];

/// The MIME entity inside the signature.
pub fn content(message: &Message<'_>) -> Option<Vec<u8>> {
    let wrapper = message.parts.iter().find(|part| {
        let is = |subtype| part.is_content_type("application", subtype);
        is("pkcs7-mime") || is("x-pkcs7-mime")
    })?;
    let mut content = None;
    // Certificates and signatures follow the content. The decoder calls it an error that they are left unread.
    _ = Mode::Ber.decode(wrapper.contents(), |outer| {
        outer.take_sequence(|info| {
            Oid(&SIGNED_DATA).skip_if(info)?;
            info.take_constructed_if(Tag::CTX_0, |tagged| {
                tagged.take_sequence(|signed| {
                    let (_version, _digests) = (signed.take_u8()?, signed.skip_one()?);
                    signed.take_sequence(|wrapped| {
                        Oid::skip_in(wrapped)?;
                        let octets =
                            wrapped.take_constructed_if(Tag::CTX_0, OctetString::take_from)?;
                        content = Some(octets.into_bytes().to_vec());
                        Ok(())
                    })
                })
            })
        })
    });
    content
}

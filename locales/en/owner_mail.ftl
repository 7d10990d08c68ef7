## Instructions, for the mail and for passing on
instructions-dns =
    Please add this DNS record for { $domain }. It shows { $operator } that a request comes from the domain's owner.

    Type: TXT
    Name: { $short }
    Value: { $value }

    The full name is { $name }. Most providers add “.{ $zone }” by themselves. If you give them the full name, the domain stands in it twice, and we cannot find the record.
instructions-file =
    Please put this text file on { $domain }. It shows { $operator } that a request comes from the site's owner.

    Address: { $url }
    Content: { $value }
instructions-effects = { $count ->
        [0] While it is published, whoever asked for it can have the site removed, paused or let back in.
       *[other]
            Publishing it causes this:

            { $effects }

            While it is published, whoever asked for it can also make further such requests.
    }

## Mail. A link stands alone on its line, so that mail programs do not add to it.
mail-claim-link =
    Hello,

    { $changed ->
        [yes] your request for { $domain } at { $operator } was changed, so this mail replaces our earlier one.
       *[no] someone, probably you, made a request for { $domain } at { $operator }.
    } This private link shows where it stands, and lets you confirm your address:

    { $link }

    { $instructions }

    We look for the proof until { $until }. If you did not ask for this, publish nothing and ignore this mail.

    { $operator }
    .subject = { $changed ->
        [yes] Changed: your request for { $domain }
       *[no] Your link for { $domain }
    }
mail-claim-link-only =
    Hello,

    this private link shows your requests for { $domain }, and lets you confirm your address:

    { $link }

    { $operator }
    .subject = Your link for { $domain }
mail-request-done =
    Hello,

    we found your proof and carried out your request on { $time }.

    { $request }

    You may delete the record or file now; that lifts nothing. Your reference is { $reference }, and your private link shows what has been confirmed so far:

    { $link }

    { $operator }
    .subject = { $caveats ->
        [0] Done: your request for { $domain }
       *[other] Please check: your request for { $domain } does not apply in full
    }
mail-overtaken = Since then, this request has ended, or was lifted or replaced, wholly or in part.
mail-now = These entries apply now:
mail-request-refused =
    Hello,

    we did not carry out your request for { $domain }, because it would affect other people's sites. Answer this mail if you want to talk about it. Your private link:

    { $link }

    { $operator }
    .subject = Refused: your request for { $domain }
mail-lifted-by-other =
    Hello,

    someone has proved that they control { $domain } or a part of it, and has lifted what you asked for in that part. Your old record or file no longer counts. If that part has another owner, this is as it should be. If not, check who can change your DNS and your site. Your private link shows what still applies, and lets you ask again:

    { $link }

    { $operator }
    .subject = Your request for { $domain } was lifted, wholly or in part
mail-retired =
    Hello,

    someone has proved that they control { $domain }, and has retired your code. Your old record no longer counts; what you asked for stays as it is. If the domain has a new owner, that is as it should be. If not, check who can change your DNS. Your private link:

    { $link }

    { $operator }
    .subject = Your code for { $domain } was retired
mail-expired =
    Hello,

    we did not find the proof for { $domain } within 14 days. Your request has expired, and was not carried out. If you still want it, ask again through your private link:

    { $link }

    { $operator }
    .subject = Expired: your request for { $domain }

## Asking for removal
remove-title = { $index ->
        [yes] Remove your site
       *[no] Stop visits to your site
    }
remove-lead = You get one DNS record to publish, which shows that the domain is yours. We do the rest. You need no account.
remove-domain = Your domain
    .hint = Such as example.org.
remove-email = Your email address (optional)
    .hint = We send you the link to your request, and tell you when it is done.
remove-www = Do you mean the whole domain?
remove-www-whole = Yes, { $domain } with all its subdomains
remove-www-only = No, only { $domain }
remove-button = Get the DNS record
remove-only-us = Only { $operator } is affected. Nothing changes at Google, Bing or any other service.
no-dns-title = No access to DNS?
no-dns-write = Write to us and we will take care of it.
claim-domain-empty = Enter your domain.
claim-domain-malformed = Enter one domain, like example.org.
claim-domain-address = An IP address cannot be proved through DNS. Enter a domain, or write to us.

## The private page
claim-pending-title = Show that { $domain } is yours
claim-pending-lead = Add this record where you manage the domain's DNS, usually at your hosting provider or registrar.
record-type = Type
record-short-name = Name
record-value = Value
record-full-name = Full name
record-full-name-hint = Use this only if your provider does not add “.{ $zone }” by itself.
record-zone-file = As a line for a zone file
claim-verify = Look for the record now
claim-keeps-looking = You can close this page. We keep looking by ourselves until { $date }.
claim-looked = Last look: { $time }.
claim-looked-server = Asked: { $server }.
claim-link-title = Your private link
claim-link-text = Keep it to come back to this page. Anyone who has it can see and change your request.
claim-reference = Your reference:
claim-proved-title = You have proved { $domain }
claim-done-title = { $domain } is on our exclusion list
timeline-asked = You asked
timeline-proved = Proof found
timeline-deleted = Deleted from the index
timeline-deletion-open = Deletion from the index
timeline-deletion-open-text = Not confirmed yet. It will show here when it is.
timeline-listed = On the exclusion list

## What the last look found
proof-found = We found the record.
proof-not_yet = The record is not there yet. If you have just added it, give your provider a few minutes.
proof-name_doubled = The record's name has the domain in it twice, because your provider adds it by itself. Change the name to { $short }.
proof-on_domain_itself = The value is right, but the record sits on { $domain } itself. Change its name to { $short }.
proof-other_code = The record is there, but with another code, perhaps from an earlier request. Add a record with the value above.
proof-alias = The record is not there yet. An alias (CNAME) answers for this name, often a wildcard. Add the TXT record under exactly this name, and delete any CNAME that has the same one. If you set the alias on purpose, add the record at its target instead.
proof-servers_disagree = Some of your name servers have the record and others do not. That usually settles within minutes; if not, tell your DNS provider.
proof-resolver_lags = Your name servers have the record. Our resolver still remembers an older answer, which expires by itself. There is nothing more for you to do.
proof-no_such_domain = DNS does not know { $zone }. Check the spelling, and start again if it is wrong.
proof-server_failure = The domain's name servers gave an error or no answer. We will try again. If it goes on, ask your DNS provider to check them, and DNSSEC too.
proof-file_missing = The file is not there yet: the site answers “not found”.
proof-file_redirects = The address redirects elsewhere, and the file must come from { $domain } itself. If your site lives under another name, such as one with www, start again with that name.
proof-file_differs = The address answers, but with something other than the code. The file must hold the code and nothing else.
proof-file_refused = The site refuses the request or reports an error. Exempt this address from your firewall or password protection.
proof-site_unreachable = We cannot reach { $domain } over HTTPS or HTTP. Check that the site is online and public.

## Around the first form
claim-domain-suffix = Nobody owns { $domain } as a whole: it is the ending of many domains. Enter yours, like yours.{ $domain }.
claim-email-cap = We will send no more mail to this address, or for you, today. Leave the field empty, and keep the link on the next page.
remove-covers-title = Good to know
remove-covers = { $index ->
        [yes] Unless you choose otherwise, { $operator } stops visiting the domain and all its subdomains for good, and deletes their pages from its index.
       *[no] Unless you choose otherwise, { $operator } stops visiting the domain and all its subdomains for good. It keeps no search index.
    }
remove-more = Only a part, only some bots, a pause, or undo
remembered-title = Your requests in this browser
no-dns-file-later = On the next page you can use a file on your site instead. Neither works?

## Choosing a request
wish-what = What should happen?
choice-remove = { $index ->
        [yes] Stop visits and remove from the index
       *[no] Stop visits
    }
choice-pause = Pause visits until a date
choice-slow = Slow down
choice-lift = Lift earlier requests
wish-until = Visits may start again on
wish-delay = Seconds between two requests
wish-where = For which pages?
choice-everything = All of them
choice-host = One host, without its subdomains
choice-paths = Some paths and all below them
choice-urls = Single addresses
wish-targets = Hosts, paths or addresses
    .hint = One per line, such as /shop or blog.example.org/2024.
wish-bots = For which bots?
wish-no-bot = Choose at least one bot.
wish-stray-field = Only a pause takes “until”, and only a slow-down takes “delay”.
wish-outside-domain = “{ $target }” does not belong to { $domain }.
wish-outside-host = A file proves { $domain } alone, and “{ $target }” reaches beyond that. Use a DNS record for it.
wish-too-many = One link holds at most { $limit } requests. Start again from the first form in another browser, or write to us.
wish-not-pending = This request is no longer open.
wish-remove = { $bots } { $count ->
        [one] stays
       *[other] stay
    } away for good{ $index ->
        [yes] , and { $operator } deletes the pages from its index
       *[no] {""}
    }. This covers:
wish-pause = { $bots } { $count ->
        [one] stays
       *[other] stay
    } away, and may come again from { $until }. Nothing is deleted. This covers:
wish-slow = { $bots } { $count ->
        [one] waits
       *[other] wait
    } at least { $delay } between two requests. This covers:
wish-lift = Owners' removals, pauses and slow-downs for { $bots } end, so visits may start again. This covers:
request-title = New request for { $domain }
request-continue = Continue
preview-title = Check your request
preview-proof = Every request needs your proof to be in place. If it is gone, or its code is more than 30 days old, the next page shows what to publish.
preview-confirm = Confirm
preview-change = Change
preview-earlier = See earlier requests

## More on the private page
claim-again = Your new request needs the proof again.
record-wildcard = Does { $domain } work only through a wildcard record (*.{ $zone })? Then this record would take it offline. Give { $domain } an address record of its own first, or prove { $zone } instead.
record-forward = A text for whoever runs your site
file-lead = Put a text file with this code on your site. It proves { $domain } alone, without subdomains.
file-address = Address
file-content = Content
file-verify = Look for the file now
file-switch = Use a file on the site instead
file-switch-hint = Your request then covers { $domain } alone, without subdomains.
file-trouble = Cannot upload a file?
file-switch-back = Use a DNS record instead
file-too-narrow = A file proves { $domain } alone, and your request concerns other hosts. Start again with the host that you mean.
claim-title = Your requests for { $domain }
claim-held-title = We are reviewing your request for { $domain }
claim-request-done-title = Your request for { $domain } is in force
claim-record-not-needed = You may delete the record or file now. That lifts nothing; you only need it again for a new request.
claim-new-request = Change or lift
claim-print = Print receipt
cancel-request = Cancel this request
request-pending = Once we find the proof
request-held = Waiting for our staff
    .note = We found your proof. Other people have sites under this name, so a person looks at the request first.
request-done = Carried out
request-refused = Refused
    .note = We did not carry this out, because it would affect other people's sites.
request-cancelled = Cancelled
request-expired = Expired
    .note = We did not find the proof within 14 days.
timeline-lift = { $count ->
        [0] There was nothing that this request could lift
        [one] 1 entry lifted
       *[other] { $count } entries lifted
    }
timeline-lifted = Lifted since
timeline-partly-lifted = Partly lifted since
still-applies-operator = An entry that our staff made still applies. Only they can lift it, so write to us.
still-applies-wider = An owner's entry that covers more pages or bots than this request still applies. Lift it as a whole, or ask the owner of the domain above yours.
still-applies-needs_dns = An entry that was proved by DNS still applies. Only a DNS record can lift it.
email-confirm-text = Should we keep { $email } informed about this domain?
email-confirm = Confirm my address
email-confirmed = Confirmed.
email-unconfirmed = Not confirmed. To get further mail, use the button behind the link that we sent.
data-title = Your data
erase-email = Erase my address
erase-title = Erase this page
erase-text = This deletes your address, your links and this receipt, and cancels open requests. What is excluded stays excluded.
erase-button = Erase for good
erased-title = Your data is erased
erased-text = Your link no longer works. Anything that was on the exclusion list stays there.

## For staff
claims = Claims
claims-search = Domain or email address
claims-held = Waits for you
claims-held-text = The proof is in place, but the request reaches sites that other people run under this name.
claims-approve = Approve
claims-refuse = Refuse
claims-waiting = Waits for proof
claims-proved = Proved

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
remove-www-whole = Yes, { $domain } with all its subdomains
remove-www-only = No, only { $domain }
remove-button = Get the DNS record
remove-only-us = Only { $operator } is affected. Nothing changes at Google, Bing or any other service.
no-dns-title = No access to DNS?
no-dns-write = Write to us and we will take care of it.
claim-domain-empty = Enter your domain.
claim-domain-malformed = Enter one domain, like example.org.
claim-domain-address = An IP address cannot be proved through DNS. Enter a domain, or write to us.
claim-domain-page = This is the address of a page. Send the domain alone, and name the page in “targets” if you mean only that.

## The private page
claim-pending-title = Show that { $domain } is yours
record-title = Publish this DNS record
file-title = Publish this file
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
proof-no_underscore = The value is right, but the record's name lacks the underscore at its start. Change the name to { $short }.
proof-under_www = The value is right, but the record sits under www. Change its name to { $short }.
proof-code_cut = The record is there, but its code is cut off. Copy the whole value again.
proof-name_as_value = The record is there, but its value holds the record's name. The value must be the text that starts with token=.
proof-other_code = The record is there, but with another code, perhaps from an earlier request. Add a record with the value above.
proof-alias = The record is not there yet. An alias (CNAME) answers for this name, often a wildcard. Add the TXT record under exactly this name, and delete any CNAME that has the same one. If you set the alias on purpose, add the record at its target instead.
proof-servers_disagree = Some of your name servers have the record and others do not. That usually settles within minutes; if not, tell your DNS provider.
proof-resolver_lags = Your name servers have the record. Our resolver still remembers an older answer, which expires by itself. There is nothing more for you to do.
proof-no_such_domain = DNS does not know { $registered }. Check the spelling, and start again if it is wrong.
proof-server_failure = The domain's name servers gave an error or no answer. We will try again. If it goes on, ask your DNS provider to check them, and DNSSEC too.
proof-file_missing = The file is not there yet: the site answers “not found”.
proof-file_redirects = The address redirects elsewhere, and the file must come from { $domain } itself. Serve it there without a redirect, or use a DNS record.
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
remove-more = Something else: only a part, only some bots, a pause, or undo
remembered-title = Your requests in this browser
no-dns-file-later = On the next page you can use a file on your site instead. Neither works?

## Choosing a request
terms-what = What should happen?
choice-remove = { $index ->
        [yes] Stop visits and remove from the index
       *[no] Stop visits
    }
choice-pause = Pause visits until a date
choice-slow = Slow down
choice-lift = Lift earlier requests
terms-until = Visits may start again on
terms-delay = Seconds between two requests
choice-host = One host, without its subdomains
choice-domain = All of them
choice-prefix = Some paths and all below them
choice-url = Single addresses
choice-proved = All on { $host }
choice-beyond-file = { $domain } with all its subdomains. This needs a DNS record
question-extent = Do you mean this page, or the whole site?
extent-page = Only this page: { $page }
extent-folder = This page and all below it
extent-site = The whole site { $domain }
question-www = Do you mean the whole domain?
question-kind = What should happen?
question-until = When may visits start again?
    .hint = The pause ends when this day begins, in UTC.
question-delay = How many seconds between two requests?
    .hint = Such as 30.
question-scope = For which pages?
question-targets = Which paths?
    .hint = One per line, such as /shop or blog.{ $domain }/2024. Patterns with * belong in your robots.txt.
question-hosts = Which hosts?
    .hint = One per line, such as shop.{ $domain }.
question-addresses = Which addresses?
    .hint = One per line, such as /team.html or https://{ $domain }/page?id=7.
question-bots = For which bots?
question-waiting = What about your earlier request?
    .hint = It still waits for its proof.
waiting-replace = Replace it with the new one
waiting-add = Keep it, and add the new one
request-choose = Choose one of the answers.
terms-bots = For which bots?
wish-no-bot = Choose at least one bot.
wish-stray-field = Only a pause takes “until”, and only a slow-down takes “delay”.
wish-outside-domain = “{ $target }” does not belong to { $domain }.
wish-outside-host = A file proves { $domain } alone, and “{ $target }” reaches beyond that. Use a DNS record for it.
wish-too-many = One link holds at most { $limit } requests. Start again from the first form in another browser, or write to us.
wish-too-large-unproved = Until the domain is proved, one link holds at most { $limit } KiB of addresses. Ask for fewer now, and for the rest after the proof.
wish-too-large = One link holds at most { $limit } KiB of addresses. Name a folder that holds these pages, or start again from the first form in another browser.
wish-not-pending = This request is no longer open.
terms-remove = { $bots } { $count ->
        [one] stays
       *[other] stay
    } away for good{ $index ->
        [yes] , and { $operator } deletes the pages from its index
       *[no] {""}
    }. This covers:
terms-pause = { $bots } { $count ->
        [one] stays
       *[other] stay
    } away, and may come again from { $until }. Nothing is deleted. This covers:
terms-slow = { $bots } { $count ->
        [one] waits
       *[other] wait
    } at least { $delay } between two requests. This covers:
terms-lift = Owners' removals, pauses and slow-downs for { $bots } end, so visits may start again. This covers:
terms-shared-name = This request does not cover { $bots }, which { $count ->
        [one] sends
       *[other] send
    } the user agent “{ $agent }”. So that name can still appear in your log.
wish-replace-needed = This would end your removal, so that visits start again. Confirm that it should replace the removal.
request-title = New request for { $domain }
request-continue = Continue
preview-title = Check your request
preview-change-kind = Change what happens
preview-change-place = Change the pages
preview-change-bots = Change the bots
preview-change-start = Change the domain or address
preview-deletes = { $operator } deletes every page that this covers from its index, for good. A later lift lets the bots visit again, but brings nothing back.
preview-deletes-nothing = Nothing is deleted, because no index is kept of these visits.
preview-covers = It covers, for example
preview-leaves = It leaves, for example
preview-ending = It ends these entries
preview-remaining = These entries still apply
preview-cancels = This earlier request is cancelled
preview-deletes-claim = Its private link and its code for { $domain } stop working, also those in our mail.
preview-keeps = This earlier request is carried out too
preview-next = What happens next
preview-first-proof = We carry out your request as soon as we find your DNS record. The next page shows what to publish.
preview-email = Mail with your private link goes to { $email }. You can change that on the next page.
preview-replace = Replace my removal. I understand that the bots may visit again.
preview-proof = If your proof is still in place, this takes effect at once. If it is gone, or its code is more than 30 days old, the next page shows what to publish.
preview-confirm = Confirm

## More on the private page
claim-again = Your new request needs the proof again.
record-wildcard = Does { $domain } work only through a wildcard record (*.{ $zone })? Then this record would take it offline. Give { $domain } an address record of its own first, or prove { $zone } instead.
record-forward = A text for whoever runs your site
file-lead = Put a text file with this code on your site. It proves { $domain } alone, without subdomains.
file-address = Address
file-content = Content
file-verify = Look for the file now
file-switch = Use a file on the site instead
file-switch-hint = A file proves one host alone. You see what that leaves of your request first, and can switch back.
file-trouble = Cannot upload a file?
file-switch-back = Use a DNS record instead
file-too-narrow = A file on { $domain } would prove nothing of what you asked for. Use the DNS record, or change your request.
file-narrows = You asked for more than this. A file proves { $domain } alone, so only this part is carried out when we find it. With the DNS record, your whole request is.
file-www-text = Does your site live at { $domain }? Then the same file can prove that host, and your request covers it alone.
file-www = Prove { $domain } instead
request-narrowed = You asked for more, but your file proved only { $host }. The rest of { $domain } needs a DNS record.
claim-title = Where { $domain } stands now
claim-host-done-title = { $domain } alone is on our exclusion list, without other hosts
claim-nothing-title = Nothing is excluded on { $domain }
claim-expired-title = Your request for { $domain } has expired
claim-expired-text = We did not find the proof within 14 days, so nothing was carried out and the code no longer counts. Until 30 days after it expired, you can ask again here.
claim-other-request = Make a new request
claim-prove-again = Prove the domain again
claim-stop-looking = Stop looking for the proof
claim-retired = On { $date }, someone else who proved this domain, or a part of it, retired your code. Your old record or file no longer counts, and a new request needs a new one.
claim-link-exchanged = This link is new: the one from the mail ended with the address.
claim-held-title = We are reviewing your request for { $domain }
claim-request-done-title = Your request for { $domain } is in force
claim-record-not-needed = You may delete the record or file now. That lifts nothing; you only need it again for a new request.
claim-new-request = Change or lift
claim-print = Print receipt
cancel-request = Cancel this request
request-change = Change or add
request-again = Ask for this again
request-again-whole = Ask for all of it, with a DNS record
cancel-title = Cancel your request for { $domain }?
cancel-text = It is the only one here, so this also deletes your private link and your address. The code stops working, even if you have published it already.
cancel-confirm = Yes, cancel and delete
cancel-keep = No, keep it
request-pending = Once we find the proof
request-held = Waiting for our staff
    .note = We found your proof. Other people have sites under this name, so a person looks at the request first.
request-done = Carried out
request-refused = Refused
    .note = We did not carry this out, because it would affect other people's sites.
request-cancelled = Cancelled
request-expired = Expired
    .note = We did not find the proof within 14 days, so this request was not carried out.
timeline-lift = { $count ->
        [0] There was nothing that this request could lift
        [one] 1 entry lifted
       *[other] { $count } entries lifted
    }
timeline-lifted = Lifted since
timeline-partly-lifted = Partly lifted or replaced since
timeline-replaced = Replaced by a later request
timeline-deletion-dropped = Not confirmed before this request ended.
history-title = Your requests and their receipts
receipt-asked-for = The request said:
receipt-ended = Ended on { $date }
receipt-lifted = Lifted on { $date }
receipt-replaced = Replaced on { $date }
still-applies-operator = An entry that our staff made still applies. Only they can lift it, so write to us.
still-applies-wider = An owner's entry that covers more pages or bots than this request still applies. Lift it as a whole, or ask the owner of the domain above yours.
still-applies-needs_dns = An entry that was proved by DNS still applies. Only a DNS record can lift it.
still-applies-stricter = An owner's entry that asks for more still applies to some or all of these pages. Where entries overlap, the strictest counts.
email-confirm-text = Should we keep { $email } informed about this domain?
email-confirm = Confirm my address
email-confirmed = Confirmed.
email-unconfirmed = Not confirmed. To get further mail, use the button behind the link that we sent.
email-bounced = Our mail to { $email } could not be delivered.
email-correct = Change the address
email-add = Add an email address
email-new = Email address
    .hint = We send a link there. Links that went to another address stop working.
email-save = Save and send the link
data-title = Your data
erase-email = Erase my address
erase-email-hint = The links that we sent there stop working.
stray-links = End the other links
stray-links-hint = A link that came from an earlier mail still opens this page.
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

## What applies now
now-title = What applies now
now-lead = This is what our bots are told for { $site }.
now-may-visit = May visit, as your robots.txt allows
now-removed = No visits
now-paused = No visits until { $until }
now-slowed = At least { $delay } between two requests
now-except = { $effect }. For some parts, an entry below asks for more.
now-entries = Entries on our list
now-entry = { $effect }, for { $bots }
now-all-bots = all bots
now-yours = You asked for this.
now-not-yours = Not asked for through this link.
now-another-proof = Asked for under another proof.
now-staff = Our staff made this entry.
now-outdone = It has no effect for now, because a stricter entry applies.
now-too-many = There are more entries for parts of the site than this page shows.
now-vanished = We had to restore a backup, which lost a newer entry for this site. Some of our servers still obey it, and our staff are asked to put it back. To be sure, make your request again.
now-needs-proof = Entries that others made for parts of the site show only with a current proof.
others-text = When we found your proof, your DNS also held { $count ->
        [one] a record of another request. Whoever has its link
       *[other] { $count } records of other requests. Whoever has one of their links
    } can have pages removed, or lift your entries. If that is a former owner or agency, retire the old codes. Entries stay as they are.
others-retire = Retire the other codes
others-need-proof = This needs your own record to be in place, with a code of the last 30 days. Prove the domain again, or delete the other records from your DNS.

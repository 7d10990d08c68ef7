## Formats. Times follow strftime.
language-name = English
format-time = %-d %b %Y, %H:%M:%S UTC
format-date = %-d %B %Y
format-list = { $first } and { $last }
unit-hours = { $count } { $count ->
        [one] hour
       *[other] hours
    }
unit-minutes = { $count } { $count ->
        [one] minute
       *[other] minutes
    }
unit-seconds = { $count } { $count ->
        [one] second
       *[other] seconds
    }
unit-milliseconds = { $count } ms
unit-bytes = { $count } { $count ->
        [one] byte
       *[other] bytes
    }

## The page frame. $index says whether the operator keeps a search index.
skip-to-content = Skip to content
nav-main = Main
nav-language = Language
nav-bots = About
nav-check = Test
nav-remove = { $index ->
        [yes] Remove
       *[no] Stop visits
    }
nav-contact = Contact
copy = Copy
copied = Copied
older = Show older
to-bot-page = Go to the bot page
to-desk = To the start page

## Errors
error-prefix = Error:
error-summary = There is a problem
error-title = That did not work
not-found-title = Page not found
error-not-found = There is nothing at this address. If you followed a link from us, it may be incomplete, used up or expired.
error-unauthorized = The token or secret is missing, wrong or revoked. Send it as “Authorization: Bearer …”.
error-forbidden = Your role does not allow this.
error-too-many = There were too many requests in a short time, so this one was not carried out. Try again in { $minutes ->
        [one] a minute
       *[other] { $minutes } minutes
    }.
error-stale = The exclusion list cannot be read at the moment. Try again shortly.
error-internal = Something went wrong on our side. Try again shortly.
error-too-large = What you sent is larger than this form takes. Go back and shorten it: a robots.txt may have 2 MiB, a log 10,000 lines, a message 20,000 characters and an address 8 KiB.
error-cross-site = This form was sent from another site, so we did not accept it.
error-bad-request = We could not understand this request.
form-expired = This page has expired, and what it showed is gone. If you were filling in a form, start again.
form-sent-already = You have sent this before, so we did nothing this time. Check whether it took effect. If you do mean it again, send it once more.

## Input
input-email-empty = Enter an email address.
input-email = Enter one email address, like name@example.org.
input-text-empty = Enter a text.
input-too-long = Shorten this to { $limit } characters or fewer.
target-no_address = “{ $typed }” is not a domain or web address. Write it like example.org or example.org/shop.
target-too_long = The line that starts with “{ $typed }” is longer than the limit of 8 KiB.
target-scheme = “{ $typed }” must start with http:// or https://.
target-query_in_prefix = A path cannot hold a query, as “{ $typed }” does. Choose single addresses, or leave out the part from the question mark on.
target-pattern = “{ $typed }” is a pattern, and the list holds only hosts, folders and single addresses. Enter a folder such as /shop, or put the pattern into the site's robots.txt.
target-fragment = Crawlers never see the part after the # in “{ $typed }”, so it cannot be excluded by itself. Leave that part out if you mean all that is left.
target-path_in_name = “{ $typed }” is a path, but you chose a whole host or domain. Enter a name like shop.example.org, or choose paths.
target-path_without_site = “{ $typed }” is a path without its site. Write it like example.org/shop.
target-unclear = It is unclear what “{ $typed }” means. Put each address on a line of its own, start a path with /, and write a space in it as %20.
targets-count = Enter between 1 and { $limit } hosts, paths or addresses.
name-error-empty = Enter a domain or web address.
name-error-too_long = The address is longer than the limit of 8 KiB.
name-error-scheme = The address must start with http:// or https://.
name-error-malformed = Enter a domain or web address, like example.org.
bot-unknown = There is no bot called “{ $name }”.
input-date = Enter a date like 2027-03-31 or 31.03.2027.
unit-pages = { $count } { $count ->
        [one] page
       *[other] pages
    }
back = Back
search = Search
nothing-found = Nothing found.
save = Save
delete = Delete
undo = Undo
imprint = Imprint
privacy = Privacy

## By these words, a mail's language is recognised.

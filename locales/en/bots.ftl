## The bot page
bots-eyebrow = Found us in your logs?
bots-title = { $bots } { $count ->
        [one] is the crawler
       *[other] are the crawlers
    } of { $operator }
bots-lead = What the { $count ->
        [one] crawler of { $operator } does, and how to block it
       *[other] crawlers of { $operator } do, and how to block them
    }.
task-block = Block with robots.txt
task-block-text = We write the rule for you, for the whole site or a part of it.
task-check = Test your robots.txt
task-check-text = See what we may fetch, and which line decides.
task-remove-text = Permanently, with one DNS record and no account.
bots-who = Who is visiting
bot-keeps-index = Keeps a search index
bot-keeps-no-index = Keeps no search index
bot-when = When it comes
bot-reads = What it reads
bot-never = What it never does
bot-user-agent = User agent
bot-shared-agent = It sends the user agent of { $bot }.
bot-groups = Obeys the group
bot-groups-else = else
bot-pace = Pace
bot-pause = At least { $duration } between two requests.
bot-at-once = { $count ->
        [one] One request at a time.
       *[other] At most { $count } requests at once.
    }
bot-server-pause = At least { $duration } between two requests to one IP address.
bot-pace-shared = All our servers keep this pace together, for a domain with all its subdomains.
bot-pace-parts = A page's images, scripts and other parts load without the pause.
bot-timeout = Timeout
bot-timeout-text = Gives up on a page within { $duration }.
bot-cache = Copy of robots.txt
bot-cache-text = Kept for { $duration } at most.
block-title = How to block us
block-intro = Name your site, and we write the rule into a copy of your robots.txt, with all your other rules kept. You can then choose single bots and paths. Each subdomain has a file of its own.
block-site = Your site, such as example.org
block-all = By hand: block { $bots } from the whole site
block-all-where = Put these lines at the top of your robots.txt, right above its first User-agent line. Further down, they can join another group and shut out other crawlers too. If the file names one of our bots already, use the field above.
block-path = By hand: block one path, such as { $path }
block-path-where = Use these lines as the whole file, if your site has no robots.txt yet. Otherwise use the field above: with a group of its own, a bot no longer follows your rules for *.
block-or-remove = { $index ->
        [yes] robots.txt stops visits. It does not take pages out of the index that are already there.
       *[no] You can also stop visits to a domain and all its subdomains at once, without robots.txt.
    }
reading-title = How we read robots.txt
reading-standard = We follow RFC 9309. The most specific rule wins, and Allow wins a tie.
reading-missing = A missing file restricts nothing.
reading-errors = A server error or a timeout closes the whole site to us until the file can be read again.
reading-delay = Crawl-delay sets the least number of seconds between two requests.
reading-no-pause = Reading robots.txt itself takes no pause, so the next request can follow it at once.
reading-back-off = If a host answers 429 or 503, all our servers leave it alone, robots.txt too, for as long as its Retry-After asks, up to a week. They also back off after repeated errors or timeouts.
reading-outage = While this portal is down, our servers keep the pace on average, and may not hear of a break that a host has asked another of them for.
bot-uses = Uses pages for
use-search = Search
use-ai_input = AI answers
use-ai_train = AI training
use-mining = Text and data mining
signals-title = How to limit what pages are used for
signals-intro = robots.txt says what we may fetch. These signals say what we may do with it. One no is enough, and a bot that has no use left does not take the page. Signals count from our next visit, and do not delete what we have already.
signals-signal = Signal
signals-denies = Rules out
signals-binds = Binds
family-content_signal = A line in robots.txt
family-content_usage = A line in robots.txt, or a header
family-tdm = A header, a meta tag, or /.well-known/tdmrep.json
family-robots_tag = The header X-Robots-Tag, or a meta tag named robots or after the bot
signals-notes = unavailable_after counts once its date has passed, and noimageai only on an image. Lines under * also bind a bot that has a group of its own. We read tdmrep.json as we do robots.txt: without a pause, and even if a rule covers its path.
signals-check = Test a page, or have “search yes, AI no” written for you
changes-link = Follow changes to this page (Atom feed)
changes-title = Changes to the bots of { $operator }
changes-first = This feed begins here.
changes-bot-new = { $bot } is new.
changes-bot-gone = { $bot } is no longer listed.
changes-unset = not stated
topic-uses = { $who }, uses: { $new } (before: { $old })
topic-user_agent = { $who }, user agent: { $new } (before: { $old })
topic-groups = { $who }, groups in robots.txt: { $new } (before: { $old })
topic-pause = { $who }, pause between requests: { $new } (before: { $old })
topic-requests_at_once = { $who }, requests at once: { $new } (before: { $old })
topic-server_pause = { $who }, pause per IP address: { $new } (before: { $old })
topic-timeout = { $who }, timeout: { $new } (before: { $old })
topic-robots_cache = { $who }, age of its copy of robots.txt: { $new } (before: { $old })
topic-addresses = { $who }, addresses: { $new } (before: { $old })
topic-description = The description of { $who } has changed.
caveats-title = What blocking does not cover
addresses-title = Our addresses
addresses-list = The full list, with any rented servers, for firewalls and scripts:
addresses-complete = Our bots come from no address that is missing from the full list.
addresses-reverse = The reverse DNS names of our addresses end in { $suffix }.
signed-title = Signed requests
signed-text = We sign our requests with Web Bot Auth, so your firewall can recognise them from any address. While this portal is down they go unsigned, so a missing signature proves no forgery.
signed-keys = Our public keys:
key-unknown = No key has the id “{ $id }”.
bot-data = What happens to the data
bot-renders = Runs JavaScript, as a browser does.
bot-renders-not = Does not run JavaScript.
task-address-text = Check an IP address or lines from your access log.

## The address page
address-title = Was that really us?
address-lead = Anyone can send our bot's name. The IP address shows whether a visit came from us.
address-input = IP address or log lines
    .hint = From your web server, proxy, CDN or hosting panel, as text or JSON. We keep no readable copy of what you paste.
address-button = Check
address-none = Enter an IP address, like 192.0.2.5, or log lines that hold one.
address-too-many = Paste at most { $limit } lines.
address-summary = { $ours } of { $total } requests came from our addresses.
address-doubtful = For { $count } of the others we cannot tell.
address-summary-unknown = We cannot tell whether these { $total } requests came from us.
address-today = Where no date is given, the answer is for today.
address-own-proxy = If such an address belongs to your own proxy or CDN, the log does not show who asked. Have it record the X-Forwarded-For header.
address-vague-times = A time without a zone is shown as UTC, and was judged for every zone.
address-forwarded = Forwarded: another machine connected and named this address. That can be trusted if it is your own proxy or CDN.
address-no-date = No date
address-at = { $time }
address-span = From { $first } to { $last }
address-lines = { $count ->
        [one] Line { $lines }
       *[other] { $count } lines: { $lines }
    }
address-unreadable = { $count ->
        [one] Line { $lines } holds no client address.
       *[other] These lines hold no client address: { $lines }.
    }
address-incomplete = We do not publish a complete list, so an address that is not known here may still be ours. If in doubt, ask.
standing-ours = Ours
standing-other_time = Not ours at that time
standing-unknown = Not known to us
standing-not_ours = Not ours
standing-impostor = An impostor that uses our name
standing-doubt = Cannot tell
doubt-private_address = This is a private address, probably of your own proxy. Have your log record the X-Forwarded-For header.
doubt-cdn_address = This address belongs to Cloudflare, which passes on requests for others. Have your log record the CF-Connecting-IP header.
doubt-shortened_address = The address looks shortened for privacy, so it could stand for many.
doubt-unreadable_date = We cannot read a date in this line, and our addresses change over time.
doubt-vague_date = The address was ours at only some of the times that this date can mean. It lacks a time zone, or day and month can be swapped.
doubt-unclear_line = One of our addresses stands elsewhere in this line. We cannot tell whether a proxy forwarded it, or the sender only wrote it there.
reverse-confirmed = Reverse DNS today: { $name }, which leads back to this address.
reverse-failed = Reverse DNS could not be checked just now.
reverse-forward_differs = Reverse DNS today: { $name }, but that name does not lead back to this address.
reverse-other_domain = Reverse DNS today: { $name }, which is not in our domain.
reverse-no_name = The address has no reverse DNS name.

## Addresses, for staff
addresses = Addresses
address-add = Add a rented server
address-add-button = Add
address-network-field = Address or range
    .hint = Firewalls fetch the list about daily, so add it a day before its first use.
address-label = Note (optional, not public)
address-from = In use from
    .hint = Empty means now.
address-until = In use until
    .hint = Empty means until you retire it.
address-fixed = From the profile
address-retire = Retire now
address-network = Enter an address, or a range from its start such as 192.0.2.0/28, no larger than /16 (IPv6: /32).
address-order = The end must be after the beginning.
address-not-rented = { $network } is not a rented address in use. Fixed addresses are changed in the profile.

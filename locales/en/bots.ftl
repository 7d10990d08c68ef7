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
task-block-text = Copy a few lines, for the whole site or a part of it.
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
bot-groups = Obeys the group
bot-groups-else = else
bot-pace = Pace
bot-pause = At least { $duration } between two requests.
bot-at-once = { $count ->
        [one] One request at a time.
       *[other] At most { $count } requests at once.
    }
bot-timeout = Timeout
bot-timeout-text = Gives up on a page within { $duration }.
bot-cache = Copy of robots.txt
bot-cache-text = Kept for { $duration } at most.
block-title = How to block us
block-intro = Add one of these to the file robots.txt at the top level of your site. Each subdomain has a file of its own.
block-all = Block { $bots } from the whole site
block-one = Block only { $bots }
block-path = Block one path, such as { $path }
block-freed = With no group of its own, { $freed } obeys the rules for { $blocked }. The second group keeps your site open to it.
block-own-group = A bot with a group of its own no longer follows your rules for *, so repeat those that should still hold.
block-write-for-me = The tester can write the change for you.
block-or-remove = { $index ->
        [yes] robots.txt stops visits. It does not take pages out of the index that are already there.
       *[no] You can also stop visits to a domain and all its subdomains at once, without robots.txt.
    }
reading-title = How we read robots.txt
reading-standard = We follow RFC 9309. The most specific rule wins, and Allow wins a tie.
reading-missing = A missing file restricts nothing.
reading-errors = A server error or a timeout closes the whole site to us until the file can be read again.
reading-delay = Crawl-delay sets the least number of seconds between two requests.
caveats-title = What blocking does not cover
addresses-title = Our addresses
addresses-list = The full list, with any rented servers, for firewalls and scripts:
addresses-complete = Our bots come from no address that is missing from the full list.
addresses-reverse = The reverse DNS names of our addresses end in { $suffix }.
bot-data = What happens to the data
bot-renders = Runs JavaScript, as a browser does.
bot-renders-not = Does not run JavaScript.
task-address-text = Check an IP address or lines from your access log.

## The address page
address-title = Was that really us?
address-lead = Anyone can send our bot's name. The IP address shows whether a visit came from us.
address-input = IP address or log lines
    .hint = From Apache, nginx or Caddy. We keep no readable copy of what you paste.
address-button = Check
address-none = Enter an IP address, like 192.0.2.5, or log lines that hold one.
address-too-many = Paste at most { $limit } lines.
address-summary = { $ours } of { $total } requests came from our addresses.
address-today = Where no date is given, the answer is for today.
address-no-date = Today
address-lines = { $count ->
        [one] Line { $lines }
       *[other] { $count } lines: { $lines }
    }
address-more = Further addresses, counted above and not shown: { $count }.
address-unreadable = { $count ->
        [one] Line { $line } holds no client address.
       *[other] { $count } lines hold no client address, the first being line { $line }.
    }
address-incomplete = We do not publish a complete list, so an address that is not known here may still be ours. If in doubt, ask.
standing-ours = Ours
standing-other_time = Not ours at that time
standing-unknown = Not known to us
standing-not_ours = Not ours
standing-impostor = An impostor that uses our name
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

## The form
check-title = Test your robots.txt
check-lead = See what our bots may fetch from your site, what they may use it for, and which line decides. The test runs the same code as the bots.
check-url = Site or page
    .hint = Such as example.org or example.org/shop/. For several, put each on a line of its own.
check-paste = Test a text that is not online yet
check-text = Content of robots.txt
    .hint = Leave this empty to test the live file.
check-button = Test
check-live-again = Test the live file
check-share = Link to this test
check-no-url = Enter a site or page to test.
check-url-error-empty = One of the addresses is empty.
check-url-error-too_long = “{ $url }” is longer than the limit of 8 KiB.
check-url-error-scheme = “{ $url }” must start with http:// or https://.
check-url-error-malformed = “{ $url }” is not a web address. Write it like example.org/page.
check-too-many-urls = One test takes at most { $limit } addresses.
check-too-many-sites = One test takes addresses from at most { $limit } sites.
check-text-too-large = The text is larger than the limit of 2 MiB.
check-too-slow = These addresses take too long to match against so many wildcard rules. Test fewer at a time.
check-bad-bot = A bot's name may hold only letters, digits, “-” and “_”.

## The result
result-live = Result
result-pasted = Result for your text, once you publish it
summary-allowed = { $bot } may fetch { $total ->
        [one] this address
       *[other] all { $total } addresses
    }.
summary-blocked = { $bot } may { $total ->
        [one] not fetch this address
       *[other] fetch none of the { $total } addresses
    }.
summary-mixed = { $bot } may fetch { $count } of the { $total } addresses.
summary-excluded = { $bot } stays away: { $total ->
        [one] this address is
       *[other] these addresses are
    } on our exclusion list.
summary-unreachable = { $bot } stays away for now, because robots.txt cannot be read.
summary-delay = It waits at least { $delay } between two requests.
group-own = It has a group of its own, so the rules for * do not apply to it.
group-fallback = With no group of its own, it obeys the one for { $group }. The rules for * do not apply to it.
group-former = It obeys the group for { $group }, which was its name before. The rules for * do not apply to it.
group-wildcard = No group names it, so it obeys the rules for *.
result-address = Address
result-allowed = Allowed
result-blocked = Blocked
result-excluded = On the exclusion list
result-reserved = Not fetched
result-reserved-why = None of its uses is left
summary-reserved = { $bot } stays away, because your signals leave it no use.
summary-limited = Signals rule out uses { $total ->
        [one] of this page
       *[other] for { $count } of them
    }.
use-left = { $use }: yes
use-denied = { $use }: no
signal-place-robots_txt = robots.txt, line { $line }:
signal-place-tdm_file = File:
signal-place-header = Header:
signal-place-meta_tag = Meta tag:
page-nofollow = Its links are not to be followed.
page-snippet = { $count ->
        [0] No excerpt may be shown.
       *[other] An excerpt may have { $count } characters at most.
    }
page-not-fetched = The page itself was not read, and may rule out more. A live test reads up to { $limit } pages.
page-status = The page answered with status { $status }, so only its headers were read.
page-failed = The page could not be read, so its own signals are unknown.
page-redirect = The page redirects. Test its target:
finding-signal_misspelt = A word in this signal is misspelt or has no valid value, so that part says nothing.
    .fix = Compare it with the signals listed under About.
finding-signal_unreadable = This signal cannot be read, so it says nothing.
    .fix = Content-Usage needs lower case, as in train-ai=n. tdm-reservation takes 0 or 1, max-snippet a number, and unavailable_after a date such as 2027-03-31.
finding-signal_misplaced = This signal does not count in this place.
    .fix = Content-Signal belongs in robots.txt, and Content-Usage there or in a header. tdm-reservation and words such as noindex belong in a header or a meta tag.
finding-signal_contradiction = This contradicts another signal. Our bots follow the no.
    .fix = Remove the one that you do not mean.
finding-signal_outside_group = This signal stands above the first User-agent line. Our bots obey it, but other crawlers will miss it.
    .fix = Move it below User-agent: *.
finding-signal_lost_by_group = This signal stands under *, and a bot has a group of its own. Our bots obey it all the same, but other crawlers with their own group will miss it.
    .fix = Repeat the line in each group.
finding-license_not_evaluated = Our bots do not evaluate an RSL licence.
    .fix = To rule out a use, add a Content-Signal line.
finding-noindex_hidden = robots.txt keeps a bot from this page, so it never sees this signal. A copy that is in the index already stays there.
    .fix = Allow the page until it is gone, or ask us to remove it.
finding-tdm_file_unreadable = This file has no rule that can be read, so it reserves nothing.
    .fix = It must be a JSON list, and each item needs a location and a tdm-reservation of 0 or 1.
reason-allow_rule = Allow in line { $line }
reason-disallow_rule = Disallow in line { $line }
reason-no_matching_rule = No rule in robots.txt matches
reason-no_group = robots.txt has no group for this bot
reason-robots_txt_itself = robots.txt itself is always allowed
reason-no_file = No robots.txt was served
reason-unreachable = robots.txt cannot be read

## What was served
served-to = As served to { $bots }.
served-status = Status
served-no-answer = No answer
served-size = Size
served-over-limit = Over 500 KiB
served-time = Time
served-redirects = Redirects
served-no-file = The site served no robots.txt, so nothing is restricted.
served-empty = The file is empty, so nothing is restricted.
served-closed = Until the file can be read, our bots treat the whole site as closed.
pasted-title = Your text
listing-allows = allows { $bots }
listing-blocks = blocks { $bots }
listing-legend = The bar on the left marks the groups that apply to our bots.
listing-shortened = Of { $count } lines, the first ones and those that matter here are shown.
failure-not_public = The address is not on the public internet, so we do not contact it. You can paste the file's text instead.
failure-port = We contact only the ports 80, 443, 8080 and 8443.
failure-no_such_host = DNS has no address for this name. Check the spelling.
failure-dns = The DNS lookup failed. Try again, and check the domain's name servers if it goes on.
failure-connection = The server refused or dropped the connection.
failure-timeout = The server did not answer in time.
failure-certificate_issuer = The site's certificate cannot be traced to a known authority. Either it is self-signed, or the server omits an intermediate certificate, which browsers often forgive. Install the full chain.
failure-certificate_date = The site's certificate has expired or is not valid yet.
failure-certificate_name = The site's certificate is made out to another name.
failure-tls = No encrypted connection could be set up. If the site has no HTTPS, start its address with http://.
failure-bad_answer = The server's answer is not valid HTTP, or has more than 1000 headers.
failure-broken_body = The file broke off, or is compressed in another way than its headers say.
failure-bad_redirect = A redirect leads to no valid web address.
failure-too_many_redirects = There are more than five redirects, perhaps in a loop.
failure-excluded_redirect = A redirect leads to an address on our exclusion list.
failure-too_many_requests = The server answered 429, which asks for fewer requests.
failure-server_error = The server answered with an error.

## Findings: what a line causes, and its fix
severity-problem = Problem
severity-warning = Warning
severity-note = Note
finding-line = line { $line }
finding-bot_refused = The server refuses to show our bot the file. By the standard that counts as “no rules”, so whatever the file says has no effect.
    .fix = Exempt /robots.txt from your firewall or password protection.
finding-html_page = This is a web page, and no rules were found in it, so everything is allowed.
    .fix = Put a plain text file at /robots.txt.
finding-utf16 = The file is saved as UTF-16. We read it, but most crawlers find no rules in it.
    .fix = Save it as UTF-8.
finding-not_utf8 = This rule holds a character that is not UTF-8, so it probably misses the address you mean.
    .fix = Save the file as UTF-8.
finding-too_large = Only the first 500 KiB count. This line and all after it are ignored.
    .fix = Shorten the file, for instance with wildcards, and put the rules that matter first.
finding-escaped_line_breaks = This line has “\n” or “<br>” as text where a new line should begin, so the rules after it have no effect.
    .fix = Write real line breaks:
finding-group_on_one_line = A whole group stands on one line. We understand it, but other crawlers then block nothing.
    .fix = Give each part its own line:
finding-group_runs_on = The group above has no Allow or Disallow line, so it does not end: the rules below apply to the bots above too.
    .fix = End the upper group with an empty rule:
finding-similar_name = This looks like the name of our bot, but does not address it, so the bot ignores this group.
    .fix = If you mean our bot, add this line:
finding-misspelt_key = The keyword is misspelt. We understand it, but other crawlers may skip the line.
    .fix = Write it like this:
finding-unreadable_key = The keyword is misspelt or holds an invisible character, so the line is ignored.
    .fix = You probably mean:
finding-missing_colon = The colon is missing. We understand the line, but other crawlers may skip it.
    .fix = Write it like this:
finding-outside_group = This line stands before the first User-agent line, so it applies to no bot.
    .fix = Move it into a group, for instance below “User-agent: *”.
finding-path_without_slash = The path does not start with a slash, so it matches no address.
    .fix = Start it with “/”.
finding-full_url = A rule takes a path. With a full address it matches nothing.
    .fix = Leave out the domain:
finding-several_paths = Several paths or rules on one line are read as one long path, which matches none of them.
    .fix = Give each its own line.
finding-invalid_delay = The delay is not a number, so it is ignored.
    .fix = Give seconds, with a point for fractions, like “Crawl-delay: 1.5”.
finding-relative_sitemap = A sitemap needs its full address, or crawlers may ignore it.
    .fix = Start it with “https://” and your domain.
finding-noindex = Noindex is not part of robots.txt, so this line blocks and removes nothing.
    .fix = Use Disallow to stop visits, or ask us to remove the pages.
finding-unknown_line = Our bots do not know this line and skip it.
    .fix = If it is a comment, start it with “#”.

## The second reading
second-title = How other crawlers read it
second-title-differs = Other crawlers may read this file differently
second-intro = We also ask texting_robots, a parser that other crawlers use.
second-agrees = It reaches the same verdicts.
second-too-large = This file is too large for that cross-check.
second-failed = It cannot read this file at all.
second-differs = It reaches another verdict here. For our bots, the result above is the one that counts.
second-it-allows = it would allow { $bot }.
second-it-blocks = it would block { $bot }.

## Editing
editor-title = Edit the text and test again
editor-alone = Test this site alone, to edit its file
editor-text = Content of robots.txt
    .hint = Changes here are only a test. They count once you publish the file on your site.
editor-cut = This is only the part of your file that counts, the first 500 KiB.
editor-test = Test this text
editor-download = Download robots.txt
suggest-title = Write the rule for me
suggest-unknown-file = We could not read your file. Paste it into the editor and test it; then we can write a rule that keeps the others.
suggest-bots = Bots to block
suggest-paths = Paths to block
    .hint = One per line, such as /shop/. Leave this empty to block the whole site.
suggest-button = Write the rule
suggest-result = The change to your robots.txt
suggest-change = Choose other bots or paths
suggest-new-file = The new file
suggest-unchanged = Nothing needs to change: the file says this already.
suggest-kept-apart = { $bots } would follow the new rule too. So the file now names it, with the rules that it had.
suggest-padding = The extra stars match nothing more. They make the rule longer than an Allow rule in its way, and the longer rule wins.
suggest-next = Replace the robots.txt on your site with the whole new file. We have checked that nothing else changes, for our bots or for other crawlers.
suggest-no-bot = Choose at least one bot to block.
suggest-no-path = Name at least one path, or / for the whole site.
suggest-several-sites = Each site has a robots.txt of its own. Name one site to have a rule written.
suggest-too-many-paths = Enter at most { $limit } paths, with 64 KiB in all.
suggest-path-other-site = “{ $typed }” is on another site, which has a robots.txt of its own.
suggest-path-other-line = “{ $typed }” names no path to block. Enter only the path, such as /shop/.
suggest-path-unclear = It is unclear which path “{ $typed }” means. Put each path on a line of its own, start it with /, and write a space in it as %20.
suggest-error-path = A path cannot hold “#”. Leave out that part.
suggest-error-web_page = This text is a web page, not a robots.txt. If your site has none yet, start from an empty text.
suggest-error-too_large = The file would be larger than the 500 KiB that count. Shorten it first.
suggest-error-unsafe = No rule blocks exactly this, so we have written nothing. An Allow rule with a wildcard would win against a path that ends in $. Leave out the $, or shorten that rule.
suggest-error-signal_in_the_way = A Content-Signal line in your file allows AI for some of these paths, and cannot be replaced safely. Change its yes to no by hand.
suggest-no-ai = Write “search yes, AI no”
suggest-no-ai-text = Or block nobody, and tell all crawlers not to use these paths for AI answers or training.
suggest-no-ai-next = Replace the robots.txt on your site with the whole new file. No Allow or Disallow rule changes. Our bots obey the new lines; other crawlers decide for themselves.
suggest-no-ai-bots = “Search yes, AI no” is written for all crawlers, so name no bots.

## The exclusion list
entries = Exclusions
entries-empty = Nothing is excluded yet.
entry-pause-past = The pause must end in the future.
entry-delay-range = Enter a whole number of seconds from 1 to { $limit }.
scope-domain = Domain with subdomains
scope-host = This host alone
scope-prefix = This path and below
scope-url = This one address
source-claim = Owner
source-staff = Staff
source-import = Import

## Imports
import-unknown = No standing import has the number { $id }.
import-overtaken = Another import was applied or undone meanwhile, so this one changed nothing. Try again.
import-refusal-empty = The file holds no entry. The list stays as it is.
import-refusal-web_page = This is a web page or XML, not a list. Perhaps the download failed.
import-refusal-not_text = This is neither text, gzip nor an .xlsx workbook. Save it as CSV or plain text in UTF-8.
import-refusal-too_large = Unpacked, the file is larger than the limit of 1 GiB. Import it in parts.
import-refusal-damaged = The file is packed, and damaged or cut short. Download or save it again.
import-refusal-too_many = An import, and the list as a whole, can hold at most 10 million entries.
import-refusal-long_line = Line { $line } is longer than the limit of 256 KiB. Put each entry on a line of its own.
import-refusal-several_columns = Several columns hold addresses: { $columns }. Name the column to import (--column).
import-refusal-several_sheets = Several sheets hold addresses: { $sheets }. Save the one to import as a file of its own.
import-refusal-unknown_column = The table has no column with this heading or number.
import-refusal-unclear_separator = The separators in this file could be part of the addresses, or start a new column. If it is a table, name the column (--column 1). If not, put the line “url” at the top and each address in quotes.
import-refusal-open_quote = A quotation mark in line { $line } is not closed, so later rows would be lost.
import-skip-no_address = Not a domain or web address.
import-skip-too_long = Longer than the limit of 8 KiB.
import-skip-not_utf8 = Not UTF-8. Save the file as UTF-8.
import-skip-public_suffix = A public suffix, which would cover many people's sites. Add it by itself if you mean it.
import-skip-pattern = A pattern that the list cannot hold. It takes either *.example.org or example.org/shop/*; other patterns belong in robots.txt.
import-skip-fragment = Crawlers never see the part after #, so this would cover more than one page.
import-skip-adblock_rule = This Adblock rule does not block a whole domain.
import-skip-dns_rule = This DNS rule does not block the name.
import-skip-exception = A heading above it, or another cell of its row, says “allow” or the like. To import every row of a table, name the column (--column).
import-skip-local_name = A name of the machine itself.
import-skip-ambiguous = It is unclear what these words mean. Put one address on each line, and # before a note.
import-skip-bad_terms = The scope, bots, effect, end (as 2027-03-31T00:00:00Z) or delay is not valid.
import-skip-repeated = Stands earlier in the file.

## Workers and purges
workers = Workers
workers-title = Workers and index
workers-empty = No mirror has followed the list yet. Workers that only ask the check routes or load an export do not appear here.
workers-confirmed = { $count ->
        [0] No mirror was running
        [one] Confirmed by 1 worker
       *[other] Confirmed by { $count } workers
    }
workers-awaited = Waiting for workers to confirm
worker-name = A worker's name has 1 to 100 printable characters.
turn-unknown = Send “turn” exactly as you got it.
batch-too-large = Send at most { $limit } at a time.
worker-current = Current
worker-no-profile = Only its list is known to be current. A worker of version 0.1.0 takes no turns, and keeps its profile until it restarts.
worker-old-profile = Old profile
worker-behind = { $count } { $count ->
        [one] change
       *[other] changes
    } behind
worker-expired = Silent; lease ran out
worker-stopped = Stopped
worker-revoked = Token revoked
worker-silent = Silent
worker-release = It no longer runs: release it
worker-release-hint = Purges wait for it until its lease ends. If it is only cut off, it may still be crawling.
worker-not-gone = This worker has reported again, or holds no lease any more.
column-name = Name
column-seen = Last heard
column-lease = May crawl until
column-index = Index
purges-open = Open purges
purges-empty = Nothing waits to be deleted from the index.
purges-no-indexer = No indexer has an API token. Delete these pages from the index yourself, and confirm it here.
purge-due = Due
purge-due-at = Due on { $time }
purge-confirm = I have deleted it
purge-by-hand = Confirmed by hand
purge-unconfirmed = not confirmed yet
purge-store-retired = not confirmed; out of use since { $date }
purge-not-due = This purge is not due, or is confirmed already.
purge-has-indexer = There is an indexer, so it has to confirm.

## Sources and coverage
source-file_claim = Owner, by file
covers-domain = { $host } and all its subdomains
covers-host = { $host } alone, without its subdomains
covers-prefix = { $host }{ $path } and all below it, so { $path }/a but not { $path }-a
covers-url = only the address { $host }{ $path }

## Entries on the desk
entry-public-suffix = { $domain } is a public suffix, so this would shut out the sites of many people. If you mean that, confirm it in the list's own form.
    .command = On the command line, add --force.
entry-conversation = Conversation #{ $id }
entries-search = Search by domain
entries-not-found = No entry is or was on this domain, below it or above it.
entries-cut = There are more. Search for a subdomain to narrow the list.
entries-with-star = Some entries have a * in their path. The list knows no wildcards, so they probably exclude nothing. Add the folder that was meant, and lift them.
entries-with-star-link = Show these entries
entries-unknown-bots = { $count ->
        [one] Some entries are for { $bots }, but the profile has no bot of this name.
       *[other] Some entries are for { $bots }, but the profile has no bots of these names.
    } So these entries bind every bot. Add each name to a bot's former_names, or to operator.retired_bots, and restart the portal.
entry-star = The * is no wildcard here: it matches only a * in the address.
entry-unknown-bot = Made for { $bots }. It binds every bot until the profile explains each name.
column-effect = Effect
effect-removed = Removed
effect-paused = Paused until { $until }
effect-ended = Pause ended on { $until }
effect-slowed = Slowed to { $delay } s
entry-add = Add an entry
entry-add-button = Add to the list
entry-target = Domain or address
entry-scope-implied = As typed: a name with subdomains, a path with all below
entry-reason = Reason
    .hint = For the audit log, where it stays for good. Leave out personal data.
entry-reason-needed = Say why you are lifting what the owner asked for.
entry-now = Delete from the index now, not after an hour. This cannot be undone.
entry-force = I do mean a public suffix
entry-lift = Lift this entry
entry-lifted = Lifted
entry-owners = The owner proved the domain and asked for this. Only an admin can lift it, with a reason.
entry-purged-already = The pages are deleted from the index already, so this cannot be undone. You can still lift the entry.
entry-history = History of { $domain }
export-title = Export
export-format = Format
export-partial = Leave out what the format cannot express. The file then blocks less than the list.
export-button = Download
export-inexpressible = The format { $format } cannot express { $count } of the entries, such as { $example }. Choose another format, or allow a partial export.
    .command = That is --partial on the command line, and partial=true in the API.
imports = Imports
import-title = Import a file
import-file = File
    .hint = Names, URLs, a hosts file, blocking rules, CSV or .xlsx, gzipped or not, up to 64 MiB. You see a preview first.
import-no-file = Choose a file of at most 64 MiB. For a larger one, use “botportal exclusions import”.
import-preview = Show preview
import-new = New
import-known = Imported before
import-purged = With deletion from the index
import-skipped = Skipped lines
import-more-skipped = These are the first 1000. “botportal exclusions import --dry-run” names all.
import-purge = Also delete these sites from the index. This cannot be undone.
import-button = Import
import-scope = A name without a path means
import-column = Column (optional)
    .hint = Its heading or number, if a table has several with addresses.

## After a restore
vanished-title = Lost in a restore from backup
vanished-notice = { $count ->
        [one] Mirrors still hold 1 entry that a restore from backup took off the list.
       *[other] Mirrors still hold { $count } entries that a restore from backup took off the list.
    } Only those mirrors keep to { $count ->
        [one] it
       *[other] them
    }.
vanished-link = Review and put back
vanished-ask-admin = An admin can repair this on the page of imports.
vanished-choice = Putting back makes one import, and starts the deletions shown here. Discarding lets the bots visit these sites again.
vanished-cut = These are the first { $count }.
vanished-put-back = Put all back on the list
vanished-discard = Discard all
vanished-changed = The lost entries have changed since you opened this page. Look at them again.
vanished-cursor = This cursor is not part of the list's history. Load the list whole first.
vanished-malformed = An entry is not in the form that the feed gives.

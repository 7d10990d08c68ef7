use super::*;

const HOST: Key = Key(1);
const SITE: Key = Key(2);

fn at(millis: i64) -> Timestamp {
    Timestamp::from_millisecond(1_800_000_000_000 + millis).unwrap()
}

fn ask(turn: i64, at_once: u16, gaps: &[(i64, u32)]) -> Ask {
    let gaps = gaps
        .iter()
        .map(|(key, gap)| Gap(Key(*key), Millis(*gap)))
        .collect();
    let limits = Limits {
        host: HOST,
        site: SITE,
        at_once,
        timeout: Millis(15_000),
        gaps,
    };
    Ask {
        turn,
        limits,
        waited: None,
    }
}

fn end(turn: i64, outcome: Outcome) -> End {
    End {
        turn,
        host: HOST,
        keys: vec![SITE, Key(3)],
        outcome: Some(outcome),
    }
}

#[test]
fn a_gap_counts_from_when_the_site_has_seen_the_request() {
    for (ended_after, ready_at) in [(Some(30), 1030), (Some(900), 1250), (None, 1100)] {
        let mut book = Book::default();
        assert_eq!(book.ask(&ask(1, 2, &[(2, 1000)]), at(0)), Ruling::Now);
        if let Some(time) = ended_after {
            book.end(&end(1, Outcome::Fine), at(time));
        }
        assert_eq!(
            book.ask(&ask(2, 2, &[(2, 1000)]), at(ready_at - 1)),
            Ruling::Later(Millis(1))
        );
        assert_eq!(
            book.ask(&ask(2, 2, &[(2, 1000)]), at(ready_at)),
            Ruling::Now
        );
    }
}

#[test]
fn a_refused_ask_uses_up_none_of_its_gaps() {
    let mut book = Book::default();
    book.ask(&ask(1, 9, &[(3, 30_000)]), at(0));
    assert_eq!(
        book.ask(&ask(2, 9, &[(2, 1000), (3, 30_000)]), at(10_000)),
        Ruling::Later(Millis(20_000))
    );
    assert_eq!(book.ask(&ask(3, 9, &[(2, 1000)]), at(10_000)), Ruling::Now);
}

#[test]
fn a_turn_that_nobody_ends_frees_its_place_after_the_timeout() {
    let mut book = Book::default();
    book.ask(&ask(1, 1, &[]), at(0));
    book.forget_idle(at(15_500));
    assert_eq!(book.ask(&ask(2, 1, &[]), at(15_500)), Ruling::Busy);
    assert_eq!(book.ask(&ask(2, 1, &[]), at(16_000)), Ruling::Now);
    book.forget_idle(at(40_000));
    assert!(book.paces.is_empty());
}

#[test]
fn whoever_has_waited_longest_goes_first_unless_they_are_gone() {
    let waiting = |turn, waited| Ask {
        waited: Some(Millis(waited)),
        ..ask(turn, 1, &[])
    };
    for has_returned in [true, false] {
        let mut book = Book::default();
        book.ask(&waiting(1, 0), at(0));
        assert_eq!(book.ask(&waiting(2, 0), at(10)), Ruling::Busy);
        book.end(&end(1, Outcome::Fine), at(20));
        assert_eq!(book.ask(&waiting(3, 0), at(20)), Ruling::Busy);
        let next = if has_returned {
            book.ask(&waiting(2, 20), at(30))
        } else {
            book.ask(&waiting(3, 240), at(260))
        };
        assert_eq!(next, Ruling::Now);
    }
}

#[test]
fn back_offs_double_until_an_answer_is_good() {
    use Outcome::{Break, Failed, Fine};
    let (mut book, mut now) = (Book::default(), 0);
    let steps = [
        (Break(Some(Millis(2000))), 2),
        (Break(Some(Millis(2000))), 5),
        (Break(None), 10),
        (Break(Some(Millis(86_400_000))), 86_400),
        (Fine, 0),
        (Failed, 0),
        (Failed, 0),
        (Failed, 5),
        (Failed, 10),
        (Fine, 0),
        (Break(None), 5),
    ];
    for (turn, (outcome, seconds)) in (1..).zip(steps) {
        let expected = if seconds == 0 {
            Ruling::Now
        } else {
            Ruling::Closed(Millis(seconds * 1000))
        };
        // A report that is sent twice counts once, also when the back-off is over.
        book.end(&end(turn, outcome), at(now));
        book.end(&end(turn, outcome), at(now));
        assert_eq!(
            book.ruling(&ask(0, 1, &[]).limits, at(now)),
            expected,
            "step {turn}"
        );
        now += i64::from(seconds) * 1000;
        book.end(&end(turn, outcome), at(now));
        assert_eq!(
            book.ruling(&ask(0, 1, &[]).limits, at(now)),
            Ruling::Now,
            "step {turn}"
        );
    }
}

#[test]
fn answers_to_requests_that_were_under_way_neither_end_nor_double_a_back_off() {
    let mut book = Book::default();
    for (turn, outcome) in (1..).zip([
        Outcome::Break(None),
        Outcome::Fine,
        Outcome::Break(None),
        Outcome::Failed,
    ]) {
        book.end(&end(turn, outcome), at(0));
    }
    assert_eq!(
        book.ruling(&ask(0, 1, &[]).limits, at(0)),
        Ruling::Closed(Millis(5000))
    );
}

#[test]
fn sites_that_share_a_gap_go_in_the_order_in_which_they_began_to_wait() {
    let of_site = |site, waited| {
        let mut ask = ask(site, 1, &[(3, 1000)]);
        (ask.limits.site, ask.waited) = (Key(site), Some(Millis(waited)));
        ask
    };
    let mut book = Book::default();
    assert_eq!(book.ask(&of_site(10, 0), at(0)), Ruling::Now);
    assert_eq!(
        book.ask(&of_site(11, 0), at(100)),
        Ruling::Later(Millis(900))
    );
    assert_eq!(book.ask(&of_site(12, 0), at(1100)), Ruling::Busy);
    assert_eq!(book.ask(&of_site(11, 1010), at(1110)), Ruling::Now);
    // The first site's own request is still open, which must not hold up the others.
    assert_eq!(book.ask(&of_site(10, 9000), at(2300)), Ruling::Busy);
    assert_eq!(book.ask(&of_site(12, 1200), at(2300)), Ruling::Now);
}

#[test]
fn the_rest_of_a_gap_can_be_taken_over() {
    let mut book = Book::default();
    book.hold(Gap(Key(3), Millis(7000)), at(0));
    assert_eq!(
        book.ask(&ask(1, 1, &[(3, 10_000)]), at(1000)),
        Ruling::Later(Millis(6000))
    );
}

//! Lists in workbooks, packed files, and tables with further columns.

use std::io::Write;

use botportal::internals::{
    Listed,
    export::csv_with_provenance,
    import::{self, Options, Refusal, SkipReason},
};
use flate2::{Compression, write::GzEncoder};

use crate::list_files::{read, skipped, targets};

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(content).unwrap();
    packer.finish().unwrap()
}

fn workbook(sheets: &[&[(u32, u16, &str)]]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for cells in sheets {
        let sheet = workbook.add_worksheet();
        for (row, column, text) in *cells {
            sheet.write(*row, *column, *text).unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_gzipped_list_reads_like_a_plain_one_and_a_cut_one_is_refused() {
    let file = [gzip(b"a.example\n"), gzip(b"0.0.0.0 b.example\n")].concat();
    assert_eq!(targets(&read(&file).unwrap()), ["a.example", "b.example"]);
    assert_eq!(read(&file[..file.len() - 9]).unwrap_err(), Refusal::Damaged);
}

#[test]
fn a_workbook_reads_like_its_table_and_keeps_its_row_numbers() {
    let table = [
        (0, 0, "Blocked sites, as of March"),
        (2, 1, "Domain"),
        (2, 2, "Note"),
        (3, 1, "a.example"),
        (3, 2, "said \"no\"; twice,\nby phone"),
        (5, 1, "https://b.example/x,y"),
        (6, 1, "co.uk"),
    ];
    let file = workbook(&[&[(0, 0, "Read me first")], &table]);
    for file in [gzip(&file), file] {
        let list = read(file).unwrap();
        assert_eq!(targets(&list), ["a.example", "b.example/x,y"]);
        assert_eq!(skipped(&list), [(7, SkipReason::PublicSuffix)]);
    }
    let column = workbook(&[&[
        (0, 0, "a.example"),
        (1, 0, "https://b.example/x,y"),
        (2, 0, "c.example"),
    ]]);
    assert_eq!(
        targets(&read(column).unwrap()),
        ["a.example", "b.example/x,y", "c.example"]
    );
}

#[test]
fn a_workbook_with_addresses_on_two_sheets_is_refused_with_their_names() {
    let file = workbook(&[&[(0, 0, "blocked.example")], &[(0, 0, "allowed.example")]]);
    let sheets = vec!["Sheet1".into(), "Sheet2".into()];
    assert_eq!(read(&file).unwrap_err(), Refusal::SeveralSheets(sheets));
    assert_eq!(read(&file[..200]).unwrap_err(), Refusal::NotText);
}

#[test]
fn a_row_that_may_be_an_exception_needs_a_named_column() {
    let table = "a.example,block\nb.example,Allow\nc.example,DIRECT\n";
    let list = read(table).unwrap();
    assert_eq!(targets(&list), ["a.example"]);
    assert_eq!(
        skipped(&list),
        [2, 3].map(|line| (line, SkipReason::Exception))
    );
    let options = Options {
        column: Some("1".into()),
        ..Options::default()
    };
    assert_eq!(
        import::read(table.as_bytes(), &options)
            .unwrap()
            .entries
            .len(),
        3
    );
}

#[test]
fn a_mirrors_file_keeps_provenance_and_a_foreign_source_column_does_not_count() {
    let entries: Vec<Listed> = [
        "domain a.example * removed #claim+purge",
        "host b.example ExampleBot slowed 5 #staff",
    ]
    .map(|line| line.parse().unwrap())
    .into();
    assert_eq!(
        read(csv_with_provenance(&entries)).unwrap().entries,
        entries
    );
    let foreign =
        read("target,scope,source\na.example,domain,claim\nb.example,domain,phone").unwrap();
    assert_eq!(foreign.entries.len(), 2);
    assert!(
        foreign
            .entries
            .iter()
            .all(|listed| listed.provenance.is_plain())
    );
}

#[test]
fn a_name_that_a_file_allows_is_named_as_skipped_and_never_blocked() {
    for file in [
        "bad.example\n* good.example * allow",
        "- bad.example\n- good.example allow",
        "bad.example\tREJECT\ngood.example\tOK",
        "target,scope,action\nbad.example,domain,block\ngood.example,domain,allow",
        "whitelist:\n- good.example\nblacklist:\n- bad.example",
        "[block]\nbad.example\n[allow]\ngood.example",
        "{+block}\nbad.example\n{-block}\ngood.example",
        "0.0.0.0 bad.example\n192.0.2.7 good.example",
        "bad.example CNAME .\ngood.example.rpz.local. CNAME .",
    ] {
        let list = read(file).unwrap();
        assert_eq!(targets(&list), ["bad.example"], "{file}");
        assert!(
            list.skipped
                .iter()
                .any(|line| line.text.contains("good.example")),
            "{file}"
        );
    }
}

#[test]
fn a_numbered_row_is_no_comment() {
    assert_eq!(
        targets(&read("#1,a.example\n#2,b.example").unwrap()),
        ["a.example", "b.example"]
    );
}

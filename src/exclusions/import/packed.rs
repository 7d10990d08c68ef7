//! Turns gzip and `.xlsx` into the text that they hold.

use std::{
    borrow::Cow,
    io::{Cursor, Read},
};

use calamine::{Data, Reader, SheetType, Xlsx};
use flate2::bufread::MultiGzDecoder;

use super::{MAX_FILE_BYTES, Refusal, line};

pub fn unpack(file: &[u8]) -> Result<Cow<'_, [u8]>, Refusal> {
    let file = match file {
        [0x1f, 0x8b, ..] => Cow::Owned(inflate(file)?),
        _ => Cow::Borrowed(file),
    };
    match file.starts_with(b"PK\x03\x04") {
        true => Ok(sheet_with_addresses(&file)?.into_bytes().into()),
        false => Ok(file),
    }
}

fn inflate(file: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut content = Vec::new();
    let read = MultiGzDecoder::new(file)
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut content);
    match read.map_err(|_| Refusal::Damaged)? as u64 {
        0..=MAX_FILE_BYTES => Ok(content),
        _ => Err(Refusal::TooLarge),
    }
}

fn sheet_with_addresses(file: &[u8]) -> Result<String, Refusal> {
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(|_| Refusal::NotText)?;
    let (mut names, mut chosen) = (Vec::new(), String::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet {
            let text = as_table(&mut workbook, &sheet.name)?;
            if text.split(['\t', '\n']).any(line::has_target) {
                names.push(sheet.name);
                chosen = text;
            }
        }
    }
    match names.len() {
        0 | 1 => Ok(chosen),
        _ => Err(Refusal::SeveralSheets(names)),
    }
}

/// The sheet as tab-separated text, with row N on line N.
/// It is read cell by cell, because loading it as a range would take huge memory if one cell lies far from the others.
fn as_table(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<String, Refusal> {
    let mut cells = workbook
        .worksheet_cells_reader(sheet)
        .map_err(|_| Refusal::Damaged)?;
    let (mut text, mut row, mut column) = (String::new(), 0, 0);
    while let Some(cell) = cells
        .next_cell_with_formula()
        .map_err(|_| Refusal::Damaged)?
    {
        let value = match (Data::from(cell.value).to_string(), cell.formula) {
            // Some programs save a formula without its result. This placeholder gets the row reported as skipped.
            (value, Some(_)) if value.is_empty() => "=?".to_owned(),
            (value, _) => value,
        };
        if value.is_empty() {
            continue;
        }
        let (cell_row, cell_column) = cell.pos;
        if cell_row != row {
            column = 0;
        }
        let (breaks, tabs) = (
            cell_row.saturating_sub(row),
            cell_column.saturating_sub(column),
        );
        if (text.len() + value.len()) as u64 + u64::from(breaks) + u64::from(tabs) > MAX_FILE_BYTES
        {
            return Err(Refusal::TooLarge);
        }
        text.extend(
            std::iter::repeat_n('\n', breaks as usize)
                .chain(std::iter::repeat_n('\t', tabs as usize)),
        );
        (row, column) = (cell_row, cell_column);
        let value = value.replace(['\t', '\r', '\n'], " ");
        // A cell with these characters is quoted, so that they are not taken for the table's separators.
        match value.contains(['"', ',', ';', '|']) {
            true => text += &format!("\"{}\"", value.replace('"', "\"\"")),
            false => text += &value,
        }
    }
    Ok(text)
}

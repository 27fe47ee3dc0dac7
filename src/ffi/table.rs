use std::mem::MaybeUninit;
use std::ptr::null;
use std::sync::{Arc, OnceLock};

use libc::c_char;
use safer_ffi::prelude::{char_p, repr_c};

use super::boundary::{ErrorOut, TextIn, borrowed, c_text, cleared, create, guard, required, text};
use crate::error::{Error, Result};
use crate::numeric::{TryVec, once};
use crate::report::{Data, Table, Text};

/// A result: named columns of numbers or text (SURVROC_COLUMN_*), and named parts that are tables
/// themselves (SURVROC_PART_*). The part "about" says what was computed. Immutable.
pub struct TableHandle {
    pub(super) table: Arc<Table>,
    names: Vec<char_p::Box>,
    part_names: Vec<char_p::Box>,
    levels: Vec<OnceLock<Vec<char_p::Box>>>,
    formatted: OnceLock<char_p::Box>,
}

impl TableHandle {
    pub(super) fn new(table: impl Into<Arc<Table>>) -> Self {
        let table = table.into();
        Self {
            names: table.columns.iter().map(|(name, _)| c_text(name)).collect(),
            part_names: table.parts.iter().map(|(part, _)| c_text(part.name())).collect(),
            levels: table.columns.iter().map(|_| OnceLock::new()).collect(),
            formatted: OnceLock::new(),
            table,
        }
    }

    fn text_column(&self, column: TextIn) -> Result<(&[u32], &[char_p::Box])> {
        let column = text(column, "column")?;
        let Text { codes, levels } = self.table.text(column)?;
        let cached = &self.levels[self.table.position(column)?];
        Ok((codes, once(cached, || levels.iter().map(|level| c_text(level)).try_vec())?))
    }
}

fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    let count = items.len();
    items.get(index).ok_or_else(|| {
        Error::Argument(format!("the table has no {what} {index}; it has {count}, counted from 0"))
    })
}

/// 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_rows(table: Option<&TableHandle>) -> usize {
    table.map_or(0, |handle| handle.table.rows())
}

/// 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_columns(table: Option<&TableHandle>) -> usize {
    table.map_or(0, |handle| handle.names.len())
}

/// How many leading columns are keys, which say what a row is about: its marker, horizon, measure
/// and the like. The other columns hold its results. 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_keys(table: Option<&TableHandle>) -> usize {
    table.map_or(0, |handle| handle.table.keys)
}

/// 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_parts(table: Option<&TableHandle>) -> usize {
    table.map_or(0, |handle| handle.part_names.len())
}

/// A column's borrowed name, and whether it holds text (1) or numbers (0). Later versions may add
/// columns, so find them by name.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_column(
    table: Option<&TableHandle>,
    index: usize,
    name: Option<&mut MaybeUninit<*const c_char>>,
    is_text: Option<&mut MaybeUninit<i32>>,
    err: ErrorOut,
) -> i32 {
    let (name, is_text) = (cleared(name, null()), cleared(is_text, 0));
    guard(err, || {
        let (handle, name, is_text) =
            (required(table, "table")?, required(name, "name")?, required(is_text, "is_text")?);
        *name = borrowed(item(&handle.names, index, "column")?);
        *is_text = matches!(handle.table.columns[index].1, Data::Text(_)).into();
        Ok(())
    })
}

/// A column of numbers, borrowed.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_numbers(
    table: Option<&TableHandle>,
    column: TextIn,
    values: Option<&mut MaybeUninit<*const f64>>,
    rows: Option<&mut MaybeUninit<usize>>,
    err: ErrorOut,
) -> i32 {
    let (values, rows) = (cleared(values, null()), cleared(rows, 0));
    guard(err, || {
        let (values, rows) = (required(values, "values")?, required(rows, "rows")?);
        let numbers = required(table, "table")?.table.numbers(text(column, "column")?)?;
        (*values, *rows) = (numbers.as_ptr(), numbers.len());
        Ok(())
    })
}

/// One cell of a column of text, borrowed.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_text(
    table: Option<&TableHandle>,
    column: TextIn,
    row: usize,
    text: Option<&mut MaybeUninit<*const c_char>>,
    err: ErrorOut,
) -> i32 {
    let text = cleared(text, null());
    guard(err, || {
        let (codes, levels) = required(table, "table")?.text_column(column)?;
        *required(text, "text")? = borrowed(&levels[*item(codes, row, "row")? as usize]);
        Ok(())
    })
}

/// A whole column of text, borrowed: row i holds `(*levels)[(*codes)[i]]`.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_levels(
    table: Option<&TableHandle>,
    column: TextIn,
    codes: Option<&mut MaybeUninit<*const u32>>,
    rows: Option<&mut MaybeUninit<usize>>,
    levels: Option<&mut MaybeUninit<*const *const c_char>>,
    level_count: Option<&mut MaybeUninit<usize>>,
    err: ErrorOut,
) -> i32 {
    let (codes, rows) = (cleared(codes, null()), cleared(rows, 0));
    let (levels, level_count) = (cleared(levels, null()), cleared(level_count, 0));
    guard(err, || {
        let (codes, rows) = (required(codes, "codes")?, required(rows, "rows")?);
        let (levels, level_count) = (required(levels, "levels")?, required(level_count, "level_count")?);
        let (own_codes, own_levels) = required(table, "table")?.text_column(column)?;
        (*codes, *rows) = (own_codes.as_ptr(), own_codes.len());
        (*levels, *level_count) = (own_levels.as_ptr().cast(), own_levels.len());
        Ok(())
    })
}

/// A part's borrowed name.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_part_name(
    table: Option<&TableHandle>,
    index: usize,
    name: Option<&mut MaybeUninit<*const c_char>>,
    err: ErrorOut,
) -> i32 {
    let name = cleared(name, null());
    guard(err, || {
        *required(name, "name")? = borrowed(item(&required(table, "table")?.part_names, index, "part")?);
        Ok(())
    })
}

/// A part, as a new table that the caller frees.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_part(
    table: Option<&TableHandle>,
    name: TextIn,
    out: Option<&mut MaybeUninit<Option<repr_c::Box<TableHandle>>>>,
    err: ErrorOut,
) -> i32 {
    create(out, err, || {
        Ok(TableHandle::new(required(table, "table")?.table.part(text(name, "name")?)?.clone()))
    })
}

/// The table as aligned text, borrowed. It opens with what was computed and closes with a note on
/// each flag and reason. A long table shows only its ends. The layout is for people, and may change.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_format(
    table: Option<&TableHandle>,
    text: Option<&mut MaybeUninit<*const c_char>>,
    err: ErrorOut,
) -> i32 {
    let text = cleared(text, null());
    guard(err, || {
        let handle = required(table, "table")?;
        *required(text, "text")? =
            borrowed(handle.formatted.get_or_init(|| c_text(&handle.table.to_string())));
        Ok(())
    })
}

/// The cells that survroc_table_format prints, for a program that sets them out itself, as a new
/// table that the caller frees. Its columns are text, each padded to one width and named by its
/// heading. Its parts are the short parts printed likewise, and "notes". The layout may change.
#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_printed(
    table: Option<&TableHandle>,
    out: Option<&mut MaybeUninit<Option<repr_c::Box<TableHandle>>>>,
    err: ErrorOut,
) -> i32 {
    create(out, err, || required(table, "table")?.table.printed().map(TableHandle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn survroc_table_free(table: Option<repr_c::Box<TableHandle>>) {
    drop(table);
}

//! Named columns of numbers or text, with named sub-tables.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::numeric::{TryVec, memory};
use crate::vocabulary::{Column, Flags, Part, Reason, listed, spells};

/// Row i holds `levels[codes[i]]`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    pub codes: Vec<u32>,
    pub levels: Vec<String>,
}

impl Text {
    pub fn get(&self, row: usize) -> &str {
        &self.levels[self.codes[row] as usize]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Numbers(Vec<f64>),
    Text(Text),
}

impl From<Vec<f64>> for Data {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers)
    }
}

impl Data {
    /// One row for each text.
    pub fn text<T: ToString>(texts: impl IntoIterator<Item = T>) -> Result<Self> {
        let levels = texts.into_iter().map(|text| text.to_string()).try_vec()?;
        let codes = (0..levels.len() as u32).try_vec()?;
        Ok(Self::Text(Text { codes, levels }))
    }

    /// For long columns of few distinct values, each of which is spelled once.
    pub fn coded<T: Copy + Eq + Hash>(
        values: impl IntoIterator<Item = T>,
        spell: impl Fn(T) -> String,
    ) -> Result<Self> {
        let (mut levels, mut known, mut latest) = (Vec::new(), HashMap::new(), None);
        let values = values.into_iter();
        let mut codes = memory::with_capacity(values.size_hint().0)?;
        for value in values {
            let code = match latest {
                Some((same, code)) if same == value => code,
                _ => {
                    known.try_reserve(1)?;
                    let code = *known.entry(value).or_insert(levels.len() as u32);
                    if code as usize == levels.len() {
                        memory::push(&mut levels, spell(value))?;
                    }
                    latest = Some((value, code));
                    code
                }
            };
            memory::push(&mut codes, code)?;
        }
        Ok(Self::Text(Text { codes, levels }))
    }

    pub fn reasons(reasons: impl IntoIterator<Item = Option<Reason>>) -> Result<Self> {
        Self::coded(reasons, |reason| reason.map_or("", Reason::name).into())
    }

    pub fn flags(flags: impl IntoIterator<Item = Flags>) -> Result<Self> {
        Self::coded(flags, |flags| flags.iter().map(|flag| flag.name()).collect::<Vec<_>>().join(" "))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(text) => text.codes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_blank(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Text(text) => text.get(row).is_empty(),
        }
    }

    pub fn same(&self, row: usize, other: &Self, other_row: usize) -> bool {
        match (self, other) {
            (Self::Numbers(a), Self::Numbers(b)) => a[row].to_bits() == b[other_row].to_bits(),
            (Self::Text(a), Self::Text(b)) => a.get(row) == b.get(other_row),
            _ => false,
        }
    }

    /// The given rows, in that order.
    pub fn take(&self, rows: &[u32]) -> Result<Self> {
        Ok(match self {
            Self::Numbers(numbers) => Self::Numbers(memory::gather(numbers, rows)?),
            Self::Text(text) => Self::Text(Text {
                codes: memory::gather(&text.codes, rows)?,
                levels: text.levels.iter().cloned().try_vec()?,
            }),
        })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// The lines that the text form opens with.
    pub heading: Vec<String>,
    pub columns: Vec<(String, Data)>,
    /// How many leading columns identify a row.
    pub keys: usize,
    pub parts: Vec<(Part, Arc<Table>)>,
}

impl Table {
    pub fn with(mut self, column: Column, data: impl Into<Data>) -> Self {
        self.columns.push((column.name().into(), data.into()));
        self
    }

    /// Marks all the columns so far as the keys.
    pub fn keyed(self) -> Self {
        Self { keys: self.columns.len(), ..self }
    }

    /// Adds number columns named 1, 2, ..., as for a matrix.
    pub fn with_matrix(mut self, columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let named =
            columns.into_iter().zip(1_usize..).map(|(numbers, name)| (name.to_string(), numbers.into()));
        self.columns.extend(named);
        self
    }

    pub fn with_part(mut self, part: Part, table: Self) -> Self {
        self.parts.push((part, Arc::new(table)));
        self
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, data)| data.len())
    }

    /// The given rows of every column, without the parts.
    pub fn take(&self, rows: &[u32]) -> Result<Self> {
        let columns = self.columns.iter().map(|(name, data)| Ok((name.clone(), data.take(rows)?)));
        Ok(Self { columns: columns.collect::<Result<_>>()?, keys: self.keys, ..Self::default() })
    }

    /// The key columns of some rows.
    pub fn keys_at(&self, rows: &[u32]) -> Result<Self> {
        let mut keys = self.take(rows)?;
        keys.columns.truncate(self.keys);
        Ok(keys)
    }

    pub fn position(&self, column: &str) -> Result<usize> {
        let names = || self.columns.iter().map(|(name, _)| name);
        let exact = names().position(|name| name == column);
        exact.or_else(|| names().position(|name| spells(column, name))).ok_or_else(|| {
            Error::Argument(format!(
                "the table has no column '{column}'; it has: {}",
                listed(names().take(40))
            ))
        })
    }

    pub fn numbers(&self, column: &str) -> Result<&[f64]> {
        match &self.columns[self.position(column)?].1 {
            Data::Numbers(numbers) => Ok(numbers),
            Data::Text(_) => Err(Error::Argument(format!("column '{column}' holds text; read it as text"))),
        }
    }

    /// NaN if the table lacks the column.
    pub fn number(&self, column: &str, row: usize) -> f64 {
        self.numbers(column).map_or(f64::NAN, |numbers| numbers[row])
    }

    /// The rows that agree with a row of `other` in all the keys that both tables have, but those excepted.
    pub fn rows_like(&self, other: &Self, other_row: usize, except: &[&str]) -> impl Iterator<Item = usize> {
        let pairs = self.columns[..self.keys].iter().filter(|key| !except.contains(&&*key.0)).filter_map(
            |(name, data)| {
                other.columns[..other.keys].iter().find(|key| key.0 == *name).map(|key| (data, &key.1))
            },
        );
        let pairs: Vec<(&Data, &Data)> = pairs.collect();
        (0..self.rows())
            .filter(move |&row| pairs.iter().all(|(ours, theirs)| ours.same(row, theirs, other_row)))
    }

    pub fn text(&self, column: &str) -> Result<&Text> {
        match &self.columns[self.position(column)?].1 {
            Data::Text(text) => Ok(text),
            Data::Numbers(_) => {
                Err(Error::Argument(format!("column '{column}' holds numbers; read it as numbers")))
            }
        }
    }

    pub fn part(&self, name: &str) -> Result<&Arc<Self>> {
        let found = self.parts.iter().find(|(part, _)| spells(name, part.name()));
        found.map(|(_, table)| table).ok_or_else(|| {
            let names = listed(self.parts.iter().map(|(part, _)| part.name()));
            Error::Argument(format!(
                "the table has no part '{name}'; it has: {}. Some parts come only with the option of their name",
                if names.is_empty() { "none" } else { &names }
            ))
        })
    }

    /// One entry of the part that says what was computed.
    pub fn about(&self, name: &str) -> Option<&str> {
        let about = self.part(Part::About.name()).ok()?;
        let (names, values) = (about.text(Column::Name.name()).ok()?, about.text(Column::Value.name()).ok()?);
        (0..about.rows()).find(|&row| names.get(row) == name).map(|row| values.get(row))
    }

    /// Whether a marker that equals a cut-off is positive.
    pub fn is_positive_at_cutoff(&self) -> bool {
        self.about("cutoff_rule") == Some("at_or_above")
    }

    /// The level of the intervals.
    pub fn percent(&self) -> f64 {
        let level = self.about("level").and_then(|level| level.parse().ok()).unwrap_or(f64::NAN);
        (level * 1e8).round() / 1e6
    }
}

//! Every analysis and option, found by name.

use super::entry::{Analysis, Entry};
use super::methods::ANALYSES;
use super::options::common::{OF_DIFFERENCES, OF_EVERY_ANALYSIS, OF_HORIZONS, OF_INFERENCE, OF_OTHER_CALLS};
use super::options::{OptionSpec, Options, Scope, Value, grouping};
use crate::error::{Error, Result};
use crate::vocabulary::{listed, spells};

pub fn entries() -> impl Iterator<Item = Entry> {
    let analyses = ANALYSES.iter().copied().flatten();
    let entries =
        analyses.flat_map(|analysis| [false, true].map(|difference| Entry { analysis, difference }));
    entries.filter(|entry| entry.analysis.has_difference || !entry.difference)
}

pub fn entry(name: &str) -> Result<Entry> {
    let is_named =
        |entry: &Entry| spells(name, &entry.name()) || entry.aliases().any(|alias| spells(name, &alias));
    entries().find(is_named).ok_or_else(|| {
        Error::Argument(format!(
            "there is no analysis '{name}'; the analyses are: {}",
            listed(entries().map(Entry::name))
        ))
    })
}

/// An option comes once for each analysis or method that takes it.
pub fn every_option() -> impl Iterator<Item = &'static OptionSpec> {
    let shared =
        [OF_EVERY_ANALYSIS, OF_INFERENCE, OF_DIFFERENCES, OF_HORIZONS, grouping::OPTIONS, OF_OTHER_CALLS];
    let of_analysis = |analysis: &'static Analysis| {
        analysis.all_methods().map(|method| method.options).chain([analysis.options])
    };
    shared.into_iter().chain(ANALYSES.iter().copied().flatten().flat_map(of_analysis)).flatten().copied()
}

/// In alphabetical order.
pub fn options() -> Vec<&'static OptionSpec> {
    let mut options: Vec<_> = every_option().collect();
    options.sort_by_key(|spec| spec.name);
    options.dedup_by_key(|spec| spec.name);
    options
}

pub fn option(name: &str) -> Result<&'static OptionSpec> {
    every_option().find(|spec| spells(name, spec.name)).ok_or_else(|| {
        let (given, mut options) = (name.trim().to_lowercase(), options());
        let likeness =
            |spec: &OptionSpec| strsim::jaro_winkler(&given[..given.floor_char_boundary(64)], spec.name);
        options.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        Error::Option(format!(
            "there is no option '{name}'; the nearest are: {}. The list of options has them all",
            listed(options[..4].iter().map(|spec| spec.name))
        ))
    })
}

/// These methods are here because they need the list of all options.
impl Options {
    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        let spec = option(name)?;
        spec.accept(value).map(|value| self.put(spec, value))
    }

    pub fn parse(&mut self, name: &str, text: &str) -> Result<()> {
        let spec = option(name)?;
        spec.parse(text).map(|value| self.put(spec, value))
    }

    /// Fails on an option that belongs to another kind of call.
    pub fn require_scope(&self, scope: Scope) -> Result<()> {
        let fits =
            |spec: &OptionSpec| spec.scope == scope || spec.scope == Scope::Both && scope != Scope::Figure;
        let Some(stray) = self.given().find(|spec| !fits(spec)) else {
            return Ok(());
        };
        let valid = options().into_iter().filter(|spec| fits(spec)).map(|spec| spec.name);
        Err(Error::Option(format!(
            "option {} belongs to the {}, so give it there; the {} takes: {}",
            stray.name,
            if stray.scope == Scope::Both { "dataset or analysis" } else { stray.scope.name() },
            scope.name(),
            listed(valid)
        )))
    }
}

//! TextGrid, CTM, Audacity's labels, xlabel and gzip: read every way, converted, and read again.

#![no_main]

use std::io::Read;

use flate2::read::GzEncoder;
use logitkit::mlf::{
    Conversion, Definition, Format, Input, Label, Output, OutputFormat, ReadOptions, Reader,
    Selection, Stats, TimeUnit,
};
use logitkit_fuzz::text::{Settings, definitions, message, read_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    use Format::{Ctm, TextGrid, Tsv, Xlabel};
    let (mut settings, text) = Settings::split(input);
    let format = settings.pick(&[None, Some(TextGrid), Some(Ctm), Some(Tsv), Some(Xlabel)]);
    let to = settings.pick(&[OutputFormat::Mlf, OutputFormat::TextGrid, OutputFormat::Ctm]);
    let level = settings.pick(&[0, 1, 2]);
    let read = ReadOptions {
        format,
        ..settings.read_options()
    };
    let items = read_every_way(text, read, &mut settings);
    if settings.flag() {
        check_gzip(text, read, &items);
    }
    check_conversion(text, read, level, to);
});

/// Zipped, the text reads the same. Taken for a zipped file itself, it reads to an end.
fn check_gzip(text: &[u8], options: ReadOptions, expected: &[Result<Definition, String>]) {
    let read = |bytes: &mut dyn Read| -> Vec<_> {
        let reader = Reader::from_input(Input::new(bytes, "a.lab.gz").unzip_by_name(), options);
        let plain = |error| message(&error).replace("a.lab.gz:", "a.lab:");
        reader.map(|item| item.map_err(plain)).collect()
    };
    assert_eq!(
        read(&mut GzEncoder::new(text, Default::default())),
        expected
    );
    read(&mut &*text);
}

/// What is written has the names of one level, and their times to within two ticks.
fn check_conversion(text: &[u8], read: ReadOptions, level: usize, to: OutputFormat) {
    let selection = Selection {
        read,
        level: Some(level),
        alternative: Some(0),
        ..Selection::default()
    };
    let (input, mut written) = (|| [Ok(Input::new(text, "a.lab"))], Vec::new());
    let report = match Conversion::new(to).run(input(), selection, Output::Writer(&mut written)) {
        Ok(report) if !report.units.contains(&Some(TimeUnit::Frames)) => report,
        outcome => return drop(outcome.map_err(|error| message(&error))),
    };
    let mut expected = labels(definitions(text, read), level);
    if let Ok(stats) = Stats::of(input(), selection) {
        assert_eq!(stats.labels, expected.len() as u64);
    }
    let is_exact = |label: &Label| label.end.is_none_or(|end| end < 1e14 && end.fract() == 0.0);
    if report.lost_labels + report.lost_unnamed > 0 || !expected.iter().all(is_exact) {
        return;
    }
    let again = ReadOptions {
        time_unit: Some(TimeUnit::Ticks),
        // A made-up key may look like the start of any other format.
        format: (to == OutputFormat::Ctm).then_some(Format::Ctm),
        ..ReadOptions::default()
    };
    let mut found = labels(definitions(&written[..], again), 0);
    if to == OutputFormat::Ctm {
        for labels in [&mut found, &mut expected] {
            labels.sort_by(|a, b| (&a.name, a.end).partial_cmp(&(&b.name, b.end)).unwrap());
        }
    }
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        let is_near =
            |a: Option<f64>, b: Option<f64>| a == b || (a.unwrap() - b.unwrap()).abs() <= 2.0;
        assert!(
            found.name == expected.name && is_near(found.end, expected.end),
            "{found:?} for {expected:?}"
        );
        assert!(
            to == OutputFormat::Ctm || is_near(found.start, expected.start),
            "{found:?} for {expected:?}"
        );
    }
}

fn labels(items: Vec<Result<Definition, String>>, level: usize) -> Vec<Label> {
    let of_one = |item: Result<Definition, String>| match item.unwrap() {
        Definition::Entry(entry) => Label::at_level(entry.labels(), level),
        Definition::Directive(_) => Vec::new(),
    };
    items.into_iter().flat_map(of_one).collect()
}

//! Label files: read, write and read again.

#![no_main]

use std::io::Read;

use arbitrary::Unstructured;
use logitkit::mlf::{Cause, Checker, Definition, ReadOptions, Reader, Severity, Writer};
use logitkit_fuzz::text::{Settings, message};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut settings, text) = Settings::split(input);
    let (is_made_up, ascii_only) = (settings.flag(), settings.flag());
    let definitions = if is_made_up {
        // Values that no file gives, such as NaN.
        Unstructured::new(text).arbitrary().unwrap_or_default()
    } else {
        read_every_way(text, &mut settings)
    };
    check_round_trip(definitions, ascii_only, is_made_up);
});

fn read(input: impl Read, options: ReadOptions) -> Vec<Result<Definition, String>> {
    let reader = Reader::new(input, "a.lab", options);
    reader
        .map(|item| item.map_err(|error| message(&error)))
        .collect()
}

/// The good definitions of `text`.
fn read_every_way(text: &[u8], settings: &mut Settings) -> Vec<Definition> {
    let options = settings.read_options();
    let items = read(text, options);
    assert_eq!(read(settings.trickle(text), options), items);

    let mut faults = Vec::new();
    Checker::new(options).check(text, "a.lab", |severity, error| {
        faults.extend((severity == Severity::Error).then_some(message(&error)));
    });
    let first = items.iter().find_map(|item| item.as_ref().err());
    // The checker takes the binary form too, which the reader refuses.
    let is_binary = matches!(text, [b'M', b'L', b'F', _, 0, ..]);
    assert!(
        first.is_none() || is_binary || !faults.is_empty(),
        "the checker missed {first:?}"
    );

    // The limits count bytes, and in UTF-16 a line ends otherwise.
    let is_unlimited = options.max_entry_bytes > 1 << 20;
    if is_unlimited && !text.contains(&b'\r') && !matches!(text, [0xfe | 0xff, ..]) {
        for ending in [&b"\r\n"[..], b"\r"] {
            let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
            assert_eq!(
                read(&lines.join(ending)[..], options),
                items,
                "with {ending:?}"
            );
        }
    }
    items.into_iter().flatten().collect()
}

fn check_round_trip(definitions: Vec<Definition>, ascii_only: bool, is_made_up: bool) {
    let mut writer = Writer::new(Vec::new()).unwrap();
    if ascii_only {
        writer = writer.ascii_only();
    }
    let mut expected = Vec::new();
    for mut definition in definitions {
        if let Err(error) = writer.write(&definition) {
            assert!(is_made_up, "what was read cannot be written: {error}");
            assert!(matches!(error.cause(), Cause::Unwritable(_)));
            continue;
        }
        if let Definition::Entry(entry) = &mut definition {
            entry.terminated = true;
            entry
                .alternatives
                .resize(entry.alternatives.len().max(1), Vec::new());
        }
        expected.push(Ok(definition));
    }
    let text = writer.finish().unwrap();
    assert_eq!(read(&text[..], ReadOptions::default()), expected);
}

//! Label files: read, write and read again.

#![no_main]

use arbitrary::Unstructured;
use logitkit::mlf::{Cause, Definition, ReadOptions, TimeUnit, Writer};
use logitkit_fuzz::text::{Settings, definitions as read, read_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut settings, text) = Settings::split(input);
    let (is_made_up, ascii_only) = (settings.flag(), settings.flag());
    let definitions = if is_made_up {
        // Values that no file gives, such as NaN.
        Unstructured::new(text).arbitrary().unwrap_or_default()
    } else {
        let items = read_every_way(text, settings.read_options(), &mut settings);
        items.into_iter().flatten().collect()
    };
    check_round_trip(definitions, ascii_only, is_made_up);
});

fn check_round_trip(definitions: Vec<Definition>, ascii_only: bool, is_made_up: bool) {
    let mut writer = Writer::new(Vec::new()).unwrap();
    if ascii_only {
        writer = writer.ascii_only();
    }
    let mut expected = Vec::new();
    for mut definition in definitions {
        if let Err(error) = writer.write(&definition) {
            // The key of another format may be anything.
            let is_key = definition.pattern().starts_with(b"*/");
            assert!(
                is_made_up || is_key,
                "what was read cannot be written: {error}"
            );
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
    let options = ReadOptions {
        time_unit: Some(TimeUnit::Ticks),
        ..ReadOptions::default()
    };
    let mut found = read(&text[..], options);
    if is_made_up {
        // A made-up entry may claim class ids that it does not have.
        for item in found.iter_mut().chain(&mut expected) {
            if let Ok(Definition::Entry(entry)) = item {
                entry.has_class_ids = false;
            }
        }
    }
    assert_eq!(found, expected);
}

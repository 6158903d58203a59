//! State lists, script files and CNTK's binary form.

#![no_main]

use std::collections::HashSet;

use arbitrary::Unstructured;
use logitkit::mlf::{Cause, FrameLabels, FrameOptions, ReadOptions, Run, Script, StateList};
use logitkit_fuzz::text::{Settings, contents, message};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut settings, text) = Settings::split(input);
    let checks: [fn(&[u8], &mut Settings); _] = [state_list, made_up_state_list, script, binary];
    settings.pick(&checks)(text, &mut settings);
});

fn state_list(text: &[u8], settings: &mut Settings) {
    let options = settings.read_options();
    let list = StateList::read(text, "a.list", options);
    let piped = StateList::read(settings.trickle(text), "a.list", options);
    assert_eq!(
        piped.as_ref().map(names).map_err(message),
        list.as_ref().map(names).map_err(message)
    );
    if let Ok(list) = list {
        check_states(&list);
    }
}

fn made_up_state_list(bytes: &[u8], _: &mut Settings) {
    let list: StateList = Unstructured::new(bytes).arbitrary().unwrap();
    if !list.is_empty() {
        check_states(&list);
    }
}

fn names(list: &StateList) -> Vec<&[u8]> {
    list.names().collect()
}

/// The list reads back as written, and a label of each name gets its id.
fn check_states(list: &StateList) {
    for escapes in [true, false] {
        let mut text = Vec::new();
        if let Err(error) = list.write(&mut text, escapes) {
            assert!(
                !escapes && matches!(error.cause(), Cause::Unwritable(_)),
                "{error}"
            );
            continue;
        }
        let options = ReadOptions {
            escapes,
            ..ReadOptions::default()
        };
        let again = StateList::read(&text[..], "a.list", options).unwrap();
        assert_eq!(names(&again), names(list), "with escapes {escapes}");
    }

    let mut text = String::new();
    for (id, name) in (0..).zip(list.names()) {
        assert_eq!((list.id(name), list.name(id)), (Some(id), Some(name)));
        let spell = |&byte: &u8| match byte {
            b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        let spelt: String = name.iter().map(spell).collect();
        let name = if name.is_empty() { "''" } else { &spelt };
        text += &format!("{id}00000 {}00000 {name}\n", id + 1);
    }
    let options = FrameOptions::with_states(list.clone());
    let labels = FrameLabels::read(text.as_bytes(), "a.lab", &options).unwrap();
    assert!(labels.get("a").unwrap().classes().eq(0..list.len() as u32));
}

fn script(text: &[u8], settings: &mut Settings) {
    let (rule, options) = (settings.key_rule(), settings.read_options());
    let script = Script::read(text, "a.scp", rule, options);
    let piped = Script::read(settings.trickle(text), "a.scp", rule, options);
    assert_eq!(
        piped.as_ref().map(Script::lines).map_err(message),
        script.as_ref().map(Script::lines).map_err(message)
    );
    let Ok(script) = script else { return };
    assert!(script.lines().is_sorted_by(|a, b| a.number < b.number));
    for line in script.lines() {
        assert_eq!(script.get(&line.key), Some(line));
        assert!(
            !line.physical.is_empty() && line.frames.as_ref().is_none_or(|range| !range.is_empty())
        );
    }

    // Against labels of two frames for the first key alone, every other line is a mismatch.
    let first = script.lines()[0].clone();
    let Ok(key_len @ ..=256) = u16::try_from(first.key.len()) else {
        return;
    };
    let file = [
        &b"MLF\x02\0"[..],
        &key_len.to_le_bytes(),
        &first.key,
        &[2, 0, 0, 0, 1, 0, 0, 0, 2, 0],
    ]
    .concat();
    let agrees = first
        .frames
        .is_none_or(|range| range.end() - range.start() == 1);
    let expected: Vec<_> = script.lines()[agrees.into()..]
        .iter()
        .map(|line| Some(line.number))
        .collect();
    let options = FrameOptions {
        script: Some(script),
        ..FrameOptions::default()
    };
    let labels = FrameLabels::read(&file[..], "a.bin", &options).unwrap();
    let found: Vec<_> = labels
        .report()
        .mismatches
        .iter()
        .map(|error| error.line())
        .collect();
    assert_eq!(found, expected);
}

fn binary(body: &[u8], settings: &mut Settings) {
    let version = settings.pick(&[2, 1]);
    let file = [&[b'M', b'L', b'F', version, 0], body].concat();
    let options = FrameOptions::default();
    let labels = FrameLabels::read(settings.trickle(&file), "a.bin", &options);
    let found = labels.as_ref().map(contents).map_err(message);
    assert_eq!(found.ok(), decode(body, version));
    if let Ok(labels) = labels {
        let mut written = Vec::new();
        labels.write_binary(&mut written).unwrap();
        assert_eq!(
            decode(written.strip_prefix(b"MLF\x02\0").unwrap(), 2),
            Some(contents(&labels))
        );
    }
}

/// The binary form read the plain way. `None` at any fault.
fn decode(mut body: &[u8], version: u8) -> Option<Vec<(Vec<u8>, Vec<Run>)>> {
    fn integer(body: &mut &[u8], size: usize) -> Option<u32> {
        let bytes = body.split_off(..size)?;
        Some(
            bytes
                .iter()
                .rfold(0, |high, &low| high << 8 | u32::from(low)),
        )
    }
    let (mut utterances, mut keys) = (Vec::new(), HashSet::new());
    while !body.is_empty() {
        let key = if version == 1 {
            integer(&mut body, 4)?.to_string().into_bytes()
        } else {
            let len = integer(&mut body, 2).filter(|&len| len <= 256)?;
            body.split_off(..len as usize)?.to_vec()
        };
        let (total, mut start, mut runs) = (integer(&mut body, 4)?, 0, Vec::new());
        for _ in 0..integer(&mut body, 2)? {
            let (class, frames) = (integer(&mut body, 2)?, integer(&mut body, 2)?);
            runs.extend((frames > 0).then_some(Run {
                class,
                start,
                frames,
            }));
            start += frames;
        }
        if start != total || total == 0 || !keys.insert(key.clone()) {
            return None;
        }
        utterances.push((key, runs));
    }
    (!utterances.is_empty()).then_some(utterances)
}

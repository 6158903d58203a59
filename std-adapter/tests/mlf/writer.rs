//! The text that the writer produces.

use logitkit::mlf::*;

use crate::support::*;

fn rewrite(text: &[u8], mut writer: Writer<Vec<u8>>) -> String {
    read(text)
        .iter()
        .for_each(|definition| writer.write(definition).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn htks_layout_is_written_as_it_stands() {
    let lines = "0 100000 a -0.785970 b 454.000000 c\n-1 5 r\\\\ 0.12345678901\n0.25 é\n///\n'7' '1-2' 'a b' '.' '///' '*/a.lab' '' '\\'em'";
    let text = String::from_utf8(wrap(lines)).unwrap() + "\"*\" => \"a\\b\"\n";
    assert_eq!(
        rewrite(text.as_bytes(), Writer::new(Vec::new()).unwrap()),
        text
    );
    let ascii = rewrite(
        text.as_bytes(),
        Writer::new(Vec::new()).unwrap().ascii_only(),
    );
    assert_eq!(ascii, text.replace('é', r"\303\251"));
}

#[test]
fn what_would_not_read_back_is_refused_whole() {
    let with = |label| Entry::new("a", vec![Label::default(), label]);
    for entry in [
        with(Label {
            start: Some(-1.0),
            ..Label::default()
        }),
        with(Label {
            end: Some(f64::INFINITY),
            ..Label::default()
        }),
        with(Label {
            score: Some(f64::NAN),
            ..Label::default()
        }),
        Entry::new("a\nb", vec![]),
        Entry::new("a\" b' c", vec![]),
    ] {
        let mut writer = Writer::new(Vec::new()).unwrap();
        assert!(matches!(
            writer.write_entry(&entry).unwrap_err().cause(),
            Cause::Unwritable(_)
        ));
        assert_eq!(writer.finish().unwrap(), b"#!MLF!#\n");
    }
}

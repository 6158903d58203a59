//! Nothing is lost on the way to a file.

use std::fs;
use std::path::Path;

use logitkit::mlf::*;

use crate::support::*;

fn convert(text: &str, to: OutputFormat, path: &Path) -> Result<Report, Error> {
    let input = Input::new(text.as_bytes(), "a.lab");
    Conversion::new(to).run([Ok(input)], Selection::default(), Output::Path(path))
}

#[test]
fn a_file_named_gz_is_zipped() {
    let (folder, text) = (
        tempfile::tempdir().unwrap(),
        "#!MLF!#\n\"a.lab\"\n0 100000 a\n.\n",
    );
    let path = folder.path().join("a.mlf.gz");
    convert(text, OutputFormat::Mlf, &path).unwrap();
    let unzipped = flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap());
    assert_eq!(std::io::read_to_string(unzipped).unwrap(), text);
}

#[test]
fn no_entries_replace_no_file() {
    let folder = folder(&[("keep", "kept")]);
    let path = folder.path().join("keep");
    for (text, to) in [
        ("", OutputFormat::Mlf),
        ("#!MLF!#\n", OutputFormat::Mlf),
        ("\"*\" -> \"d\"", OutputFormat::Jsonl),
        ("\"a\"\n.\n", OutputFormat::Ctm),
    ] {
        assert!(matches!(
            convert(text, to, &path).unwrap_err().cause(),
            Cause::NothingToWrite
        ));
    }
    assert!(convert("", OutputFormat::Lab, &folder.path().join("labs")).is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), "kept");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn one_file_that_may_not_be_written_keeps_all_as_they_were() {
    let folder = folder(&[("a.TextGrid", "kept"), ("b.TextGrid", "kept")]);
    let locked = folder.path().join("b.TextGrid");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    let text = "\"a\"\n0 100000 x\n.\n\"b\"\n0 100000 x\n.\n";
    for (to, path) in [
        (OutputFormat::TextGrid, folder.path()),
        (OutputFormat::Mlf, &locked),
    ] {
        assert_eq!(convert(text, to, path).unwrap_err().path(), Some(&*locked));
    }
    let contents = fs::read_dir(&folder)
        .unwrap()
        .map(|file| fs::read(file.unwrap().path()).unwrap());
    assert_eq!(contents.collect::<Vec<_>>(), [b"kept"; 2]);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_its_mode_and_its_links() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    for to in [OutputFormat::Mlf, OutputFormat::TextGrid] {
        let folder = folder(&[("real/file", "old")]);
        let [file, link] = ["real/file", "a.TextGrid"].map(|name| folder.path().join(name));
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        // Only the superuser can give a file away.
        chown(&file, Some(1234), Some(1234)).ok();
        symlink("real/file", &link).unwrap();
        let identity = || {
            file.metadata()
                .map(|it| (it.uid(), it.gid(), it.mode()))
                .unwrap()
        };
        let (before, path) = (
            identity(),
            if to == OutputFormat::Mlf {
                &link
            } else {
                folder.path()
            },
        );
        convert("0 100000 new", to, path).unwrap();
        assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("new"));
        assert_eq!(identity(), before);

        fs::remove_file(&file).unwrap();
        convert("0 100000 new", to, path).unwrap();
        assert!(link.is_symlink() && file.is_file());
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = &folder.path().join("pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(pipe)
            .status()
            .unwrap()
            .success()
    );
    for to in [OutputFormat::Ctm, OutputFormat::TextGrid] {
        let read = std::thread::scope(|scope| {
            scope.spawn(|| convert("0 100000 x", to, pipe).unwrap());
            fs::read_to_string(pipe).unwrap()
        });
        assert_eq!(
            read,
            converted("0 100000 x", to, Selection::default()).unwrap()
        );
        assert!(!pipe.is_file());
    }
}

#[test]
fn control_characters_in_a_path_are_shown_as_escapes() {
    let options = abc();
    let loader = FrameLoader::new(&options)
        .read(&wrap("0 100000 a")[..], "\x1b[2J")
        .unwrap();
    let error = loader
        .read(&wrap("0 100000 a")[..], "\u{9b}")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with(r"\302\233:2:1") && error.contains(r"first at \033[2J:2"),
        "{error}"
    );
}

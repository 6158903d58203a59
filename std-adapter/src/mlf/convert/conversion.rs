//! Runs a conversion, and takes its result to the output.

use std::io::{Read, Write};

use super::exporter::{Done, Exporter, PartName};
use super::recorder::Recorder;
use super::target::{Conversion, OutputFormat};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::input::Input;
use crate::mlf::output::destination::{Output, is_stream, write_files};
use crate::mlf::output::draft::Draft;
use crate::mlf::walk::report::Report;
use crate::mlf::walk::selection::Selection;
use crate::mlf::walk::walker::Walk;

impl Conversion {
    /// Writes what `selection` takes of `inputs`, such as [`Input::all`] gives, to `output`.
    ///
    /// It is an error if that would leave a file or folder with no entries.
    pub fn run<R: Read>(
        self,
        inputs: impl IntoIterator<Item = Result<Input<R>, Error>>,
        selection: Selection<'_>,
        output: Output<'_>,
    ) -> Result<Report, Error> {
        let folder = match output {
            Output::Path(path) if self.to.has_file_per_entry() && !is_stream(path) => Some(path),
            _ => None,
        };
        let export =
            |output: &mut dyn Write| self.export(inputs, selection, folder.is_none(), output);
        let mut draft = Draft::new(&output.scratch_folder());
        match folder {
            Some(path) if path.is_file() => {
                let reason =
                    "this format has a file an entry, but the output names a file and not a folder";
                Err(Error::from(Cause::BadOption(reason)).in_file(path))
            }
            Some(folder) => {
                let (report, done) = export(&mut draft)?;
                let files = done
                    .parts
                    .into_iter()
                    .filter_map(|(name, part)| match name {
                        PartName::File(name) => Some((name, part)),
                        PartName::Recording(_) => None,
                    });
                write_files(folder, &mut draft, files.collect()).map(|()| report)
            }
            None => output.write_or_refuse(|output| {
                let (report, done) = match self.to {
                    OutputFormat::Mlf | OutputFormat::Jsonl => export(output)?,
                    _ => in_order(export, draft, output)?,
                };
                Ok((report, done.definitions > 0))
            }),
        }
    }

    fn export<R: Read>(
        self,
        inputs: impl IntoIterator<Item = Result<Input<R>, Error>>,
        selection: Selection<'_>,
        is_for_stream: bool,
        output: &mut dyn Write,
    ) -> Result<(Report, Done), Error> {
        let exporter = Exporter::new(self, selection.level.unwrap_or(0), is_for_stream, output);
        let mut recorder = Recorder::new(exporter, selection.level.is_some());
        let (mut walk, mut inputs) = (Walk::new(selection), inputs.into_iter().peekable());
        let mut has_several = false;
        while let Some(input) = inputs.next() {
            has_several |= inputs.peek().is_some();
            recorder.read(input?.as_dyn(), has_several, &mut walk)?;
        }
        let (report, done) = (walk.finish(true)?, recorder.exporter.finish()?);
        let report = Report {
            lost_directives: done.losses.lost_directives,
            lost_labels: done.losses.lost_labels,
            lost_unnamed: done.losses.lost_unnamed,
            lost_entries: done.losses.lost_entries,
            ..report
        };
        Ok((report, done))
    }
}

/// Exports to `draft`, and only then copies the entries out, sorted.
fn in_order(
    export: impl FnOnce(&mut dyn Write) -> Result<(Report, Done), Error>,
    mut draft: Draft,
    mut output: &mut dyn Write,
) -> Result<(Report, Done), Error> {
    let (report, done) = export(&mut draft)?;
    for part in done.parts.values() {
        draft.copy(part.clone(), &mut output)?;
    }
    Ok((report, done))
}

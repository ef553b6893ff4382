//! Replaces the output file in one step, so that a failure leaves the old one intact.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use super::Failure;

/// Refuses, before the work is done, a path that could not or should not be written.
pub fn check<'a>(out: &Path, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let target = resolve(out)?;
    let problem = if inputs.any(|input| resolve(input).is_ok_and(|input| input == target)) {
        "it is the input file"
    } else if target.is_dir() {
        "it is a folder"
    } else if !target.parent().is_some_and(Path::is_dir) {
        "its folder does not exist"
    } else if fs::metadata(&target).is_ok_and(|old| old.permissions().readonly()) {
        "it is read-only"
    } else {
        return Ok(());
    };
    Err(format!("cannot write {}: {problem}", out.display()).into())
}

pub fn replace(
    out: &Path,
    write: impl FnOnce(&File) -> Result<(), gridpaths::Error>,
) -> Result<(), Failure> {
    let describe = |cause: io::Error| format!("cannot write {}: {cause}", out.display());
    let old = fs::metadata(out).ok();
    // Renaming would destroy a pipe, a device or the log that a stream is redirected to.
    let is_stream =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| out.starts_with(name));
    if is_stream || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(write(&File::options().append(true).open(out).map_err(describe)?)?);
    }
    let target = resolve(out)?;
    let folder = target.parent().unwrap_or(&target);
    let draft = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))
        .map_err(describe)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions()).map_err(describe)?;
    }
    write(draft.as_file())?;
    draft.as_file().sync_all().map_err(describe)?;
    draft.persist(&target).map_err(|failure| describe(failure.error))?;
    Ok(())
}

/// The absolute path, behind any links.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| path::absolute(path))
}

//! From a key to a path that stays inside its folder, on any system.

use std::path::PathBuf;

use crate::mlf::cause::Cause;

/// With `folders`, the key's slashes make subfolders. Without, they become `_`.
pub fn file_name(key: &[u8], extension: &str, folders: bool) -> Result<PathBuf, Cause> {
    let key = str::from_utf8(key).map_err(|_| Cause::NotUtf8)?;
    let is_slash = |it| folders && matches!(it, '/' | '\\');
    let is_reserved = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
    let parts = key
        .split(is_slash)
        .map(|part| part.replace(is_reserved, "_"));
    let mut parts: Vec<_> = parts.collect();
    if let Some(last) = parts.last_mut() {
        *last += extension;
    }
    if parts.iter().any(|part| part.len() > 255) {
        return Err(Cause::Unwritable("a file with so long a name"));
    }
    let parts = parts
        .iter()
        .filter(|part| !matches!(part.as_str(), "" | "."));
    Ok(parts
        .map(|part| if part == ".." { "__" } else { part })
        .collect())
}

//! The lines that cu-record gathers into a capture. ../../README.md gives their format.
extern crate std;

use std::string::String;
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;
use std::{env, format, fs, fs::File, io, io::Write, path::PathBuf, process};

pub fn folder() -> Option<&'static PathBuf> {
    static FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();
    FOLDER.get_or_init(|| env::var_os("CU_RECORD_DIR").map(PathBuf::from)).as_ref()
}

/// A name that no other process has. Process ids alone come round again.
pub fn process_name() -> &'static str {
    static NAME: OnceLock<String> = OnceLock::new();
    let now = || UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    NAME.get_or_init(|| format!("rust-{}-{}", process::id(), now()))
}

/// One appending write, so that the lines of threads do not mix.
pub fn write(mut line: String) {
    static FILE: OnceLock<io::Result<File>> = OnceLock::new();
    let Some(folder) = folder() else { return };
    let path = || folder.join(format!("{}.ndjson", process_name()));
    line.push('\n');
    let written = match FILE.get_or_init(|| File::options().append(true).create(true).open(path()))
    {
        Ok(file) => { file }.write_all(line.as_bytes()),
        Err(error) => Err(error.kind().into()),
    };
    let Err(error) = written else { return };
    // The name tells cu-record that lines are missing, and takes no room on a full disk.
    let broken = path().with_extension("broken");
    if !broken.exists() {
        let _ = fs::rename(path(), &broken).or_else(|_| fs::write(&broken, ""));
        // Not which libtest would hide.
        let _ = writeln!(io::stderr(), "cu-record: cannot write {}: {error}", path().display());
    }
}

pub fn problem(text: &str) {
    write(format!(r#"{{"problem":{}}}"#, quoted(text)));
}

/// As a JSON string.
pub fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    json.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\0'..='\x1f' => json += &format!("\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json + "\""
}

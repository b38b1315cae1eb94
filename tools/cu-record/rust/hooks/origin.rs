//! Which test a thread works for, and its own stream of numbers.
//!
//! Each patched crate has a copy of this module. The copies share nothing, and reach the same
//! answers from the same thread names. Some of the crates are `no_std`.
extern crate std;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{cell::OnceCell, env, ffi::OsString, format, fs, string::String, thread_local, vec::Vec};

/// What the wrapper wrote beside a test program. No other program has such a file.
pub struct TestProgram {
    pub name: String,
    /// False under `harness = false`, where all that `main` does is one test.
    pub has_libtest: bool,
}

pub fn test_program() -> Option<&'static TestProgram> {
    static PROGRAM: OnceLock<Option<TestProgram>> = OnceLock::new();
    let read = || {
        env::var_os("CU_RECORD_DIR")?;
        let note = fs::read_to_string(env::current_exe().ok()?.with_extension("cu-test")).ok()?;
        let (harness, name) = note.split_once(' ')?;
        Some(TestProgram { name: name.into(), has_libtest: harness == "libtest" })
    };
    PROGRAM.get_or_init(read).as_ref()
}

/// The tests of this program that libtest would choose, given these arguments.
pub fn list_tests(arguments: &[OsString]) -> Option<Vec<String>> {
    let mut libtest = std::process::Command::new(env::current_exe().ok()?);
    let listed = libtest.arg("--list").args(arguments).env_remove("CU_RECORD_DIR").output().ok()?;
    let lines = String::from_utf8(listed.stdout).ok()?;
    Some(lines.lines().filter_map(|line| Some(line.strip_suffix(": test")?.into())).collect())
}

/// SplitMix64's output function. The standard library's hashers may change between releases.
pub fn mix(state: u64, word: u64) -> u64 {
    let mut z = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub fn hash(state: u64, text: &str) -> u64 {
    text.bytes().fold(state, |state, byte| mix(state, byte.into()))
}

/// Draws are counted by purpose, so that one kind of draw never shifts another.
pub struct Stream {
    key: u64,
    draws: Mutex<BTreeMap<u64, u64>>,
}

impl Stream {
    fn new(key: u64) -> Arc<Self> {
        Arc::new(Self { key, draws: Mutex::default() })
    }

    pub fn draw(&self, purpose: u64) -> u64 {
        let mut draws = self.draws.lock().unwrap_or_else(PoisonError::into_inner);
        let count = draws.entry(purpose).or_default();
        *count += 1;
        mix(mix(self.key, purpose), *count)
    }
}

pub struct Test {
    pub name: String,
    pub unique_addresses: AtomicU32,
    /// A task may run on any of tokio's threads, so they all draw from one stream.
    tokio: Arc<Stream>,
}

#[derive(Clone)]
pub struct Origin {
    pub test: Arc<Test>,
    pub stream: Arc<Stream>,
}

impl Origin {
    fn new(title: &str) -> Option<Self> {
        let name = format!("{} > {title}", test_program()?.name);
        let key = hash(0, &name);
        let tokio = Stream::new(hash(key, " tokio"));
        let test = Arc::new(Test { name, unique_addresses: AtomicU32::new(0), tokio });
        Some(Self { test, stream: Stream::new(key) })
    }
}

thread_local!(static ORIGIN: OnceCell<Option<Origin>> = const { OnceCell::new() });

/// None outside a test program, and on a thread that works for no one test.
pub fn current() -> Option<Origin> {
    ORIGIN.try_with(|origin| origin.get_or_init(threads::guess).clone()).ok()?
}

/// A thread inherits the test of the thread that started it.
#[cfg(cu_spawn_hook)]
mod threads {
    use super::{current, hash, std, test_program, Origin, Stream, ORIGIN};

    super::super::start::before_main!(follow);

    extern "C" fn follow() {
        let Some(program) = test_program() else { return };
        if !program.has_libtest {
            adopt(Origin::new("main"));
        }
        std::thread::add_spawn_hook(|thread| {
            let origin = match current() {
                Some(parent) => Some(child_of(parent, thread.name().unwrap_or_default())),
                // libtest's main thread starts each test on a thread of that name.
                None => thread.name().and_then(Origin::new),
            };
            move || adopt(origin)
        });
    }

    fn child_of(Origin { test, stream }: Origin, name: &str) -> Origin {
        if name.starts_with("tokio-") {
            return Origin { stream: test.tokio.clone(), test };
        }
        Origin { stream: Stream::new(stream.draw(hash(1, name))), test }
    }

    fn adopt(origin: Option<Origin>) {
        let _ = ORIGIN.with(|cell| cell.set(origin));
    }

    pub fn guess() -> Option<Origin> {
        None
    }
}

/// Before Rust 1.85 there is only the thread's name, which a test may give its own threads too.
#[cfg(not(cu_spawn_hook))]
mod threads {
    use super::{list_tests, std, test_program, OnceLock, Origin, String, Vec};

    pub fn guess() -> Option<Origin> {
        static TESTS: OnceLock<Option<Vec<String>>> = OnceLock::new();
        let has_libtest = test_program()?.has_libtest;
        let thread = std::thread::current();
        let name = thread.name()?;
        let is_test = if has_libtest {
            TESTS.get_or_init(|| list_tests(&[])).as_ref()?.iter().any(|test| test == name)
        } else {
            name == "main"
        };
        Origin::new(name).filter(|_| is_test)
    }
}

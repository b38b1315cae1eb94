//! Register traces for `cu-ci test --profile`. Each transaction gets a folder, which moves from
//! running/ to ready/ in the queue, where cu-trace folds and deletes it.

use super::spool;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, io, mem, sync::OnceLock, thread};

/// r0 to r10, and the index of the instruction.
type Step = [u64; 12];

/// The folder of the transaction that this thread is running.
struct Folder {
    name: String,
    invocations: usize,
}

thread_local!(static FOLDER: RefCell<Option<Folder>> = const { RefCell::new(None) });

fn queue() -> Option<&'static PathBuf> {
    static QUEUE: OnceLock<Option<PathBuf>> = OnceLock::new();
    QUEUE.get_or_init(|| env::var_os("CU_TRACE_QUEUE").map(PathBuf::from)).as_ref()
}

/// The cap on disk: tests wait for cu-trace. False once it seems to be gone.
fn wait_for_room(queue: &Path) -> bool {
    const MAX_READY: usize = 8;
    const PATIENCE: Duration = Duration::from_secs(30);
    static GAVE_UP: AtomicBool = AtomicBool::new(false);
    let start = Instant::now();
    let is_full = || fs::read_dir(queue.join("ready")).map_or(0, Iterator::count) >= MAX_READY;
    while !GAVE_UP.load(Relaxed) && is_full() {
        thread::sleep(Duration::from_millis(2));
        if start.elapsed() > PATIENCE {
            spool::problem("Tracing stopped, because nothing read the traces for 30 seconds.");
            GAVE_UP.store(true, Relaxed);
        }
    }
    !GAVE_UP.load(Relaxed)
}

fn new_folder() -> Folder {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    // The address tells apart the copies of this module in LiteSVM and in Mollusk.
    let name = format!("{}-{:p}-{}", spool::process_name(), &COUNT, COUNT.fetch_add(1, Relaxed));
    Folder { name, invocations: 0 }
}

fn write_files(stem: &Path, program_id: &str, text: &[u8], steps: &[Step]) -> io::Result<()> {
    let mut instructions = Vec::with_capacity(8 * steps.len());
    for step in steps {
        let at = 8 * step[11] as usize;
        instructions.extend_from_slice(text.get(at..at + 8).unwrap_or(&[0; 8]));
    }
    // SAFETY: an array of integers has no padding, and the slice covers exactly `steps`.
    let registers =
        unsafe { std::slice::from_raw_parts(steps.as_ptr().cast(), mem::size_of_val(steps)) };
    fs::write(stem.with_extension("regs"), registers)?;
    fs::write(stem.with_extension("insns"), instructions)?;
    fs::write(stem.with_extension("program_id"), program_id)
}

fn report(result: io::Result<()>) -> Option<()> {
    result.map_err(|error| spool::problem(&format!("A trace was not saved: {error}."))).ok()
}

/// Saves one invocation of a program, whose relocated code is `text`.
pub fn add(program_id: &str, text: &[u8], steps: &[Step]) {
    let Some(queue) = queue().filter(|_| !steps.is_empty()) else { return };
    FOLDER.with_borrow_mut(|folder| {
        if folder.is_none() && !wait_for_room(queue) {
            return;
        }
        let folder = folder.get_or_insert_with(new_folder);
        let path = queue.join("running").join(&folder.name);
        folder.invocations += 1;
        let stem = path.join(format!("{:03}", folder.invocations));
        report(fs::create_dir_all(path).and_then(|()| write_files(&stem, program_id, text, steps)));
    });
}

/// Saves the invocations that an `InvokeContext` has traced.
macro_rules! collect {
    ($context:expr) => {
        $context.iterate_vm_traces(&|instruction, executable, steps| {
            if let Ok(id) = instruction.get_program_key() {
                $crate::cu_record::trace::add(
                    &id.to_string(),
                    executable.get_text_bytes().1,
                    steps,
                );
            }
        })
    };
}
pub(crate) use collect;

/// Hands over the transaction's folder, if it has one, and gives its name.
pub fn take() -> Option<String> {
    let queue = queue()?;
    let name = FOLDER.take()?.name;
    report(fs::rename(queue.join("running").join(&name), queue.join("ready").join(&name)))?;
    Some(name)
}

//! One transaction, from the moment that a runtime takes it to its line in the spool.
//!
//! The paths of Solana's types change from release to release while their fields stay, so what
//! reads those types is a macro.

use super::spool::{self, quoted};
use super::{encode, origin, state::State};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Once, OnceLock};
use std::{env, fmt::Debug};

super::start::before_main!(announce);

extern "C" fn announce() {
    spool::write(format!(r#"{{"loaded":{}}}"#, quoted(super::RUNTIME)));
}

const NO_TEST: &str = "(no test)";

pub fn test_name() -> String {
    if let Some(origin) = origin::current() {
        return origin.test.name.clone();
    }
    let stem = || Some(env::current_exe().ok()?.file_stem()?.to_str()?.to_owned());
    let program = origin::test_program().map(|program| program.name.clone()).or_else(stem);
    format!("{} > {NO_TEST}", program.unwrap_or_default())
}

/// A recording in which no sample has a test is damaged. Only a name's highest attempt is kept, so
/// one named sample, in any process, cancels the loss that the others report.
fn report_naming(is_named: bool) {
    const LOSS: &str = r#""kind":"lost","record":{"cuLost":"no test under cargo got a name"}"#;
    static TOLD: [Once; 2] = [Once::new(), Once::new()];
    TOLD[usize::from(is_named)].call_once(|| {
        let rest = if is_named { r#""attempt":1"# } else { LOSS };
        spool::write(format!(r#"{{"test":"(no names under cargo)",{rest}}}"#));
    });
}

/// Which of nextest's tries this process is. Older versions use the second name.
fn attempt() -> u32 {
    static ATTEMPT: OnceLock<u32> = OnceLock::new();
    let read = |name| env::var(name).ok()?.parse().ok();
    *ATTEMPT.get_or_init(|| read("NEXTEST_ATTEMPT").or(read("__NEXTEST_ATTEMPT")).unwrap_or(0))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sent,
    Simulated,
}

pub struct Call {
    pub test: String,
    pub kind: Kind,
    pub wire: Vec<u8>,
    /// Equal for a simulation and the transaction that is then sent.
    pub id: Option<u64>,
    pub state: Option<State>,
    /// As JSON, where the runtime reports them.
    pub inner_instructions: Option<String>,
    /// The name of its folder of register traces.
    pub traces: Option<String>,
}

/// Starts a `Call` from a `VersionedTransaction`.
macro_rules! begin {
    ($kind:ident, $test:expr, $transaction:expr) => {{
        use $crate::cu_record::{call, encode};
        let message = &$transaction.message;
        let calls = message.instructions().iter();
        let calls = calls.map(|it| (it.program_id_index, &it.accounts[..], &it.data[..]));
        let wire = encode::transaction(&$transaction.signatures, &message.serialize());
        let id = Some(call::identify(message.static_account_keys(), calls));
        call::Call { id, ..call::Call::new(call::Kind::$kind, $test, wire) }
    }};
}
pub(crate) use begin;

const COMPUTE_BUDGET: &[u8] = &encode::address("ComputeBudget111111111111111111111111111111");

/// Leaves out the blockhash and the budget, which people set between simulating and sending.
pub fn identify<'a>(
    keys: &[impl AsRef<[u8]>],
    instructions: impl Iterator<Item = (u8, &'a [u8], &'a [u8])>,
) -> u64 {
    let key = |&index: &u8| keys.get(usize::from(index)).map(AsRef::as_ref);
    let mut hasher = DefaultHasher::new();
    for (program, accounts, data) in instructions {
        if key(&program) != Some(COMPUTE_BUDGET) {
            (key(&program), accounts.iter().map(key).collect::<Vec<_>>(), data).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// A member of a JSON object, with the comma before it, or nothing.
fn member(key: &str, json: Option<String>) -> String {
    json.map_or(String::new(), |json| format!(r#","{key}":{json}"#))
}

impl Call {
    pub fn new(kind: Kind, test: String, wire: Vec<u8>) -> Self {
        Self { test, kind, wire, id: None, state: None, inner_instructions: None, traces: None }
    }

    pub fn finish(&self, error: Option<&impl Debug>, logs: &[String], units: u64) {
        let error = error.map(|error| format!("{error:?}"));
        let kind = match (error.as_deref(), self.kind) {
            (Some("AlreadyProcessed" | "AccountInUse"), _) => return,
            (_, Kind::Simulated) => "simulated",
            (Some(_), Kind::Sent) if logs.is_empty() => "refused",
            (_, Kind::Sent) => "sent",
        };
        let members = format!(
            r#""meta":{{"err":{},"logMessages":{},"computeUnitsConsumed":{units}{}}}{}"#,
            error.map_or("null".into(), |error| encode::error(&error)),
            encode::list(logs.iter().map(|line| quoted(line))),
            member("innerInstructions", self.inner_instructions.clone()),
            member("cuTraces", self.traces.as_deref().map(quoted)),
        );
        self.write(kind, &members);
    }

    /// For a transaction that ran, and whose cost is not known.
    pub fn lose(&self, why: &str) {
        self.write("lost", &format!(r#""cuLost":{}"#, quoted(why)));
    }

    fn write(&self, kind: &str, members: &str) {
        report_naming(!self.test.ends_with(NO_TEST));
        let (test, runtime) = (quoted(&self.test), quoted(super::RUNTIME));
        let id = member("id", self.id.map(|id| quoted(&id.to_string())));
        let head = format!(r#""test":{test},"attempt":{},"runtime":{runtime}{id}"#, attempt());
        let transaction = format!(r#""transaction":["{}","base64"]"#, encode::base64(&self.wire));
        let state = member("state", self.state.as_ref().map(|it| format!("{{{}}}", it.members)));
        let record = format!(r#""record":{{{transaction},{members}}}"#);
        spool::write(format!(r#"{{{head},"kind":"{kind}"{state},{record}}}"#));
    }
}

/*
 * A replacement stays on its anchor's lines, so that a panic in a patched crate names the usual
 * line. A crate that is new to this table also needs a new BUILD_MARK in wrapper.c, since cargo
 * has no reason to compile it again.
 */
#include "patches.h"

#define VERSION CU_CRATE_VERSION
#define REQUIRED 0

#define SEEDS(source) .modules = "start origin seed", .loss = source " may differ from run to run"
#define RECORDS(name, own_modules)                                                                 \
    .modules = "start origin spool encode state call " own_modules, .runtime = (name),             \
    .loss = "its transactions are not recorded"

#define FILL(stream) "@ if $::seed::fill(\"" stream "\", dest).is_some() { return Ok(()); }"
#define FILL_UNINIT(stream)                                                                        \
    "@ if $::seed::fill_uninit(\"" stream "\", dest).is_some() {"                                  \
    " return Ok(unsafe { &mut *(dest as *mut [MaybeUninit<u8>] as *mut [u8]) }); }"
#define UNINIT_PARAMETERS "(dest: &mut [MaybeUninit<u8>]) -> Result<&mut [u8], Error> {"

#define NEW_UNIQUE                                                                                 \
    .modules = "start origin seed unique", .loss = "new_unique may differ from run to run",        \
    .patches = {{"pub fn new_unique() -> Self {",                                                  \
                 "@ if let Some(it) = $::unique::address() { return Self::new_from_array(it); }",  \
                 REQUIRED}}

#define TRACE_REGISTERS                                                                            \
    .modules = "", .loss = "programs are not traced",                                              \
    .patches = {{"enable_register_tracing: debugging_features",                                    \
                 "@ || std::env::var_os(\"CU_TRACE_QUEUE\").is_some()", CU_HOOK_TRACING}}

#define IF_TRACER "#[cfg(feature = \"tracer\")]"
#define TRACE_IN_JIT                                                                               \
    "\n        self.emit_ins(X86Instruction::call_immediate("                                      \
    "self.relative_to_anchor(ANCHOR_TRACE, 5)));"
#define TRACE_IN_INTERPRETER "\n        self.vm.register_trace.push(self.reg);"

#define MOLLUSK_HAS_RUN "let return_data = transaction_context.get_return_data()"

#define NAMES_CASES .modules = "", .loss = "its cases have no names"
#define ENTER_CASE                                                                                 \
    ".map(|(name, instruction, accounts)| {",                                                      \
        "@ let _case = mollusk_svm::CuRecordCase::enter(&[name]);"

#define KEEP_TRANSACTION " let cu_transaction = transaction.clone();"
/* In place of the server's own thread, which keeps no log and may outlast the test's process. */
#define PROCESS_AT_ONCE                                                                            \
    "self.clone().process_transaction_with_metadata_and_context("                                  \
    "tarpc::context::current(), cu_transaction).await;"

/* clang-format off */
const CuCrate cu_crates[] = {
    {"litesvm", RECORDS("litesvm", "trace litesvm"), .patches = {
        {"pub fn send_transaction(&mut self, tx: impl Into<VersionedTransaction>) -> TransactionResult {",
         "@ let tx: VersionedTransaction = tx.into();"
         " let mut cu_call = $::call::begin!(Sent, $::call::test_name(), tx);", REQUIRED},
        {"-> Result<SimulatedTransactionInfo, FailedTransactionMetadata> {",
         "@ let tx: VersionedTransaction = tx.into();"
         " let mut cu_call = $::call::begin!(Simulated, $::call::test_name(), tx);", REQUIRED},
        {" bytes_limit: self.log_bytes_limit,", " bytes_limit: None,", REQUIRED},
        {"lc.into_inner().messages",
         "$::litesvm::finish!(cu_call, lc.into_inner(), self.log_bytes_limit, tx_result,"
         " compute_units_consumed, inner_instructions)", REQUIRED},
        {"self.send_transaction(tx)", "$::litesvm::airdrop(|| @)", REQUIRED},
        {"let log_collector = Rc::new(RefCell::new(log_collector));",
         "@ $::litesvm::take_state!(cu_call, self, tx);", CU_HOOK_STATE},
        {"let Ok(logs) = Rc::try_unwrap(log_collector)",
         "$::litesvm::finish_state!(cu_call, self, tx_result, post_accounts, return_data); @", CU_HOOK_STATE},
        /* Found before the message runs, when there is no trace yet, and again after. */
        {"#[cfg(feature = \"invocation-inspect-callback\")]\n                self.invocation_inspect_callback",
         "$::trace::collect!(invoke_context); @", CU_HOOK_TRACING}}},

    {"mollusk-svm", RECORDS("mollusk-svm", "trace mollusk"), .patches = {
        {"\npub mod program;", "@ pub use $::mollusk::Case as CuRecordCase;", REQUIRED},
        {"let mut timings = ExecuteTimings::default();",
         "@ $::mollusk::take_state!(cu_call, self, sanitized_message, transaction_context, sysvar_cache);",
         CU_HOOK_STATE},
        {"let mut timings = ExecuteTimings::default();",
         "@ let mut cu_call = $::mollusk::begin!(sanitized_message);"
         " let cu_log = $::mollusk::borrow_log!(self.logger);", REQUIRED},
        {"self.logger.clone(),", "Some(cu_log.0.clone()),", REQUIRED},
        {MOLLUSK_HAS_RUN, "$::trace::collect!(invoke_context); @", CU_HOOK_TRACING},
        {MOLLUSK_HAS_RUN, "$::mollusk::finish_state!(cu_call, transaction_context, raw_result); @", CU_HOOK_STATE},
        {MOLLUSK_HAS_RUN, "$::mollusk::finish!(cu_call, cu_log, raw_result, compute_units_consumed); @", REQUIRED}}},

    {"mollusk-svm-bencher", VERSION(0, 10, 0), VERSION(0, 10, 1), NAMES_CASES, .patches = {
        {ENTER_CASE, REQUIRED}}},
    {"mollusk-svm-bencher", VERSION(0, 10, 1), NAMES_CASES, .patches = {
        {ENTER_CASE, REQUIRED},
        {"for (ix_name, instruction, accounts) in &self.benches {",
         "@ let _case = mollusk_svm::CuRecordCase::enter(&[*program_name, *ix_name]);", REQUIRED}}},

    /* The server learns its test when it is made, since its tasks may run on any thread. */
    {"solana-banks-server", .files = "banks_server.rs", RECORDS("solana-program-test", "banks"), .patches = {
        {"struct BanksServer {", "@ cu_test: String,", REQUIRED},
        {") -> Self {\n        Self {", "@ cu_test: $::call::test_name(),", REQUIRED},
        /* Each way of sending keeps a copy, since it may give its own away. */
        {"transaction: VersionedTransaction) {", "@" KEEP_TRANSACTION, REQUIRED},
        {"transaction: VersionedTransaction,\n        commitment: CommitmentLevel,\n    ) -> Option<transaction::Result<()>> {",
         "@" KEEP_TRANSACTION, REQUIRED},
        {"self.transaction_sender.send(info).unwrap();", PROCESS_AT_ONCE, REQUIRED},
        {"simulate_transaction(&self.bank(commitment),",
         "$::banks::simulate!(self.cu_test, &self.bank(commitment),", REQUIRED},
        {"return Some(Err(err))",
         "return { $::banks::finish(&$::call::begin!(Sent, self.cu_test.clone(), cu_transaction),"
         " Some(&err), None); Some(Err(err)) }", REQUIRED},
        {"match bank.process_transaction_with_metadata(transaction) {",
         "let mut cu_call = $::banks::begin!(Sent, self.cu_test, bank, transaction); let cu_reply = @", REQUIRED},
        {"\n    }\n\n    async fn get_account_with_commitment_and_context(",
         "; $::banks::processed!(cu_call, bank, cu_reply)@", REQUIRED}}},

    {"agave-syscalls", VERSION(3, 1, 0), TRACE_REGISTERS},
    {"solana-syscalls", 0, VERSION(4, 5, 0), TRACE_REGISTERS},
    {"solana-sbpf", VERSION(0, 26, 0), .files = "jit.rs interpreter.rs", .modules = "tracer",
     .loss = "programs are not traced", .patches = {
        {IF_TRACER "\nconst ANCHOR_TRACE", "\nconst ANCHOR_TRACE", REQUIRED},
        {IF_TRACER TRACE_IN_JIT, "if $::tracer::is_on() {" TRACE_IN_JIT "}", REQUIRED},
        {IF_TRACER TRACE_IN_INTERPRETER, "if $::tracer::is_on() {" TRACE_IN_INTERPRETER "}", REQUIRED},
        /* The others are blocks. */
        {IF_TRACER, "if $::tracer::is_on()", REQUIRED}}},

    {"getrandom", 0, VERSION(0, 2, 0), SEEDS("what it draws"), .patches = {
        {"pub fn getrandom(dest: &mut [u8]) -> Result<(), error::Error> {", FILL("0.1"), REQUIRED}}},
    {"getrandom", VERSION(0, 2, 0), VERSION(0, 2, 9), SEEDS("what it draws"), .patches = {
        {"pub fn getrandom(dest: &mut [u8]) -> Result<(), Error> {", FILL("0.2"), REQUIRED}}},
    {"getrandom", VERSION(0, 2, 9), VERSION(0, 3, 0), SEEDS("what it draws"), .patches = {
        {"pub fn getrandom_uninit" UNINIT_PARAMETERS, FILL_UNINIT("0.2"), REQUIRED}}},
    {"getrandom", VERSION(0, 3, 0), VERSION(0, 4, 0), SEEDS("what it draws"), .patches = {
        {"pub fn fill_uninit" UNINIT_PARAMETERS, FILL_UNINIT("0.3"), REQUIRED}}},
    {"getrandom", VERSION(0, 4, 0), SEEDS("what it draws"), .patches = {
        {"pub fn fill_uninit" UNINIT_PARAMETERS, FILL_UNINIT("0.4"), REQUIRED}}},

    /* From 3.1 it draws from the thread's generator, which the runtime's own draws would shift. */
    {"solana-keypair", VERSION(3, 0, 0), SEEDS("Keypair::new"), .patches = {
        {"pub fn new() -> Self {",
         "@ if let Some(key) = $::seed::secret_key() { return Self::new_from_array(key); }", REQUIRED}}},

    /* The address type has moved twice. The versions between these only re-export it. */
    {"solana-program", 0, VERSION(2, 1, 0), "pubkey.rs", NEW_UNIQUE},
    {"solana-pubkey", 0, VERSION(3, 0, 0), NEW_UNIQUE},
    {"solana-address", VERSION(1, 0, 0), VERSION(1, 1, 0), NEW_UNIQUE},
    {"solana-address", VERSION(2, 0, 0), NEW_UNIQUE},

    /* Its pool serves every test, so it must not inherit the one that happens to start it. */
    {"rayon-core", .files = "registry.rs", .modules = "", .loss = "its threads may get the wrong test", .patches = {
        {"let mut b = thread::Builder::new()", "@.no_hooks()", CU_HOOK_THREADS}}},

    /* Seeded bytes must guard nothing: neither a TLS session nor funds on a cluster. */
    {"ring", VERSION(0, 17, 0), .files = "rand.rs", .modules = "", .loss = "its TLS keys are seeded too", .patches = {
        {"getrandom::getrandom(dest)",
         "({ extern crate std; use std::io::Read;"
         " std::fs::File::open(\"/dev/urandom\").and_then(|mut file| file.read_exact(dest)) })", REQUIRED}}},
    {"solana-rpc-client", .files = "http_sender.rs", .modules = "start origin spool remote",
     .loss = "it may send seeded keys to a remote node", .patches = {
        {"let mut stats_updater = StatsUpdater::new(&self.stats);",
         "if let Ok(url) = reqwest::Url::parse(&self.url) {"
         " $::remote::check(&request.to_string(), url.host_str().unwrap_or_default())?; } @", REQUIRED}}},
};
/* clang-format on */

const size_t cu_crate_count = CU_LENGTH(cu_crates);

static unsigned version_number(CuText version) {
    unsigned number = 0;
    for (int part = 0; part < 3; part++) {
        CuText digits = cu_take_until(&version, '.');
        uint64_t value = 0;
        cu_take_count(&digits, &value);
        number = number * 1000 + (unsigned)value;
    }
    return number;
}

const CuCrate *cu_crate_to_patch(CuText name, CuText version) {
    unsigned number = version_number(version);
    for (const CuCrate *crate = cu_crates; crate < cu_crates + cu_crate_count; crate++)
        if (cu_is(name, crate->name) && number >= crate->from &&
            (!crate->below || number < crate->below))
            return crate;
    return NULL;
}

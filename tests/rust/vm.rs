//! Runs three instructions on solana-sbpf alone, in the interpreter and then in the JIT.
use solana_sbpf::vm::{CallFrame, ContextObject, EbpfVm, ExecutionMode};
use solana_sbpf::{assembler::assemble, memory_region::MemoryMapping, program::BuiltinProgram};
use std::{ptr::NonNull, sync::Arc};

struct Unmetered(MemoryMapping);

impl ContextObject for Unmetered {
    fn consume(&mut self, _: u64) {}

    fn get_remaining(&self) -> u64 {
        100
    }

    fn active_mapping_ptr(&mut self) -> NonNull<MemoryMapping> {
        NonNull::from(&mut self.0)
    }
}

#[test]
fn runs() {
    let loader = Arc::new(BuiltinProgram::new_mock());
    let program = assemble::<Unmetered>("mov r0, 1\nadd r0, 2\nexit", loader.clone()).unwrap();
    let (config, version) = (program.get_config(), program.get_sbpf_version());
    #[cfg(target_arch = "x86_64")]
    program.jit_compile().unwrap();
    for mut mode in [ExecutionMode::Interpreted, ExecutionMode::PreferJit] {
        // SAFETY: there is no region that could dangle.
        let mut context =
            Unmetered(unsafe { MemoryMapping::new(vec![], config, version) }.unwrap());
        let mut vm = EbpfVm::new(loader.clone(), version, &mut context, 0);
        let mut frames = vec![CallFrame::default(); config.max_call_depth];
        let (_, result) = vm.execute_program(&program, &mut mode, &mut frames);
        assert_eq!(result.unwrap(), 3);
        println!("traced {} steps", vm.register_trace.len());
    }
}

//! Stands in for a patch that did not fit. Cargo compiles the crate once, so the program itself
//! must report that on every run.

super::start::before_main!(report);

extern "C" fn report() {
    super::spool::problem(super::PROBLEM);
}

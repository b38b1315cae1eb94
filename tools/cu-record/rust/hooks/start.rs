//! Code that runs before `main`, in each program that links the patched crate.

/// Edition 2024 requires `unsafe(...)`, which Rust before 1.82 cannot even parse.
#[cfg(cu_edition_2024)]
macro_rules! before_main {
    ($function:ident) => {
        #[used]
        #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
        #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
        static BEFORE_MAIN: extern "C" fn() = $function;
    };
}

#[cfg(not(cu_edition_2024))]
macro_rules! before_main {
    ($function:ident) => {
        #[used]
        #[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
        #[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
        static BEFORE_MAIN: extern "C" fn() = $function;
    };
}

pub(crate) use before_main;

//! The vector kernel and its tests as a crate of their own, which compiles for another processor in seconds.

#![allow(dead_code, unused_imports, reason = "the searches that use the kernel are left out")]

#[path = "../../src/scramble.rs"]
mod scramble;

#[path = "../../src/engine"]
mod engine {
    pub mod dense {
        pub mod kernel;
    }

    /// The library's own module would bring the whole matrix with it.
    pub mod sets {
        pub fn ones(bits: u64) -> impl Iterator<Item = usize> {
            (0..64).filter(move |bit| bits >> bit & 1 == 1)
        }
    }
}

#[test]
fn the_kernel_of_128_bits_is_among_those_tested() {
    use engine::dense::kernel::{Processor, lists::ListProcessor};

    assert!(matches!(Processor::best(), Processor::Simd128(_)));
    assert!(matches!(ListProcessor::best(), ListProcessor::Simd128(_)));
}

/// WebAssembly has no output of its own, so `run-wasm.mjs` prints the message of a failure.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
extern "C" fn report_panics() {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print(start: *const u8, length: usize);
    }
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        print(message.as_ptr(), message.len());
    }));
}

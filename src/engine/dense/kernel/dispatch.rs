//! The choice among the kernels that a target has.
//!
//! On 64-bit Arm and with WebAssembly SIMD there is no choice. The portable kernel is then left out, except from
//! tests, since every search is compiled once for each kernel.

/// Defines an enum of the kernels, whose types must be in scope.
macro_rules! processor {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {
            #[cfg(target_arch = "x86_64")]
            Avx512(Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2(Avx2),
            #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
            Simd128(Simd128),
            #[cfg(any(test, not(any(target_arch = "aarch64", target_feature = "simd128"))))]
            Portable,
        }

        impl $name {
            pub fn best() -> Self {
                Self::available().next().expect("the last kernel runs on any processor")
            }

            /// Fastest first.
            pub fn available() -> impl Iterator<Item = Self> {
                let kernels = [
                    #[cfg(target_arch = "x86_64")]
                    Avx512::detect().map(Self::Avx512),
                    #[cfg(target_arch = "x86_64")]
                    Avx2::detect().map(Self::Avx2),
                    #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
                    Some(Self::Simd128(Simd128)),
                    #[cfg(any(test, not(any(target_arch = "aarch64", target_feature = "simd128"))))]
                    Some(Self::Portable),
                ];
                kernels.into_iter().flatten()
            }
        }
    };
}
pub(super) use processor;

/// Evaluates `$body` with `$kernel` bound to the kernel of a `Processor`, or of another `$kind` of one.
macro_rules! with_kernel {
    ($kind:ident: $processor:expr, $kernel:ident => $body:expr) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            $kind::Avx512($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $kind::Avx2($kernel) => $body,
            #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
            $kind::Simd128($kernel) => $body,
            #[cfg(any(test, not(any(target_arch = "aarch64", target_feature = "simd128"))))]
            $kind::Portable => {
                let $kernel = $crate::engine::dense::kernel::Portable;
                $body
            }
        }
    };
    ($processor:expr, $kernel:ident => $body:expr) => {
        with_kernel!(Processor: $processor, $kernel => $body)
    };
}
pub(in crate::engine::dense) use with_kernel;

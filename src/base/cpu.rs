//! The processor's features, chosen at run time. This needs only `std`, so an export takes it as it is.

/// Runs `work` compiled for the best instructions that this processor has: popcnt, BMI2 and AVX2.
///
/// Only what is inlined into `work` gains, so mark the closure and all below it `#[inline(always)]`.
/// A rayon closure loses its caller's features: call this inside it.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    accelerated_into(
        &mut (),
        #[inline(always)]
        |_| work(),
    )
}

/// The same for work that writes only to `output`. The compiler then knows that all else stays as it is during a loop.
#[inline(always)]
pub(crate) fn accelerated_into<T: ?Sized, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        unsafe fn with_avx2<T: ?Sized, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
            work(output)
        }
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            // SAFETY: the processor has every feature that the function was compiled for.
            return unsafe { with_avx2(output, work) };
        }
    }
    work(output)
}

/// Starts to fetch `items[index]` into the cache. Any index is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

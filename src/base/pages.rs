//! Advice to the system about memory.

/// Asks for large pages under a table that is read all over, where the system has them.
#[allow(clippy::ptr_arg)]
pub(crate) fn prefer_large_pages<T>(table: &Vec<T>) {
    #[cfg(all(target_os = "linux", feature = "cache"))]
    {
        const PAGE: usize = 2 << 20;
        let start = table.as_ptr() as usize;
        let first = start.next_multiple_of(PAGE);
        let end = (start + table.capacity() * size_of::<T>()) / PAGE * PAGE;
        if first < end {
            // SAFETY: the range lies within the table's allocation, and this advice changes no byte of it.
            let _ = unsafe { rustix::mm::madvise(first as *mut _, end - first, rustix::mm::Advice::LinuxHugepage) };
        }
    }
    let _ = table;
}

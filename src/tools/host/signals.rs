//! Ctrl-C and its relatives, and being suspended.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

#[cfg(unix)]
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
#[cfg(unix)]
use signal_hook::flag;

/// Set by Ctrl-C.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// How often this process has been resumed.
static RESUMPTIONS: AtomicU64 = AtomicU64::new(0);

/// Whether the parent of this process had it ignore a signal, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, which the call fills in. It changes nothing.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, Ctrl-C or a request to terminate stops the engines and the programs that we run. A second one kills.
pub(crate) fn catch_interrupts() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        // Registering fails only for a signal that cannot be caught.
        #[cfg(unix)]
        for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
            if signal != SIGHUP || !is_ignored(signal) {
                let _ = flag::register_conditional_default(signal, INTERRUPTED.clone());
                let _ = flag::register(signal, INTERRUPTED.clone());
            }
        }
        #[cfg(unix)]
        // SAFETY: the handler only adds to an atomic.
        let _ = unsafe { signal_hook::low_level::register(SIGCONT, || _ = RESUMPTIONS.fetch_add(1, Relaxed)) };
    });
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Makes a write past `ulimit -f` an error with a message, as a full disk is. Children get the default back.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
}

/// A parent that ignores `SIGCHLD` hands that down. The system would then discard every exit status.
#[cfg(unix)]
pub(crate) fn keep_exit_statuses() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        if is_ignored(SIGCHLD) {
            let _ = flag::register(SIGCHLD, Arc::new(AtomicBool::new(false)));
        }
    });
}

/// Tells whether this process was suspended during some timed work, whose time then means nothing.
pub(crate) struct SuspensionWatch {
    resumptions: u64,
}

impl SuspensionWatch {
    pub(crate) fn start() -> Self {
        SuspensionWatch { resumptions: RESUMPTIONS.load(Relaxed) }
    }

    /// All threads resume at once, and only one gets the signal. So work that seems too slow waits a moment for it.
    pub(crate) fn was_suspended(&self, seems_too_slow: bool) -> bool {
        if seems_too_slow {
            std::thread::sleep(Duration::from_millis(10));
        }
        RESUMPTIONS.load(Relaxed) != self.resumptions && !interrupted()
    }
}

//! Keeping a plugin's panic within its case.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static GUARDS: Cell<u32> = const { Cell::new(0) };
    static LAST_PANIC_AT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps plugins' panics off standard error, where they would garble a report that shows them anyway.
pub(crate) fn silence_guarded_panics() {
    let loud = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        let helper = std::thread::current().name() != Some("main");
        if (GUARDS.get() == 0 && !helper) || std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            loud(info);
        }
        LAST_PANIC_AT.set(info.location().map_or(String::new(), |at| format!(" (at {at})")));
    }));
}

/// Runs a plugin's code, and turns a panic into its message.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    GUARDS.set(GUARDS.get() + 1);
    let result = catch_unwind(AssertUnwindSafe(work));
    GUARDS.set(GUARDS.get() - 1);
    result.map_err(message_of)
}

fn message_of(panic: Box<dyn Any + Send>) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("{}{}", message.unwrap_or("no message"), LAST_PANIC_AT.take())
}

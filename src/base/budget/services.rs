//! What a budget brings beside its limits: a flag that cancels it, a pool of memory, a listener, and places on disk.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Budget, MemoryPool};

#[derive(Clone, Default)]
pub(super) struct Services {
    cancel: Option<Arc<AtomicBool>>,
    verifies_all: bool,
    pub(super) pool: Option<MemoryPool>,
    layer_listener: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    /// Those that later folders define, such as the table cache. They are found by their types, the newest first.
    others: Vec<Arc<dyn Any + Send + Sync>>,
}

/// What every new budget starts with.
pub(super) static DEFAULT_SERVICES: OnceLock<Arc<Services>> = OnceLock::new();

impl Budget {
    /// Stops the engines with [`Reason::Interrupted`](super::Reason) soon after the flag is set, from any thread.
    pub fn with_cancel(self, flag: Arc<AtomicBool>) -> Self {
        self.with_services(|services| services.cancel = Some(flag))
    }

    /// Tests the model's declarations in every state that is visited, and not only in a sample. That takes many times as long.
    pub fn with_verify_all(self) -> Self {
        self.with_services(|services| services.verifies_all = true)
    }

    pub(crate) fn verifies_all(&self) -> bool {
        self.services.as_ref().is_some_and(|services| services.verifies_all)
    }

    /// Draws all memory from a pool too, which other budgets may share.
    pub fn with_pool(self, pool: MemoryPool) -> Self {
        // Leases that were taken before stay with the earlier account.
        self.with_services(|services| services.pool = Some(pool)).with_new_account()
    }

    /// Calls `listener(distance, count)` as soon as a census has finished a layer, so that a stop does not lose it.
    pub fn with_layer_listener(self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.with_services(|services| services.layer_listener = Some(Arc::new(listener)))
    }

    pub(crate) fn with_service(self, service: impl Any + Send + Sync) -> Self {
        self.with_services(|services| services.others.push(Arc::new(service)))
    }

    pub(crate) fn service<T: Any>(&self) -> Option<&T> {
        self.services.as_ref()?.others.iter().rev().find_map(|service| service.downcast_ref())
    }

    /// Gives this budget's services to every later one, so that a plugin's own budgets heed Ctrl-C too.
    pub(crate) fn serve_by_default(self) {
        DEFAULT_SERVICES.get_or_init(|| self.services.unwrap_or_default());
    }

    /// Announces a layer of a census, and tells whether the next one is wanted.
    pub(crate) fn finish_layer(&self, distance: usize, count: u64) -> bool {
        if let Some(listener) = self.services.as_ref().and_then(|services| services.layer_listener.as_ref()) {
            listener(distance as u64, count);
        }
        (distance as u64) < self.wishes.last_layer
    }

    pub(super) fn is_cancelled(&self) -> bool {
        let flag = self.services.as_ref().and_then(|services| services.cancel.as_ref());
        flag.is_some_and(|flag| flag.load(Relaxed))
    }

    fn with_services(self, change: impl FnOnce(&mut Services)) -> Self {
        let mut services = self.services.as_deref().cloned().unwrap_or_default();
        change(&mut services);
        Budget { services: Some(Arc::new(services)), ..self }
    }
}

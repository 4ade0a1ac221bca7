//! What many budgets share: a flag that cancels them, a pool of memory, a cache of tables, and a census's settings.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::census::LayerListener;
use super::memory::Account;
use super::{Budget, MemoryPool, TableStore};

#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub(crate) cancel: Option<Arc<AtomicBool>>,
    pub(crate) pool: Option<MemoryPool>,
    pub(crate) tables: Option<Arc<dyn TableStore>>,
    pub(crate) last_layer: Option<u64>,
    pub(crate) layer_listener: Option<Arc<LayerListener>>,
    #[cfg(feature = "cache")]
    pub(crate) work_folder: Option<Arc<crate::store::WorkFolder>>,
}

/// What every new budget starts with. The command line sets it, so that a plugin's own budgets heed Ctrl-C too.
pub(crate) static DEFAULT_RESOURCES: OnceLock<Arc<Resources>> = OnceLock::new();

impl Budget {
    /// Stops the engines with [`Reason::Interrupted`](super::Reason) soon after the flag is set, from any thread.
    pub fn with_cancel(self, flag: Arc<AtomicBool>) -> Self {
        self.with_resources(|resources| resources.cancel = Some(flag))
    }

    /// Draws all memory from a pool too, which other budgets may share.
    pub fn with_pool(self, pool: MemoryPool) -> Self {
        self.with_resources(|resources| resources.pool = Some(pool))
    }

    /// Leases that were taken before stay with the earlier account.
    pub(crate) fn with_resources(self, change: impl FnOnce(&mut Resources)) -> Self {
        let mut resources = self.account.resources.as_deref().cloned().unwrap_or_default();
        change(&mut resources);
        Budget { account: Account::drawing_on(Some(Arc::new(resources))), ..self }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        let flag = self.account.resources.as_ref().and_then(|resources| resources.cancel.as_ref());
        flag.is_some_and(|flag| flag.load(Relaxed))
    }

    pub(crate) fn table_store(&self) -> Option<&dyn TableStore> {
        self.account.resources.as_ref()?.tables.as_deref()
    }
}

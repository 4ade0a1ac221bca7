//! What a budget says to a census: how deep to go, who hears of each layer, and where its work is kept.

use std::sync::Arc;

use super::Budget;

/// Is told the distance and the count of each finished layer.
pub(crate) type LayerListener = dyn Fn(u64, u64) + Send + Sync;

impl Budget {
    /// Ends a census after this distance. That is no [`Stop`](super::Stop): it gives the layers that it has.
    pub fn with_census_depth(self, distance: u64) -> Self {
        self.with_resources(|resources| resources.last_layer = Some(distance))
    }

    /// Calls `listener(distance, count)` as soon as a census has finished a layer, so that a stop does not lose it.
    pub fn with_layer_listener(self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.with_resources(|resources| resources.layer_listener = Some(Arc::new(listener)))
    }

    /// Announces a layer of a census, and tells whether the next one is wanted.
    pub(crate) fn finish_layer(&self, distance: usize, count: u64) -> bool {
        if let Some(listener) = self.account.resources.as_ref().and_then(|resources| resources.layer_listener.as_ref())
        {
            listener(distance as u64, count);
        }
        self.last_layer().map_or(true, |last| (distance as u64) < last)
    }

    pub(crate) fn last_layer(&self) -> Option<u64> {
        self.account.resources.as_ref()?.last_layer
    }

    #[cfg(feature = "cache")]
    pub(crate) fn work_folder(&self) -> Option<&crate::store::WorkFolder> {
        self.account.resources.as_ref()?.work_folder.as_deref()
    }

    pub(crate) fn has_work_folder(&self) -> bool {
        #[cfg(feature = "cache")]
        return self.work_folder().is_some();
        #[cfg(not(feature = "cache"))]
        false
    }
}

//! Memory accounts: one for each case, and a pool that many share.

use std::fmt;
use std::hash::Hash;
use std::mem::size_of;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Budget, Reason, Resources, Stop};
use crate::base::HashMap;

/// The memory that several budgets may hold together. Clones are the same pool.
///
/// ```
/// use statewalk::{Budget, MemoryPool, Reason};
///
/// let pool = MemoryPool::new(1000);
/// let [first, second] = [(); 2].map(|()| Budget::unlimited().with_pool(pool.clone()));
/// let _table = first.reserve(600)?;
/// assert!(matches!(second.reserve(600).unwrap_err().reason(), Reason::MachineMemory { .. }));
/// # Ok::<(), statewalk::Stop>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemoryPool(Arc<Pool>);

#[derive(Debug)]
struct Pool {
    used: AtomicU64,
    size: OnceLock<u64>,
    /// Finds the size, where that is not known from the start.
    measure: fn() -> u64,
}

impl MemoryPool {
    /// A pool of this many bytes.
    pub fn new(bytes: u64) -> Self {
        MemoryPool(Arc::new(Pool { used: AtomicU64::new(0), size: OnceLock::from(bytes), measure: || 0 }))
    }

    /// A pool whose size is measured once it matters: asking the system takes longer than a small case does.
    pub(crate) fn measured_by(measure: fn() -> u64) -> Self {
        MemoryPool(Arc::new(Pool { used: AtomicU64::new(0), size: OnceLock::new(), measure }))
    }

    /// Takes `bytes`, or gives the size of the pool if they do not fit.
    fn take(&self, bytes: u64) -> Result<(), u64> {
        const SURELY_FITS: u64 = 8 << 20;
        let Pool { used, size, measure } = &*self.0;
        let is_small = size.get().is_none() && used.load(Relaxed).saturating_add(bytes) <= SURELY_FITS;
        let size = if is_small { u64::MAX } else { *size.get_or_init(measure) };
        draw(used, bytes, size).map(drop).map_err(|_| size)
    }
}

/// Without a pool, this keeps a wild request from reaching the allocator, which would abort.
const MOST_BYTES: u64 = 1 << 40;

pub(super) struct Account {
    used: AtomicU64,
    peak: AtomicU64,
    pub(super) resources: Option<Arc<Resources>>,
}

impl Account {
    pub(super) fn drawing_on(resources: Option<Arc<Resources>>) -> Arc<Account> {
        Arc::new(Account { used: AtomicU64::new(0), peak: AtomicU64::new(0), resources })
    }

    fn pool(&self) -> Option<&MemoryPool> {
        self.resources.as_ref()?.pool.as_ref()
    }
}

/// Bytes reserved from a [`Budget`], until this is dropped.
#[must_use = "the bytes are given back when the lease is dropped"]
pub struct Lease {
    account: Arc<Account>,
    bytes: u64,
    is_pooled: bool,
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lease({})", self.bytes)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.account.used.fetch_sub(self.bytes, Relaxed);
        if let Some(pool) = self.account.pool().filter(|_| self.is_pooled && self.bytes > 0) {
            pool.0.used.fetch_sub(self.bytes, Relaxed);
        }
    }
}

/// Adds `bytes` to `used` and returns the sum, or the sum that would have passed `limit`.
fn draw(used: &AtomicU64, bytes: u64, limit: u64) -> Result<u64, u64> {
    let fits = |held: u64| held.checked_add(bytes).filter(|&total| total <= limit);
    used.fetch_update(Relaxed, Relaxed, fits).map(|held| held + bytes).map_err(|held| held.saturating_add(bytes))
}

impl Budget {
    /// Reserves memory. Call it before the allocation, and keep the lease as long as the memory.
    pub fn reserve(&self, bytes: u64) -> Result<Lease, Stop> {
        let mut lease = self.empty_lease();
        self.extend(&mut lease, bytes)?;
        Ok(lease)
    }

    /// The most bytes that were reserved at once.
    pub fn peak_memory(&self) -> u64 {
        self.account.peak.load(Relaxed)
    }

    /// The bytes that could still be reserved.
    pub(crate) fn memory_left(&self) -> u64 {
        let in_pool =
            |MemoryPool(pool): &MemoryPool| pool.size.get_or_init(pool.measure).saturating_sub(pool.used.load(Relaxed));
        self.memory.saturating_sub(self.memory_in_use()).min(self.account.pool().map_or(MOST_BYTES, in_pool))
    }

    /// Reserves room for `count` values of `T`.
    pub(crate) fn reserve_for<T>(&self, count: u64) -> Result<Lease, Stop> {
        self.reserve(count.saturating_mul(size_of::<T>() as u64))
    }

    pub(crate) fn empty_lease(&self) -> Lease {
        Lease { account: self.account.clone(), bytes: 0, is_pooled: true }
    }

    /// Adds `bytes` to a lease of this budget.
    pub(crate) fn extend(&self, lease: &mut Lease, bytes: u64) -> Result<(), Stop> {
        let limit = self.memory;
        let total =
            draw(&lease.account.used, bytes, limit).map_err(|needed| self.stop(Reason::Memory { needed, limit }))?;
        let pooled = match lease.account.pool() {
            Some(pool) if lease.is_pooled => pool.take(bytes),
            _ if total > MOST_BYTES => Err(MOST_BYTES),
            _ => Ok(()),
        };
        if let Err(limit) = pooled {
            lease.account.used.fetch_sub(bytes, Relaxed);
            return Err(self.stop(Reason::MachineMemory { needed: total, limit }));
        }
        lease.account.peak.fetch_max(total, Relaxed);
        lease.bytes += bytes;
        Ok(())
    }

    /// Makes room in `items` for `more`, and adds what that allocates to `lease`.
    #[inline(always)]
    pub(crate) fn make_room<T>(&self, items: &mut Vec<T>, more: usize, lease: &mut Lease) -> Result<(), Stop> {
        if items.capacity() - items.len() < more { self.grow(items, more, lease) } else { Ok(()) }
    }

    /// Makes room in a hash table for `more`. `lease` is for the table alone, since it is replaced as that grows.
    #[inline(always)]
    pub(crate) fn make_map_room<K: Eq + Hash, V>(
        &self,
        map: &mut HashMap<K, V>,
        more: usize,
        lease: &mut Lease,
    ) -> Result<(), Stop> {
        if map.capacity() - map.len() < more {
            // The table is at most 7/8 full, has a byte beside each entry, and holds its old self while it grows.
            let buckets = ((map.len() + more) * 8 / 7 + 1).next_power_of_two();
            let larger = self.reserve(buckets as u64 * (size_of::<(K, V)>() as u64 + 1))?;
            map.reserve(more);
            *lease = larger;
        }
        Ok(())
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize, lease: &mut Lease) -> Result<(), Stop> {
        // Large blocks grow by remapping, without a copy, so small steps are cheap and waste less of the limit.
        let held = items.capacity();
        let step = if held * size_of::<T>() < 1 << 22 { held } else { held / 8 };
        let wanted = (items.len() + more).max(held + step);
        self.extend(lease, ((wanted - held) as u64).saturating_mul(size_of::<T>() as u64))?;
        items.reserve_exact(wanted - items.len());
        Ok(())
    }
}

/// What the commands do with accounts.
impl Budget {
    /// The bytes that all budgets of its pool hold, with their tables.
    pub(crate) fn memory_in_pool(&self) -> u64 {
        self.account.pool().map_or(self.memory_in_use(), |pool| pool.0.used.load(Relaxed))
    }

    pub(crate) fn memory_in_use(&self) -> u64 {
        self.account.used.load(Relaxed)
    }

    /// Counts a shared table against this case's limit. The pool holds it already.
    pub(crate) fn borrow(&self, bytes: u64) -> Result<Lease, Stop> {
        let mut lease = Lease { account: self.account.clone(), bytes: 0, is_pooled: false };
        self.extend(&mut lease, bytes)?;
        Ok(lease)
    }
}

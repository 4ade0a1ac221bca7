//! Memory accounts: one for each case, and a pool that many share.

use std::fmt;
use std::hash::Hash;
use std::mem::size_of;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Budget, Progress, Reason, Services, Stop};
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

pub(super) struct Account {
    used: AtomicU64,
    peak: AtomicU64,
    pool: Option<MemoryPool>,
    progress: Arc<Progress>,
}

impl Account {
    pub(super) fn new(services: &Option<Arc<Services>>, progress: &Arc<Progress>) -> Arc<Account> {
        let pool = services.as_ref().and_then(|services| services.pool.clone());
        Arc::new(Account { used: AtomicU64::new(0), peak: AtomicU64::new(0), pool, progress: progress.clone() })
    }
}

/// Adds `bytes` to `used` and returns the sum, or the sum that would have passed `limit`.
fn draw(used: &AtomicU64, bytes: u64, limit: u64) -> Result<u64, u64> {
    let fits = |held: u64| held.checked_add(bytes).filter(|&total| total <= limit);
    used.fetch_update(Relaxed, Relaxed, fits).map(|held| held + bytes).map_err(|held| held.saturating_add(bytes))
}

/// Whether the allocator has a block of this size. Asking for a large one in earnest would abort the program if not.
fn can_allocate(bytes: u64) -> bool {
    const SURELY_THERE: u64 = 1 << 28;
    let mut block = Vec::<u8>::new();
    let is_there =
        bytes <= SURELY_THERE || usize::try_from(bytes).is_ok_and(|len| block.try_reserve_exact(len).is_ok());
    std::hint::black_box(block);
    is_there
}

/// Bytes reserved from a [`Budget`], until this is dropped.
#[must_use = "the bytes are given back when the lease is dropped"]
pub struct Lease {
    account: Arc<Account>,
    limit: u64,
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
        if let Some(pool) = self.account.pool.as_ref().filter(|_| self.is_pooled && self.bytes > 0) {
            pool.0.used.fetch_sub(self.bytes, Relaxed);
        }
    }
}

impl Lease {
    /// Reserves so many bytes more.
    pub(crate) fn grow(&mut self, bytes: u64) -> Result<(), Stop> {
        let Account { used, peak, pool, progress } = &*self.account;
        let limit = self.limit;
        let total = draw(used, bytes, limit).map_err(|needed| progress.stop(Reason::Memory { needed, limit }))?;
        let taken = match pool {
            _ if !self.is_pooled => Ok(()),
            Some(pool) => pool.take(bytes),
            None if can_allocate(bytes) => Ok(()),
            None => Err(u64::MAX),
        };
        if let Err(limit) = taken {
            used.fetch_sub(bytes, Relaxed);
            return Err(progress.stop(Reason::MachineMemory { needed: total, limit }));
        }
        peak.fetch_max(total, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    /// Reserves what is missing to so many bytes in all.
    #[inline(always)]
    pub(crate) fn raise_to(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.bytes { self.grow(bytes - self.bytes) } else { Ok(()) }
    }

    /// Makes room in a list for `more`, and reserves what that allocates. One list alone is a `LeasedVec`.
    #[inline(always)]
    pub(crate) fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() < more {
            let capacity = self.next_capacity(items.capacity(), items.len().saturating_add(more), size_of::<T>())?;
            items.reserve_exact(capacity - items.len());
        }
        Ok(())
    }

    #[cold]
    fn next_capacity(&mut self, held: usize, needed: usize, item_bytes: usize) -> Result<usize, Stop> {
        // Large blocks grow by remapping, without a copy, so small steps are cheap and waste less of the limit.
        let step = if held * item_bytes < 1 << 22 { held } else { held / 8 };
        let capacity = needed.max(held + step);
        self.grow(((capacity - held) as u64).saturating_mul(item_bytes as u64)).map(|()| capacity)
    }

    /// Makes room in a hash table for `more`. The lease is for the table alone, since it is replaced as that grows.
    #[inline(always)]
    pub(crate) fn make_map_room<K: Eq + Hash, V>(&mut self, map: &mut HashMap<K, V>, more: usize) -> Result<(), Stop> {
        if map.capacity() - map.len() < more {
            // The table is at most 7/8 full, has a byte beside each entry, and holds its old self while it grows.
            let buckets = ((map.len() + more) * 8 / 7 + 1).next_power_of_two();
            let mut larger = Lease { account: self.account.clone(), bytes: 0, ..*self };
            larger.grow(buckets as u64 * (size_of::<(K, V)>() as u64 + 1))?;
            map.reserve(more);
            *self = larger;
        }
        Ok(())
    }
}

impl Budget {
    /// Reserves memory. Call it before the allocation, and keep the lease as long as the memory.
    pub fn reserve(&self, bytes: u64) -> Result<Lease, Stop> {
        let mut lease = self.empty_lease();
        lease.grow(bytes).map(|()| lease)
    }

    /// The most bytes that were reserved at once.
    pub fn peak_memory(&self) -> u64 {
        self.account.peak.load(Relaxed)
    }

    /// Reserves room for `count` values of `T`.
    pub(crate) fn reserve_for<T>(&self, count: u64) -> Result<Lease, Stop> {
        self.reserve(count.saturating_mul(size_of::<T>() as u64))
    }

    pub(crate) fn empty_lease(&self) -> Lease {
        Lease { account: self.account.clone(), limit: self.limits.memory, bytes: 0, is_pooled: true }
    }

    /// Counts a shared table against this case's limit. The pool holds it already.
    pub(crate) fn borrow(&self, bytes: u64) -> Result<Lease, Stop> {
        let mut lease = self.empty_lease();
        lease.is_pooled = false;
        lease.grow(bytes).map(|()| lease)
    }

    /// The bytes that could still be reserved.
    pub(crate) fn memory_left(&self) -> u64 {
        const WITHOUT_A_POOL: u64 = 1 << 40;
        let in_pool =
            |MemoryPool(pool): &MemoryPool| pool.size.get_or_init(pool.measure).saturating_sub(pool.used.load(Relaxed));
        let in_pool = self.account.pool.as_ref().map_or(WITHOUT_A_POOL, in_pool);
        self.limits.memory.saturating_sub(self.memory_in_use()).min(in_pool)
    }

    /// The bytes that all budgets of its pool hold, with their tables.
    pub(crate) fn memory_in_pool(&self) -> u64 {
        self.account.pool.as_ref().map_or(self.memory_in_use(), |pool| pool.0.used.load(Relaxed))
    }

    pub(crate) fn memory_in_use(&self) -> u64 {
        self.account.used.load(Relaxed)
    }
}

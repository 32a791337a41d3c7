//! Asks whether a large allocation would fit, before it is made.

/// Less than this is assumed to fit, which keeps small jobs from asking the system at all.
const SMALL_BYTES: u64 = 32 << 20;

/// Whether so many bytes are free, and this process may have them.
pub fn has_room(bytes: u64) -> bool {
    if bytes < SMALL_BYTES {
        return true;
    }
    // Reserving touches no page, so it is quick. It finds limits on the process, which the system's figures omit.
    let may_reserve = |bytes| {
        let mut probe = Vec::<u8>::new();
        let is_reserved = probe.try_reserve_exact(bytes).is_ok();
        // Or the optimiser would take the unused allocation for granted.
        std::hint::black_box(&probe);
        is_reserved
    };
    free_bytes().is_none_or(|free| bytes <= free) && usize::try_from(bytes).is_ok_and(may_reserve)
}

/// `None` when the system does not say.
fn free_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's free memory does not count the file cache that would make way, so its limit is used.
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(allowed)).filter(|&free| free > 0)
}

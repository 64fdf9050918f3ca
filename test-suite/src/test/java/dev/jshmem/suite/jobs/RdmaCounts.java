package dev.jshmem.suite.jobs;

import dev.jshmem.Shmem;
import java.util.Map;

/** The RDMA transfers that a PE has started: by direction, and by whether the device used the caller's own buffer. */
record RdmaCounts(long puts, long gets, long zeroCopy, long staged) {
    static RdmaCounts of(Shmem shmem) {
        Map<String, Long> counters = shmem.counters();
        return new RdmaCounts(
                counters.getOrDefault("rdma.put", 0L),
                counters.getOrDefault("rdma.get", 0L),
                counters.getOrDefault("verbs.zerocopy", 0L),
                counters.getOrDefault("verbs.buffered", 0L));
    }

    RdmaCounts minus(RdmaCounts earlier) {
        return new RdmaCounts(
                puts - earlier.puts, gets - earlier.gets, zeroCopy - earlier.zeroCopy, staged - earlier.staged);
    }
}

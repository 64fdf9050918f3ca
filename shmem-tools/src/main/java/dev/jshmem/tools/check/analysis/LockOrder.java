package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Orders each holder of a symmetric lock before the next. */
final class LockOrder {
    private final Map<Integer, Clock> released = new HashMap<>();
    private final Map<Integer, Integer> holders = new HashMap<>();

    void locked(Origin origin, int block) {
        origin.acquire(released.getOrDefault(block, Clock.START));
        holders.put(block, origin.pe);
    }

    void unlocking(Origin origin, int block) {
        released.put(block, origin.clock());
        holders.remove(block);
    }

    Optional<Integer> holder(int block) {
        return Optional.ofNullable(holders.get(block));
    }

    void freed(int block) {
        released.remove(block);
        holders.remove(block);
    }
}

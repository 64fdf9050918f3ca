package dev.jshmem.btl;

import static dev.jshmem.Protection.READ;
import static dev.jshmem.Protection.READ_WRITE;
import static dev.jshmem.Protection.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.Protection;
import dev.jshmem.btl.RegistrationCache.Entry;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RegistrationCacheTest {
    private static final long PAGE = Mapping.PAGE_BYTES;

    private final Device device = new Device();
    private final RegistrationCache<Object> cache = new RegistrationCache<>(device, 8 * PAGE, 3);
    private final MemorySegment memory = Arena.ofAuto().allocate(16 * PAGE, PAGE);

    private static final class Device implements RegistrationCache.Registrar<Object> {
        final Set<Object> live = ConcurrentHashMap.newKeySet();
        int room = Integer.MAX_VALUE;
        int errno = Errno.ENOMEM;

        @Override
        public Object register(long address, long bytes, Protection protection) {
            if (live.size() >= room) {
                throw new ErrnoException("register", errno);
            }
            Object registration = new Object();
            live.add(registration);
            return registration;
        }

        @Override
        public void deregister(Object registration) {
            assertTrue(live.remove(registration), "deregistered twice");
        }
    }

    @Test
    void anEntryServesItsRangeAndNoMore() {
        Object whole = use(memory, 100, 200, READ);
        assertSame(whole, use(memory.asSlice(150), 0, 150, READ));
        assertNotSame(whole, use(memory, 99, 10, READ));
        assertNotSame(whole, use(memory, 100, 201, READ));
    }

    @Test
    void anEntryServesItsProtectionAndNoMore() {
        Object read = use(memory, 0, 8, READ);
        Object write = use(memory, 0, 8, WRITE);
        Object both = use(memory, 0, 8, READ_WRITE);
        assertEquals(Set.of(read, write, both), device.live);
        assertSame(both, use(memory, 0, 8, READ));
    }

    @Test
    @SuppressWarnings({"restricted", "MustBeClosedChecker"}) // closed in the middle
    void anEntryServesItsScopeAndEndsWithIt() {
        Arena arena = Arena.ofConfined();
        MemorySegment first = memory.reinterpret(arena, null);
        Object old = use(first, 0, 8, READ);
        Object fresh = use(memory, 0, 8, READ);
        assertNotSame(old, fresh);
        arena.close();
        assertThrows(IllegalStateException.class, () -> use(first, 0, 8, READ));
        cache.sweep();
        assertEquals(Set.of(fresh), device.live);
    }

    @Test
    void itKeepsNoScopeAlive() throws InterruptedException {
        use(Arena.ofAuto().allocate(8), 0, 8, READ);
        while (!device.live.isEmpty()) {
            System.gc();
            Thread.sleep(1);
            cache.sweep();
        }
    }

    @Test
    void globalMemoryIsRegisteredForOneUse() {
        Entry<Object> held = cache.acquire(Memory.ALL, memory.address(), 8, READ);
        assertNotSame(held.registration(), use(Memory.ALL, memory.address(), 8, READ));
        cache.release(held);
        use(Arena.global().allocate(8), 0, 8, READ);
        assertEquals(Set.of(), device.live);
    }

    @Test
    void theLeastRecentlyUsedGoesAtEitherBound() {
        Object a = page(0);
        page(1);
        Object c = page(2);
        page(0);
        Object d = page(3);
        assertEquals(Set.of(a, c, d), device.live);
        Object sevenPages = use(memory, 8 * PAGE + 1, 6 * PAGE, READ);
        assertEquals(Set.of(d, sevenPages), device.live);
        assertNull(cache.acquire(memory, 0, 9 * PAGE, READ));
        assertEquals(Set.of(d, sevenPages), device.live);
    }

    @Test
    void anEntryInUseOutlastsEvictionAndClosing() {
        Entry<Object> held = cache.acquire(memory, 0, 8 * PAGE, READ);
        assertNull(cache.acquire(memory, 9 * PAGE, 8, READ));
        cache.close();
        assertEquals(Set.of(held.registration()), device.live);
        cache.release(held);
        assertNull(cache.acquire(memory, 0, 8, READ));
        assertEquals(Set.of(), device.live);
    }

    @Test
    void onlyALackOfLockedMemoryEvictsAndRetries() {
        device.room = 2;
        page(0);
        assertEquals(Set.of(page(1), page(2)), device.live);
        device.errno = Errno.EFAULT;
        assertNull(cache.acquire(memory, 3 * PAGE, 8, READ));
        assertEquals(2, device.live.size());
        device.errno = Errno.ENOMEM;
        device.room = 0;
        assertNull(cache.acquire(memory, 3 * PAGE, 8, READ));
        assertEquals(Set.of(), device.live);
    }

    @Test
    void aHitAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        page(0);
        page(1);
        int hits = 100_000;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < hits; i++) {
            page(i & 1);
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < hits, allocated + " bytes");
    }

    @Test
    void threadsNeverLoseAnEntryThatTheyUse() throws Exception {
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            tasks.add(() -> {
                int served = 0;
                while (served < 500) {
                    Entry<Object> entry = cache.acquire(memory, random.nextInt(6) * PAGE, PAGE, READ);
                    LockSupport.parkNanos(1);
                    if (entry != null) {
                        assertTrue(device.live.contains(entry.registration()));
                        cache.release(entry);
                        served++;
                    }
                }
                return served;
            });
        }
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            for (Future<Integer> result : pool.invokeAll(tasks)) {
                result.get();
            }
        }
        assertTrue(device.live.size() <= 3);
        cache.close();
        assertEquals(Set.of(), device.live);
    }

    private Object page(int number) {
        return use(memory, number * PAGE, PAGE, READ);
    }

    private Object use(MemorySegment segment, long offset, long bytes, Protection protection) {
        Entry<Object> entry = cache.acquire(segment, offset, bytes, protection);
        cache.release(entry);
        return entry.registration();
    }
}

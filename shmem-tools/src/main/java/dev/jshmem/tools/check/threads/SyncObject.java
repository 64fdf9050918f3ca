package dev.jshmem.tools.check.threads;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The points of one object: its monitor, and its volatile fields. */
public final class SyncObject {
    /** For an access through a handle, which could be to any of the object's fields or elements. */
    public static final int ANY_FIELD = 0;

    private static final WeakIdentityMap<SyncObject> ALL = new WeakIdentityMap<>();

    /** Also stands for the calls of a concurrent object, and for a thread or a task. */
    public final SyncPoint monitor = new SyncPoint();

    /** By a hash of the field's name. */
    private volatile @Nullable Map<Integer, SyncPoint> fields;

    /** For a thread or a task: what its creator works for. */
    public volatile @Nullable Object employer;

    /** For a task: its creator's {@link Strand#stream}. */
    public volatile @Nullable SyncPoint stream;

    public static SyncObject of(Object object) {
        SyncObject present = ALL.get(object);
        return present != null ? present : ALL.putIfAbsent(object, new SyncObject());
    }

    /** Null if nothing has been released to it. */
    public static @Nullable SyncObject find(Object object) {
        return ALL.get(object);
    }

    /** Makes a view, such as a lock's condition or a queue's iterator, count as the object itself. */
    public static void share(Object object, Object view) {
        if (ALL.get(view) == null) {
            ALL.putIfAbsent(view, of(object));
        }
    }

    public void writeField(int field, Strand strand) {
        fields().computeIfAbsent(field, _ -> new SyncPoint()).release(strand);
    }

    public void readField(int field, Strand strand) {
        Map<Integer, SyncPoint> written = fields;
        if (written == null) {
            return;
        }
        if (field == ANY_FIELD) {
            written.values().forEach(point -> point.acquire(strand));
        } else {
            acquire(written.get(field), strand);
            acquire(written.get(ANY_FIELD), strand);
        }
    }

    private static void acquire(@Nullable SyncPoint point, Strand strand) {
        if (point != null) {
            point.acquire(strand);
        }
    }

    private synchronized Map<Integer, SyncPoint> fields() {
        Map<Integer, SyncPoint> present = fields;
        if (present == null) {
            present = new ConcurrentHashMap<>(2);
            fields = present;
        }
        return present;
    }
}

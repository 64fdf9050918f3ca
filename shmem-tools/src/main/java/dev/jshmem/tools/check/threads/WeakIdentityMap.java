package dev.jshmem.tools.check.threads;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A concurrent map that neither keeps the program's objects alive nor calls their {@code equals}. The JDK has none. */
public final class WeakIdentityMap<V> {
    private final ConcurrentHashMap<Object, V> map = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    public @Nullable V get(Object object) {
        return map.get(new Probe(object));
    }

    /** Returns the value that the object has afterwards. */
    public V putIfAbsent(Object object, V value) {
        for (Object key; (key = collected.poll()) != null; ) {
            map.remove(key);
        }
        V present = map.putIfAbsent(new Key(object, collected), value);
        return present == null ? value : present;
    }

    public void remove(Object object, V value) {
        map.remove(new Probe(object), value);
    }

    public Collection<V> values() {
        return map.values();
    }

    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object object, ReferenceQueue<Object> queue) {
            super(object, queue);
            hash = System.identityHashCode(object);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object object = get();
            return this == other || (object != null && other instanceof Key key && key.refersTo(object));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Stands for a key in a lookup, where a weak reference would cost the collector time. */
    private record Probe(Object object) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.refersTo(object);
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }
    }
}

package dev.jshmem.oshrun.pmi;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PMI-1's shared table. A program may init any number of times, so only each PE's latest keys are kept. */
final class KeyValueSpace {
    static final String NAME = "jshmem";
    static final int MAX_KEY_CHARS = 64;
    static final int MAX_VALUE_CHARS = 1024;
    static final int KEYS_PER_PE = 256;

    private final Map<String, String> values = new HashMap<>();
    private final List<Deque<String>> keysByPe = new ArrayList<>();

    KeyValueSpace(int size) {
        for (int pe = 0; pe < size; pe++) {
            keysByPe.add(new ArrayDeque<>());
        }
        values.put("PMI_process_mapping", "(vector,(0,1," + size + "))");
    }

    /** Returns false, and stores nothing, if the key or the value is too long. */
    synchronized boolean put(int pe, String key, String value) {
        if (key.length() > MAX_KEY_CHARS || value.length() > MAX_VALUE_CHARS) {
            return false;
        }
        Deque<String> keys = keysByPe.get(pe);
        if (values.put(key, value) == null) {
            keys.addLast(key);
        }
        if (keys.size() > KEYS_PER_PE) {
            values.remove(keys.removeFirst());
        }
        return true;
    }

    synchronized @Nullable String get(String key) {
        return values.get(key);
    }
}
